"""Random convex solids, two at a time on a table, and their silhouettes in a random camera."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from demo_capture.images import Patch
from demo_capture.objects.judge.pairs import SpatialRelation
from world_model.motion import Floats

_ANGLES = np.linspace(0, 2 * np.pi, 16, endpoint=False)
_CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]) / 2
_SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) / 2
_RELATION_SHARES = (0.27, 0.11, 0.06, 0.22, 0.22, 0.12)


@dataclass(frozen=True)
class Solid:
    points: Floats
    """Its hull's, with z up from the table."""
    is_hollow: bool = False

    @property
    def top(self) -> Floats:
        """The corners of its top face, or of its rim."""
        return self.points[self.points[:, 2] > self.points[:, 2].max() - 1e-6]

    @property
    def size(self) -> Floats:
        return np.asarray(np.ptp(self.points, axis=0))

    def moved(self, offset: Floats | tuple[float, ...], turn: float = 0) -> "Solid":
        cos, sin = np.cos(turn), np.sin(turn)
        turned = self.points @ [(cos, sin, 0), (-sin, cos, 0), (0, 0, 1)]
        return replace(self, points=turned + offset)


@dataclass(frozen=True)
class Camera:
    eye: Floats
    axes: Floats
    focal_px: float

    def project(self, points: Floats) -> Floats:
        seen = (points - self.eye) @ self.axes.T
        return np.asarray(seen[:, :2] / np.maximum(seen[:, 2:], 0.5) * self.focal_px)

    def silhouette(self, points: Floats) -> Patch:
        pixels = np.rint(self.project(points)).astype(np.int32)
        left, top = pixels.min(axis=0).tolist()
        mask = np.zeros(np.ptp(pixels, axis=0)[::-1] + 1, np.uint8)
        cv2.fillConvexPoly(mask, cv2.convexHull(pixels - pixels.min(axis=0)), (1,))
        return Patch(left, top, mask.view(np.bool_))


@dataclass(frozen=True)
class Arrangement:
    relation: SpatialRelation
    upper: Solid
    lower: Solid
    elsewhere: Solid
    camera: Camera


def arrangement(rng: np.random.Generator) -> Arrangement:
    relation = SpatialRelation(rng.choice(len(SpatialRelation), p=_RELATION_SHARES))
    upper, lower = _solids(rng, relation)
    lower = lower.moved((0, 0, 0), _turn(rng))
    turn, way = _turn(rng), _CIRCLE[rng.integers(16)] * 2 + rng.normal(0, 0.2, 2)
    placed, way = upper.moved((0, 0, 0), turn), way / np.linalg.norm(way)
    wide, narrow = (float(solid.size[:2].min()) for solid in (lower, placed))
    slack = max(wide - float(placed.size[:2].mean()), 0) / 2
    camera = _camera(rng, placed, lower)
    if relation == SpatialRelation.ON:
        reach = (0.03 if lower.is_hollow else rng.choice((0.1, 0.3))) * min(wide, narrow)
        offset = (*(way * (slack + reach) * rng.random() ** 0.7), lower.size[2])
    elif relation == SpatialRelation.IN:
        floor = rng.choice((0.05, rng.uniform(0, 0.7))) * lower.size[2]
        offset = (*(way * slack * rng.uniform(0, 0.8)), floor)
    elif relation == SpatialRelation.ACROSS:
        placed = upper.moved((0, 0, 0), turn := rng.normal(0, 0.35))
        reach = rng.uniform(0.55 * wide, max(0.65 * wide, upper.size[0] / 2 + 0.1 * wide))
        offset = (reach * np.cos(turn), reach * np.sin(turn), lower.size[2])
    else:
        way = way * (1, 2) / np.linalg.norm(way * (1, 2))
        touching = (lower.points[:, :2] @ way).max() - (placed.points[:, :2] @ way).min()
        gap = rng.exponential(rng.choice((0.3, 1.5))) * narrow
        storeys = 1 if relation == SpatialRelation.RAISED else rng.choice((0, 0, 0, 0, -1))
        level = storeys * rng.choice((lower.size[2], upper.size[2]))
        offset = (*(way * (touching + gap)), level)
        is_nearer = (camera.eye[:2] - way * touching) @ way > 0
        in_front = SpatialRelation.RAISED if storeys > 0 else SpatialRelation.BESIDE
        relation = in_front if is_nearer else SpatialRelation.BEHIND
    away = np.append(rng.normal(0, 1.5, 2) * max(wide, narrow), rng.choice((0, 0, 0, narrow)))
    elsewhere = upper.moved(away, turn + rng.normal(0, rng.choice((0.2, 0.2, 1))))
    return Arrangement(relation, placed.moved(offset), lower, elsewhere, camera)


