"""How a rendered demonstration looks: its camera, light and colours."""

import math
import random
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from world_model.colours import Rgb
from world_model.motion import Floats

_SKINS = ((0.93, 0.74, 0.62), (0.86, 0.64, 0.5), (0.74, 0.53, 0.39), (0.56, 0.38, 0.27))
_TABLES = ((0.86, 0.86, 0.84), (0.8, 0.72, 0.58), (0.5, 0.52, 0.55), (0.25, 0.25, 0.27))
_LOOK_AT_M = (0.0, 0.07, 0.08)


class Texture(Enum):
    """Of the blocks."""

    PAINTED = auto()
    ONE_COLOUR = auto()
    PATTERNED = auto()
    WOODEN = auto()


@dataclass(frozen=True)
class RenderSettings:
    pitch_degrees: float = 32
    yaw_degrees: float = 0
    distance_m: float = 0.72
    field_degrees: float = 40
    light: tuple[float, float, float] = (-0.4, -0.6, 1.0)
    brightness: float = 1.0
    shadow: float = 0.25
    skin: Rgb = _SKINS[1]
    table: Rgb = _TABLES[0]
    drift_px: float = 0.0
    """How far a handheld camera wanders."""
    noise: float = 1.5
    fps: float = 15
    size: tuple[int, int] = (640, 480)
    texture: Texture = Texture.PAINTED
    palms: bool = False
    """Whether the hands hold blocks behind their fingers, where the camera cannot see them."""

    @property
    def eye_m(self) -> Floats:
        pitch, yaw = math.radians(self.pitch_degrees), math.radians(self.yaw_degrees)
        away = (math.sin(yaw) * math.cos(pitch), -math.cos(yaw) * math.cos(pitch), math.sin(pitch))
        return np.array(_LOOK_AT_M) + self.distance_m * np.array(away)

    @property
    def axes(self) -> Floats:
        """Rows: the picture's right, its up, and the line of sight."""
        forward = (np.array(_LOOK_AT_M) - self.eye_m) / self.distance_m
        right = np.cross(forward, (0, 0, 1))
        right /= np.linalg.norm(right)
        return np.array([right, np.cross(right, forward), forward])

    def project(self, points_m: Floats) -> Floats:
        """Pixels of the picture."""
        seen = (points_m - self.eye_m) @ self.axes.T
        focal_px = self.size[1] / 2 / math.tan(math.radians(self.field_degrees) / 2)
        return np.asarray(seen[..., :2] / seen[..., 2:] * (focal_px, -focal_px) + self._middle)

    @property
    def _middle(self) -> Floats:
        return np.array(self.size) / 2


def random_look(seed: int) -> RenderSettings:
    rng = random.Random(f"look {seed}")
    return RenderSettings(
        pitch_degrees=rng.uniform(18, 50),
        yaw_degrees=rng.uniform(-14, 14),
        distance_m=rng.uniform(0.72, 0.92),
        light=(rng.uniform(-0.9, 0.9), rng.uniform(-0.9, -0.2), 1.0),
        brightness=rng.uniform(0.65, 1.1),
        shadow=rng.uniform(0.1, 0.4),
        skin=rng.choice(_SKINS),
        table=rng.choice(_TABLES),
        drift_px=rng.choice((0, 0, 12)),
        noise=rng.uniform(1, 4),
        fps=rng.choice((12, 15, 15, 20)),
    )
