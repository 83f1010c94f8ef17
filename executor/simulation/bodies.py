"""Make PyBullet's bodies from shapes."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

import numpy as np
from scipy.spatial import ConvexHull, HalfspaceIntersection

from executor.motion.poses import Pose
from executor.simulation.closures import Closure
from executor.simulation.parts import Box, Hull, Part
from executor.simulation.physics import Physics
from executor.simulation.shapes import Shape

_MARGIN_M = 0.001
"""Bullet thickens a hull by this on every side."""
_BALL_DAMPING = 0.9
"""Of its turning, or a ball that was knocked would roll off the table."""
_SLIDE_FRICTION_N, _HINGE_FRICTION_N_M = 1.5, 0.15
"""Enough for a drawer or a lid to stay as it is left."""


def create_body(physics: Physics, shape: Shape, pose: Pose, *, is_fixed: bool = False) -> int:
    collision, visual = _shapes(physics, shape.parts)
    body: int = physics.createMultiBody(
        0 if is_fixed else shape.mass_kg,
        -1 if shape.is_flush else collision,
        visual,
        pose.position_m,
        pose.rotation.as_quat(),
    )
    _finish(physics, body, -1, shape)
    if shape.is_ball:
        physics.changeDynamics(body, -1, angularDamping=_BALL_DAMPING)
    return body


def create_jointed_body(physics: Physics, closure: Closure, shut: Pose) -> int:
    """The moving part, as the one link of a fixed base. While it is shut, both have one frame."""
    shape, level = closure.moving_shape, (0, 0, 0, 1)
    pivot_m = np.zeros(3) if closure.pivot_m is None else closure.pivot_m
    collision, visual = _shapes(physics, shape.parts, -pivot_m)
    body: int = physics.createMultiBody(
        basePosition=shut.position_m,
        baseOrientation=shut.rotation.as_quat(),
        linkMasses=[shape.mass_kg],
        linkCollisionShapeIndices=[collision],
        linkVisualShapeIndices=[visual],
        linkPositions=[pivot_m],
        linkOrientations=[level],
        linkInertialFramePositions=[-pivot_m],
        linkInertialFrameOrientations=[level],
        linkParentIndices=[0],
        linkJointTypes=[physics.JOINT_PRISMATIC if closure.slides else physics.JOINT_REVOLUTE],
        linkJointAxis=[closure.axis],
    )
    _finish(physics, body, 0, shape)
    physics.changeDynamics(body, 0, jointLowerLimit=0, jointUpperLimit=closure.travel)
    friction = _SLIDE_FRICTION_N if closure.slides else _HINGE_FRICTION_N_M
    physics.setJointMotorControl2(body, 0, physics.VELOCITY_CONTROL, force=friction)
    return body


def _finish(physics: Physics, body: int, link: int, shape: Shape) -> None:
    physics.changeVisualShape(body, link, rgbaColor=(*shape.colour, 1))
    physics.changeDynamics(body, link, lateralFriction=1.0, frictionAnchor=True)


def _shapes(
    physics: Physics, parts: Sequence[Part], shift_m: Sequence[float] | np.typing.ArrayLike = 0.0
) -> tuple[int, int]:
    """For collisions, and for PyBullet's viewer."""
    halves = [[side / 2 for side in part.size_m] for part in parts]
    centres = [np.add(p.centre_m if isinstance(p, Box) else (0, 0, 0), shift_m) for p in parts]
    if len(parts) == 1 and isinstance(parts[0], Box) and not centres[0].any():
        return (
            physics.createCollisionShape(physics.GEOM_BOX, halfExtents=halves[0]),
            physics.createVisualShape(physics.GEOM_BOX, halfExtents=halves[0]),
        )
    kinds = [physics.GEOM_BOX if isinstance(part, Box) else physics.GEOM_MESH for part in parts]
    # A body of several parts takes hulls only from files, which PyBullet remembers by name.
    with TemporaryDirectory() as folder:
        paths = [Path(folder, f"{uuid4().hex}.obj") for _ in parts]
        for path, part in zip(paths, parts, strict=True):
            if isinstance(part, Hull):
                path.write_text(_as_obj(part), encoding="ascii")
        common = {"halfExtents": halves, "fileNames": list(map(str, paths))}
        return (
            physics.createCollisionShapeArray(kinds, collisionFramePositions=centres, **common),
            physics.createVisualShapeArray(kinds, visualFramePositions=centres, **common),
        )


@cache
def _as_obj(part: Hull) -> str:
    """Less Bullet's margin, as far as it is thick enough."""
    planes = np.unique(ConvexHull(part.corners_m).equations.round(8), axis=0)
    middle_m = part.corners_m.mean(axis=0)
    planes[:, 3] += min(_MARGIN_M, -0.8 * (planes @ (*middle_m, 1)).max())
    hull = ConvexHull(
        np.unique(HalfspaceIntersection(planes, middle_m).intersections.round(5), axis=0)
    )
    lines = [f"v {x} {y} {z}" for x, y, z in hull.points]
    for corners, plane in zip(hull.simplices, hull.equations, strict=True):
        is_outward = np.cross(*np.diff(hull.points[corners], axis=0)) @ plane[:3] > 0
        lines.append("f {} {} {}".format(*corners[:: 1 if is_outward else -1] + 1))
    return "\n".join([*lines, ""])
