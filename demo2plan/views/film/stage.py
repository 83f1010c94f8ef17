"""Draw the frames of an animation, from a camera that is as close as the objects allow."""

import math

import cv2
import numpy as np
from scipy.spatial.transform import Rotation

from demo2plan.views.film.lettering import name_tag, stamp
from demo2plan.views.film.solids import SUBPIXEL_BITS, Camera, Mesh
from demo2plan.views.film.viewpoint import ON_THE_TABLE_M, extent_m, yaw_rad
from demo_capture.images import Image
from world_model.animation import AnimatedBody, Animation, Part
from world_model.motion import Floats

_PITCH_RAD = math.radians(36)
_FIELD_OF_VIEW_RAD = math.radians(30)
_FRAMED = ((0.08, 0.92), (0.3, 0.93))
"""The shares of the picture's width and height between which the objects stay."""
_LEAST_VIEW_M = ((0.1, -0.22, 0), (-0.05, 0.22, 0.24))
_BACKDROP = ((246, 243, 240), (222, 215, 208))
_SUN = np.array([-0.35, 0.15, 1.0])
_SHADE = 0.8
_NAME_HEIGHT_M, _LONGEST_NAME = 0.013, 18


class Stage:
    def __init__(self, animation: Animation, size_px: tuple[int, int]) -> None:
        self._bodies = bodies = animation.bodies
        self._tracks = np.stack([_track(body, animation.frames) for body in bodies], axis=1)
        self._mesh = Mesh([(n, solid) for n, body in enumerate(bodies) for solid in body.solids])
        self._camera = _camera_for(extent_m(animation), size_px)
        shares = np.linspace(0, 1, size_px[1])[:, None, None] * np.ones((1, size_px[0], 1))
        self._backdrop = (_BACKDROP[0] + shares * np.subtract(*_BACKDROP[::-1])).astype(np.uint8)
        self._parts = [bodies[body].part for body in self._mesh.body_of]
        numbers = {body.name: number for number, body in enumerate(bodies)}
        owners = [numbers[body.owner] if body.owner else n for n, body in enumerate(bodies)]
        self._object_of = np.array(owners)[self._mesh.body_of]
        """For each solid. A container is named once its cabinet or lid is painted too."""

    def picture(self, frame: int) -> Image:
        poses, camera, mesh = self._tracks[frame], self._camera, self._mesh
        rotations = Rotation.from_quat(poses[:, 3:]).as_matrix()
        vertices_m, normals = mesh.placed(poses[:, :3], rotations)
        image, unpainted = self._backdrop.copy(), np.bincount(self._object_of)
        for solid in mesh.paint(image, camera, vertices_m, normals):
            number = self._object_of[solid]
            body, unpainted[number] = self._bodies[number], unpainted[number] - 1
            if body.part == Part.TABLE:
                self._shade(image, vertices_m, solid)
            elif body.part == Part.OBJECT and not unpainted[number]:
                label = body.label_at(frame, _LONGEST_NAME)
                self._name(image, body, label, poses[number, :3], rotations[number])
        return image

    def _shade(self, image: Image, vertices_m: Floats, table: int) -> None:
        """Each solid's shadow is the hull of its vertices, cast along the light."""
        cast = self._mesh.by_solid(self._camera.fixed_point(vertices_m - vertices_m[:, 2:] * _SUN))
        table_m = self._mesh.by_solid(vertices_m)[table]
        top = cv2.convexHull(self._camera.fixed_point(table_m[table_m[:, 2] > -1e-3]))
        colour = _SHADE * 255 * np.array(self._bodies[self._mesh.body_of[table]].solids[0].colour)
        heights_m = self._mesh.by_solid(vertices_m[:, 2])
        for points, part, own_m in zip(cast, self._parts, heights_m, strict=True):
            if part not in (Part.TABLE, Part.SCENERY) and np.min(own_m) > ON_THE_TABLE_M:
                hulls = (np.float32(hull) for hull in (cv2.convexHull(points), top))
                area, shadow = cv2.intersectConvexConvex(*hulls)
                if area > 0:
                    outline = shadow.astype(np.int32)
                    cv2.fillConvexPoly(image, outline, colour[::-1], cv2.LINE_AA, SUBPIXEL_BITS)

    def _name(
        self, image: Image, body: AnimatedBody, label: str, centre_m: Floats, rotation: Floats
    ) -> None:
        """On the side that faces the camera, or before it if that is too low."""
        corners_m = np.concatenate([solid.vertices_m for solid in body.solids]) @ rotation.T
        main_m = np.array(body.solids[0].vertices_m) @ rotation.T
        height_m = 2 * np.abs(main_m[:, 2]).max()
        front_m = centre_m + np.array(
            [max(corners_m[:, 0].min(), main_m[:, 0].min() - 0.005), 0, 0]
        )
        ends = self._camera.pixels(front_m + np.outer((0, _NAME_HEIGHT_M), -self._camera.axes[1]))
        is_low = height_m < _NAME_HEIGHT_M
        tag = name_tag(label, round(math.dist(*ends)))
        stamp(image, tag, ends[0] + (0, is_low * tag.shape[0] / 4))


def _track(body: AnimatedBody, frames: int) -> Floats:
    keyframes = np.array(body.keyframes)
    return keyframes[np.searchsorted(keyframes[:, 0], np.arange(frames), "right") - 1, 1:]


def _camera_for(points_m: Floats, size_px: tuple[int, int]) -> Camera:
    """The nearest one that has all the points within the framed part of the picture."""
    from_rad, middle_m = yaw_rad(points_m), (points_m.min(axis=0) + points_m.max(axis=0)) / 2
    points_m = np.concatenate([points_m, middle_m * (1, 1, 0) + _LEAST_VIEW_M])
    inwards = -np.array([math.cos(from_rad), math.sin(from_rad), math.tan(_PITCH_RAD)])
    inwards /= np.linalg.norm(inwards)
    right = np.cross(inwards, (0, 0, 1))
    right /= np.linalg.norm(right)
    axes = np.array([right, np.cross(inwards, right), inwards])
    focal_px = size_px[1] / 2 / math.tan(_FIELD_OF_VIEW_RAD / 2)
    # Each side of the frame is a plane through the eye, which is moved in until it meets a point.
    turned_m, slopes = points_m @ axes.T, (np.subtract(_FRAMED, 0.5).T * size_px / focal_px)
    lows_m = (turned_m[:, :2] - turned_m[:, 2:] * slopes[0]).min(axis=0)
    highs_m = (turned_m[:, :2] - turned_m[:, 2:] * slopes[1]).max(axis=0)
    depth_m = ((lows_m - highs_m) / (slopes[1] - slopes[0])).min()
    across_m = (lows_m + highs_m + depth_m * slopes.sum(axis=0)) / 2
    return Camera(np.array([*across_m, depth_m]) @ axes, axes, focal_px, size_px)
