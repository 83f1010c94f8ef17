"""What a run's picture must hold, and the direction from which the robot hides least of that."""

import math
from itertools import product

import numpy as np
from scipy.spatial.transform import Rotation

from world_model.animation import Animation, Part
from world_model.motion import Floats

ON_THE_TABLE_M = -0.03
_YAWS_RAD = np.radians([143, 136, 129, 122])
"""Over the robot's left shoulder, so that its left is the picture's. Its elbow is on the right."""
_EYE_M = 1.3
"""About how far the camera is from the objects, seen from above."""
_BODY_M, _BODY_RADIUS_M = np.array([0.05, 0.0]), 0.18
_NEGLIGIBLE_M = 0.02


def extent_m(animation: Animation) -> Floats:
    """The corners of the objects, wherever they are on or over the table."""
    corners_m = []
    for body in (b for b in animation.bodies if b.part in (Part.OBJECT, Part.FIXTURE)):
        vertices_m = np.concatenate([solid.vertices_m for solid in body.solids])
        poses = np.array(body.keyframes)[:, 1:]
        poses = poses[poses[:, 2] > ON_THE_TABLE_M]
        turns = Rotation.from_quat(poses[:, 3:]).as_matrix()
        box_m = product(*zip(vertices_m.min(axis=0), vertices_m.max(axis=0), strict=True))
        corners_m += [poses[:, :3] + turns @ corner_m for corner_m in box_m]
    return np.concatenate(corners_m or [np.array([[0.55, 0, 0]])])


def yaw_rad(points_m: Floats) -> float:
    """Of the direction from the objects to the camera."""
    level_m = points_m[:, :2]
    middle_m = (level_m.min(axis=0) + level_m.max(axis=0)) / 2

    def hidden_m(yaw_rad: float) -> float:
        """How far into the robot's body the worst line of sight passes."""
        eye_m = middle_m + _EYE_M * np.array([math.cos(yaw_rad), math.sin(yaw_rad)])
        percepts = (level_m - eye_m) / np.linalg.norm(level_m - eye_m, axis=1, keepdims=True)
        return max(
            _BODY_RADIUS_M - np.abs(np.cross(percepts, _BODY_M - eye_m)).min(), _NEGLIGIBLE_M
        )

    return float(min(_YAWS_RAD, key=hidden_m))