def _solids(rng: np.random.Generator, relation: SpatialRelation) -> tuple[Solid, Solid]:
    """The lower one is about 1 wide."""
    is_hollow = relation == SpatialRelation.IN or rng.random() < (
        0.08 if relation <= SpatialRelation.ACROSS else 0.2
    )
    if is_hollow:
        lower = _prism(rng, (1, 1, _between(rng, 0.2, 1.3)), rng.uniform(0.55, 1), is_hollow=True)
        if relation == SpatialRelation.ON:  # A lid, or an upturned cup.
            width = rng.uniform(0.95, 1.15)
            return _prism(rng, (width, width, _between(rng, 0.08, 0.8)), 1), lower
        if relation == SpatialRelation.IN and rng.random() < 0.12:  # One of a nest of cups.
            return replace(lower, points=lower.points * (0.97, 0.97, 1)), lower
        if relation != SpatialRelation.ACROSS:
            return _thing(rng, _between(rng, 0.2, 0.75)), lower
    if relation == SpatialRelation.ACROSS:
        lower = _prism(rng, (1, 1, _between(rng, 0.5, 2)), rng.choice((1, 1, 1.4)))
        if rng.random() < 0.3:  # A pyramid of blocks, or of upturned cups.
            return lower, lower
        length = _between(rng, 1.2, 4.5)
        return _prism(rng, (length, rng.uniform(0.7, 1.3), _between(rng, 0.25, 1.5)), 1), lower
    family = rng.random()
    if family < 0.45:  # Blocks of one set.
        lower = _prism(
            rng,
            (1, 1, 1) if family < 0.3 else (1, _between(rng, 0.4, 1.8), _between(rng, 0.4, 1.8)),
            1,
        )
        return (lower if rng.random() < 0.6 else _thing(rng, _between(rng, 0.6, 1.4))), lower
    if family < 0.72:  # A tray, a plate or a coaster.
        lower = _prism(rng, (1, rng.uniform(0.6, 1), _between(rng, 0.01, 0.2)), rng.uniform(0.8, 1))
        return _thing(rng, _between(rng, 0.12, 0.95)), lower
    lower = _prism(
        rng, (1, _between(rng, 0.3, 1.8), _between(rng, 0.3, 1.8)), rng.choice((1, 1, 0.8, 1.3))
    )
    if relation != SpatialRelation.ON and rng.random() < 0.4:
        lower = _thing(rng, 1)
    return _thing(rng, _between(rng, 0.25, 1.4 if relation == SpatialRelation.ON else 3)), lower


def _thing(rng: np.random.Generator, width: float) -> Solid:
    size = width * np.array([1, _between(rng, 0.3, 1), _between(rng, 0.25, 2.2)])
    if rng.random() < 0.55:
        size[1] = rng.choice(size[:2])
        return _prism(rng, tuple(size), rng.choice((1, 1, 1, 0.65, 1.35)))
    points = rng.normal(size=(rng.choice((10, 60)), 3))
    points *= size / 2 / np.linalg.norm(points, axis=1, keepdims=True)
    return Solid(points - (0, 0, points[:, 2].min()))


def _prism(
    rng: np.random.Generator, size: tuple[float, ...], base: float, *, is_hollow: bool = False
) -> Solid:
    """`base` is its width at the bottom, beside that at the top."""
    ring = (
        _CIRCLE if rng.random() < (0.7 if is_hollow or base != 1 else 0.25) else _SQUARE
    ) * size[:2]
    rings = [
        np.column_stack([ring * s, np.full(len(ring), z)]) for s, z in ((base, 0), (1, size[2]))
    ]
    return Solid(np.vstack(rings), is_hollow)


def _camera(rng: np.random.Generator, upper: Solid, lower: Solid) -> Camera:
    pitch, roll = np.radians(rng.triangular(0, 28, 92)), rng.normal(0, 0.04)
    extent = max(upper.size.max(), lower.size.max())
    distance = extent * _between(rng, 3.5, 20)
    eye = distance * np.array([0, -np.cos(pitch), np.sin(pitch)]) + (
        0,
        0,
        lower.size[2] * rng.random(),
    )
    forward = -eye / np.linalg.norm(eye) + rng.uniform(-0.3, 0.3, 3)
    forward /= np.linalg.norm(forward)
    right = np.cross(forward, (0, np.sin(pitch), np.cos(pitch)))
    right /= np.linalg.norm(right)
    down = np.cross(forward, right)
    axes = np.array([right + roll * down, down - roll * right, forward])
    return Camera(eye, axes, distance / extent * _between(rng, 35, 130))


def _turn(rng: np.random.Generator) -> float:
    return rng.normal(0, rng.choice((0.15, 0.8)))


def _between(rng: np.random.Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))
