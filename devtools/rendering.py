"""Film a performance: PyBullet draws blocks and capsule hands over a painted table."""

import random
import tempfile
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import cv2
import numpy as np
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from demo_capture.images import Image
from demo_capture.known_object import KnownObject
from demo_capture.video.writing import VideoWriter
from devtools import hand_model
from devtools.performance import Performance
from devtools.render_settings import RenderSettings, Texture
from devtools.scripts import BLOCK_M, TRAY_M
from devtools.textures import face
from executor.simulation.physics import Physics, connect
from world_model.colours import NAMED_COLOURS, Rgb
from world_model.motion import Floats
from world_model.ontology import Kind
from world_model.tracks import Box

_NEAR_M, _FAR_M = 0.05, 3.0
_PALMING_M = (0.03, -0.03, -0.005)
_CORNERS = np.array(list(product((-0.5, 0.5), repeat=3)))
_TABLE_CORNERS_M = np.array([(-0.7, -0.35, 0), (0.7, -0.35, 0), (0.7, 0.36, 0), (-0.7, 0.36, 0)])


def film(performance: Performance, look: RenderSettings, path: Path, quality: int = 20) -> None:
    with VideoWriter(path, quality=quality) as writer:
        for time_s, image in frames(performance, look):
            writer.write(image, time_s)


def frames(performance: Performance, look: RenderSettings) -> Iterator[tuple[float, Image]]:
    with connect() as physics:
        stage = _Stage(physics, performance, look)
        for time_s in np.arange(0, performance.duration_s, 1 / look.fps).tolist():
            yield time_s, stage.picture(time_s)


def known_objects(performance: Performance, look: RenderSettings) -> tuple[KnownObject, ...]:
    """What a careful user would put in an objects file."""
    script = performance.script
    blocks = [
        KnownObject(name, block_box(look, centre), on=script.on[name])
        for name, centre in performance.first_centres.items()
    ]
    trays = [
        KnownObject(name, _box(look, (*script.spots[name], 0) + _CORNERS * TRAY_M), Kind.SURFACE)
        for name in script.surfaces
    ]
    return *blocks, *trays


def block_box(look: RenderSettings, centre_m: Floats) -> Box:
    return _box(look, centre_m + _CORNERS * BLOCK_M)


def _box(look: RenderSettings, corners_m: Floats) -> Box:
    pixels = look.project(corners_m)
    left, top, right, bottom = np.rint([*pixels.min(axis=0), *pixels.max(axis=0)]).tolist()
    return left, top, right, bottom


