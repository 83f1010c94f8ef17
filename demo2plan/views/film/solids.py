"""Paint convex solids from back to front, in an order that separating planes give."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.spatial import ConvexHull

from demo_capture.images import Image
from world_model.animation import Solid
from world_model.motion import Floats

Indices = NDArray[np.intp]

SUBPIXEL_BITS = 3
_NEAREST_M = 0.05
_LIGHT = np.array([0.45, -0.35, 0.82])
_AMBIENT, _DIFFUSE = 0.66, 0.4
_BOX_FACES, _EDGE_SHADE = 6, 0.62
_OVERLAP_M = 0.002


@dataclass(frozen=True)
class Camera:
    eye_m: Floats
    axes: Floats
    """Rows: to the right in the picture, down it, and into it."""
    focal_px: float
    size_px: tuple[int, int]

    def pixels(self, points_m: Floats) -> Floats:
        seen_m = (points_m - self.eye_m) @ self.axes.T
        depths_m = np.maximum(seen_m[:, 2:], _NEAREST_M)
        return seen_m[:, :2] / depths_m * self.focal_px + np.divide(self.size_px, 2)

    def fixed_point(self, points_m: Floats) -> NDArray[np.int32]:
        """As OpenCV takes pixels with fractions."""
        return np.rint(self.pixels(points_m) * 2**SUBPIXEL_BITS).astype(np.int32)


class Mesh:
    """The faces of many solids, each solid fixed to one of several bodies."""

    def __init__(self, solids: Sequence[tuple[int, Solid]]) -> None:
        self.body_of = np.array([body for body, _ in solids])
        self._is_round = [solid.is_round for _, solid in solids]
        vertices, normals, self._faces, colours, face_counts = [], [], [], [], []
        self._first_vertices = np.cumsum([0, *(len(s.vertices_m) for _, s in solids)])
        for first, (_, solid) in zip(self._first_vertices, solids, strict=False):
            vertices.append(np.array(solid.vertices_m))
            faces = list(_faces_of(vertices[-1]))
            self._faces += [first + corners for corners, _ in faces]
            normals += [normal for _, normal in faces]
            colours += [solid.colour[::-1]] * len(faces)
            face_counts.append(len(faces))
        self._vertices_m, self._normals = np.concatenate(vertices), np.array(normals)
        self._colours, self._first_faces = 255 * np.array(colours), np.cumsum([0, *face_counts])
        self._vertex_bodies = np.repeat(self.body_of, np.diff(self._first_vertices))
        self._face_bodies = np.repeat(self.body_of, face_counts)
        self._corners = np.array([face[0] for face in self._faces])

    def placed(self, positions_m: Floats, rotations: Floats) -> tuple[Floats, Floats]:
        """The vertices and the faces' normals, for each body's position and rotation matrix."""
        vertices_m = np.einsum("nij,nj->ni", rotations[self._vertex_bodies], self._vertices_m)
        normals = np.einsum("nij,nj->ni", rotations[self._face_bodies], self._normals)
        return vertices_m + positions_m[self._vertex_bodies], normals

    def by_solid(self, rows: NDArray[Any]) -> list[NDArray[Any]]:
        """Rows that belong to the vertices, split up."""
        return np.split(rows, self._first_vertices[1:-1])

    def paint(
        self, image: Image, camera: Camera, vertices_m: Floats, normals: Floats
    ) -> Iterator[int]:
        """Yields each solid's number once it is painted, so that it can be written on."""
        points = camera.fixed_point(vertices_m)
        offsets_m = np.einsum("ni,ni->n", normals, vertices_m[self._corners])
        is_facing = normals @ camera.eye_m > offsets_m
        shades = _AMBIENT + _DIFFUSE * np.clip(normals @ _LIGHT, -0.3, 1)
        colours = (self._colours * shades[:, None]).tolist()
        heights_m = normals.astype(np.float32) @ vertices_m.T.astype(np.float32)
        gaps_m = np.minimum.reduceat(heights_m, self._first_vertices[:-1], 1) - offsets_m[:, None]
        for solid in self._back_to_front(gaps_m, is_facing, points, camera):
            first, last = self._first_faces[solid : solid + 2]
            for face in (first + np.flatnonzero(is_facing[first:last])).tolist():
                outline = points[self._faces[face]]
                cv2.fillConvexPoly(image, outline, colours[face], cv2.LINE_AA, SUBPIXEL_BITS)
            # Edges set a knob off from the lid of its own colour.
            if last - first == _BOX_FACES and not self._is_round[solid]:
                outlines = [points[self._faces[f]] for f in range(first, last) if is_facing[f]]
                colour = (_EDGE_SHADE * self._colours[first]).tolist()
                cv2.polylines(image, outlines, True, colour, 1, cv2.LINE_AA, SUBPIXEL_BITS)
            yield solid

    def _back_to_front(
        self,
        gaps_m: Floats,
        is_facing: NDArray[np.bool_],
        points: NDArray[np.int32],
        camera: Camera,
    ) -> Iterator[int]:
        """`gaps_m` says how far each solid is clear of each face's plane.

        A solid beyond a face that looks at the camera is in front of that face's solid. Where
        solids overlap, the face that they cross least decides.
        """
        before, behind = (
            np.maximum.reduceat(np.where(side[:, None], gaps_m, -np.inf), self._first_faces[:-1])
            for side in (is_facing, ~is_facing)
        )
        in_front_m = np.maximum(before, behind.T)
        least, most = (
            f.reduceat(points, self._first_vertices[:-1]) for f in (np.minimum, np.maximum)
        )
        shows = (most > 0).all(axis=1) & (least >> SUBPIXEL_BITS < camera.size_px).all(axis=1)
        meet = (least[:, None] < most).all(axis=2) & shows
        # Each weight is how wrong it would be to paint the row's solid after the column's.
        wrong_m = np.minimum(in_front_m, -_OVERLAP_M) - np.minimum(in_front_m.T, -_OVERLAP_M)
        weights = np.where(meet & meet.T, np.nan_to_num(wrong_m, posinf=1).clip(0), 0)
        waiting = np.where(shows, weights.sum(axis=0), np.inf)
        for _ in range(shows.sum()):
            yield (solid := int(waiting.argmin()))
            waiting -= weights[solid]
            waiting[solid] = np.inf


def _faces_of(vertices_m: Floats) -> Iterator[tuple[Indices, Floats]]:
    """Each face's corners in order, and its outward normal."""
    hull = ConvexHull(vertices_m)
    planes = np.unique(hull.equations.round(2), axis=0, return_inverse=True)[1].ravel()
    for plane in range(planes.max() + 1):
        corners = np.unique(hull.simplices[planes == plane])
        normal = hull.equations[planes == plane][0, :3]
        spokes = vertices_m[corners] - vertices_m[corners].mean(axis=0)
        angles = np.arctan2(spokes @ np.cross(normal, spokes[0]), spokes @ spokes[0])
        yield corners[np.argsort(angles)], normal