class _Stage:
    def __init__(self, physics: Physics, performance: Performance, look: RenderSettings) -> None:
        self._physics, self._performance, self._look = physics, performance, look
        script = performance.script
        self._rng = np.random.default_rng(script.seed)
        self._backdrop = self._paint_backdrop()
        turns = random.Random(script.seed)
        self._blocks = {
            name: (
                self._add_block(name),
                Rotation.from_euler("z", turns.uniform(-15, 15), degrees=True).as_quat(),
            )
            for name in script.on
        }
        for name in script.surfaces:
            tray = self._add_box(TRAY_M, (0.33, 0.4, 0.42))
            self._put(tray, (*script.spots[name], TRAY_M[2] / 2), (0, 0, 0, 1))
        model = hand_model.joints("right", np.zeros(3), 0.5, 0)
        self._bones = {
            hand: [
                self._add_capsule(float(np.linalg.norm(model[a] - model[b])), radius_m)
                for a, b, radius_m in hand_model.BONES
            ]
            for hand in performance.hands
        }
        self._backs = {hand: self._add_ellipsoid(hand_model.BACK_RADII_M) for hand in self._bones}
        self._sway = self._rng.uniform(0.3, 1.1, (2, 3))

    def picture(self, time_s: float) -> Image:
        shade = np.zeros(self._backdrop.shape[:2], np.uint8)
        for name, (body, turn) in self._blocks.items():
            centre = self._performance.block_at(name, time_s)
            self._put(body, centre, turn)
            corners = self._shadow_of(centre + _CORNERS * BLOCK_M)
            cv2.fillConvexPoly(shade, cv2.convexHull(corners), 255)
        hands = [self._pose(hand, bodies, time_s) for hand, bodies in self._bones.items()]
        for joints in hands:
            shadows = self._shadow_of(joints).tolist()
            for a, b, radius_m in hand_model.BONES:
                cv2.line(shade, shadows[a], shadows[b], 255, round(radius_m * 1500))
        light = 1 - cv2.blur(shade, (17, 17)) * np.float32(self._look.shadow / 255)
        light = cv2.merge([light] * 3)  # NumPy is slow to broadcast over three channels.
        drawn, depth_m = self._render()
        for joints in hands:
            self._paint_nails(drawn, joints, depth_m)
        covered = np.nonzero(depth_m < 0.9 * _FAR_M)
        image = self._backdrop * light
        # Shadows fall on the blocks too, if more faintly.
        image[covered] = drawn[covered] * (1 + light[covered]) / 2
        return self._through_camera(image.astype(np.float32, copy=False), time_s)

    def _pose(self, hand: str, bodies: list[int], time_s: float) -> Floats:
        performance = self._performance
        grasp_point, closure = performance.hand_at(hand, time_s), performance.closure(hand, time_s)
        if self._look.palms:
            grasp_point = grasp_point + closure * np.multiply(
                _PALMING_M, (1 if hand == "right" else -1, 1, 1)
            )
        joints = hand_model.joints(hand, grasp_point, closure, 62 - self._look.pitch_degrees / 2)
        for body, (a, b, _) in zip(bodies, hand_model.BONES, strict=True):
            along = (joints[b] - joints[a]) / np.linalg.norm(joints[b] - joints[a])
            halfway = np.array([-along[1], along[0], 0, 1 + along[2]])
            self._put(body, (joints[a] + joints[b]) / 2, halfway / np.linalg.norm(halfway))
        centre, axes = hand_model.back_of(joints)
        self._put(self._backs[hand], centre, Rotation.from_matrix(axes.T).as_quat())
        return joints

    def _paint_nails(self, image: Floats, joints: Floats, depth_m: Floats) -> None:
        look = self._look
        colour = (np.array(look.skin[::-1]) * 110 + (95, 90, 110)).tolist()
        outwards = hand_model.back_of(joints)[1][2]
        for a, b in hand_model.NAILS:
            ends = joints[b] + np.outer((0.3, -0.05), joints[a] - joints[b]) + 0.005 * outwards
            pixels = np.rint(look.project(ends)).astype(int)
            x, y = np.clip(pixels[0], 0, np.subtract(look.size, 1))
            distance_m = (ends[0] - look.eye_m) @ look.axes[2]
            if abs(depth_m[y, x] - distance_m) < 0.01:
                cv2.line(image, *pixels.tolist(), colour, round(5.5 / distance_m), cv2.LINE_AA)

    def _render(self) -> tuple[Floats, Floats]:
        physics, look = self._physics, self._look
        width, height = look.size
        _, _, colours, depths, _ = physics.getCameraImage(
            width,
            height,
            physics.computeViewMatrix(look.eye_m, look.eye_m + look.axes[2], look.axes[1]),
            physics.computeProjectionMatrixFOV(look.field_degrees, width / height, _NEAR_M, _FAR_M),
            lightDirection=look.light,
            lightAmbientCoeff=0.5,
            lightDiffuseCoeff=0.5,
            lightSpecularCoeff=0.03,
            renderer=physics.ER_TINY_RENDERER,
            flags=physics.ER_NO_SEGMENTATION_MASK,
        )
        depth = np.reshape(depths, (height, width))
        drawn = np.reshape(colours, (height, width, 4))[..., 2::-1].astype(np.float32, order="C")
        return drawn, _FAR_M * _NEAR_M / (_FAR_M - (_FAR_M - _NEAR_M) * depth)

    def _through_camera(self, image: Floats, time_s: float) -> Image:
        look = self._look
        if look.drift_px:
            x, y, roll = np.sin(self._sway * time_s * [[1], [3]]).T @ (0.8, 0.2)
            middle = (look.size[0] / 2, look.size[1] / 2)
            motion = cv2.getRotationMatrix2D(middle, roll * look.drift_px / 10, 1)
            motion[:, 2] += (x * look.drift_px, y * look.drift_px)
            image = cv2.warpAffine(image, motion, look.size, borderMode=cv2.BORDER_REFLECT)
        exposure = look.brightness * (1 + 0.04 * np.sin(self._sway[0, 0] * time_s))
        grain = look.noise * self._rng.standard_normal((*image.shape[:2], 1), np.float32)
        lit = cv2.GaussianBlur(image, (0, 0), 0.8) * float(exposure) + grain
        return np.asarray(np.clip(lit, 0, 255), np.uint8)

    def _paint_backdrop(self) -> Floats:
        """A wall with things on it and a table with marks, as a drifting camera needs."""
        look, rng = self._look, self._rng
        width, height = look.size
        image = np.full(
            (height, width, 3), rng.uniform(90, 170) + rng.uniform(-8, 8, 3), np.float32
        )
        for _ in range(12):
            corner = rng.integers(0, (width, height // 3))
            grey = (rng.uniform(60, 200) + rng.uniform(-12, 12, 3)).tolist()
            cv2.rectangle(
                image, corner.tolist(), (corner + rng.integers(15, 90, 2)).tolist(), grey, -1
            )
        table = np.array(look.table[::-1]) * 255
        cv2.fillConvexPoly(image, look.project(_TABLE_CORNERS_M).astype(np.int32), table.tolist())
        for _ in range(60):
            start = np.array([rng.uniform(-0.6, 0.6), rng.uniform(-0.3, 0.34), 0])
            ends = look.project(np.array([start, start + np.array([0.015, 0.004, 0])]))
            cv2.line(image, *ends.astype(int).tolist(), (table * 0.85).tolist(), 2)
        return np.asarray(image * np.linspace(0.9, 1.0, width, dtype=np.float32)[:, None])

    def _shadow_of(self, points_m: Floats) -> np.typing.NDArray[np.int32]:
        light = np.array(self._look.light)
        return self._look.project(points_m - points_m[:, 2:] / light[2] * light).astype(np.int32)

    def _put(self, body: int, centre_m: Floats | tuple[float, ...], turn: object) -> None:
        self._physics.resetBasePositionAndOrientation(body, centre_m, turn)

    def _add_block(self, name: str) -> int:
        texture, first = self._look.texture, next(iter(self._performance.script.on))
        colour = NAMED_COLOURS[(first if texture == Texture.ONE_COLOUR else name).partition("-")[0]]
        if texture == Texture.PAINTED:
            return self._add_box((BLOCK_M,) * 3, colour)
        square = np.array([(-1, -1, 1), (1, -1, 1), (1, 1, 1), (-1, 1, 1)]) * BLOCK_M / 2
        sides = [(90, turn) for turn in range(0, 360, 90)]
        turns = Rotation.from_euler("xz", [(0, 0), (180, 0), *sides], degrees=True).as_matrix()
        body = self._add(
            self._physics.GEOM_MESH,
            (1, 1, 1),
            vertices=(square @ turns.transpose(0, 2, 1)).reshape(-1, 3).tolist(),
            indices=[4 * side + corner for side in range(6) for corner in (0, 1, 2, 0, 2, 3)],
            normals=np.repeat(turns[:, :, 2], 4, axis=0).tolist(),
            uvs=[(0, 0), (0.999, 0), (0.999, 0.999), (0, 0.999)] * 6,
        )
        with tempfile.TemporaryDirectory() as scratch:
            cv2.imwrite(path := f"{scratch}/face.png", face(texture, colour, self._rng))
            self._physics.changeVisualShape(
                body, -1, textureUniqueId=self._physics.loadTexture(path)
            )
        return body

    def _add_box(self, size_m: tuple[float, ...], colour: Rgb) -> int:
        half = [side / 2 for side in size_m]
        return self._add(self._physics.GEOM_BOX, colour, halfExtents=half)

    def _add_capsule(self, length_m: float, radius_m: float) -> int:
        shape = self._physics.GEOM_CAPSULE
        return self._add(shape, self._look.skin, radius=radius_m, length=length_m)

    def _add_ellipsoid(self, radii_m: tuple[float, ...]) -> int:
        points = np.random.default_rng(0).standard_normal((300, 3))
        points /= np.linalg.norm(points, axis=1, keepdims=True)
        faces = ConvexHull(points).simplices
        inside_out = np.linalg.det(points[faces]) < 0
        faces[inside_out] = faces[inside_out, ::-1]
        normals = points / radii_m
        return self._add(
            self._physics.GEOM_MESH,
            self._look.skin,
            vertices=(points * radii_m).tolist(),
            indices=faces.ravel().tolist(),
            normals=(normals / np.linalg.norm(normals, axis=1, keepdims=True)).tolist(),
            uvs=points[:, :2].tolist(),
        )

    def _add(self, shape: int, colour: Rgb, **size: object) -> int:
        visual = self._physics.createVisualShape(shape, rgbaColor=(*colour, 1), **size)
        return int(self._physics.createMultiBody(baseVisualShapeIndex=visual))
