"""Make PyBullet's bodies from shapes."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

import numpy as np
from scipy.spatial import ConvexHull, HalfspaceIntersection

from executor.motion.poses import Pose, Vector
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
_KNOB_KG, _KNOB_FRICTION_N_M = 0.03, 0.001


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
    """The moving part, as the first link of a fixed base. While it is shut, both have one frame.

    The knob is a second link. On a lid it spins freely, or it would twist out of the fingers.
    """
    shape, level, origin = closure.moving_shape, (0, 0, 0, 1), np.zeros(3)
    pivot_m = origin if closure.pivot_m is None else closure.pivot_m
    (knob,) = shape.handles
    collisions, visuals = zip(
        _shapes(physics, [part for part in shape.parts if part != knob], -pivot_m),
        _shapes(physics, [Box(knob.size_m)]),
        strict=True,
    )
    slide, hinge = (physics.JOINT_PRISMATIC, physics.JOINT_FIXED), (physics.JOINT_REVOLUTE,) * 2
    body: int = physics.createMultiBody(
        basePosition=shut.position_m,
        baseOrientation=shut.rotation.as_quat(),
        linkMasses=[shape.mass_kg, _KNOB_KG],
        linkCollisionShapeIndices=collisions,
        linkVisualShapeIndices=visuals,
        linkPositions=[pivot_m, closure.knob_m - pivot_m],
        linkOrientations=[level] * 2,
        linkInertialFramePositions=[-pivot_m, origin],
        linkInertialFrameOrientations=[level] * 2,
        linkParentIndices=[0, 1],
        linkJointTypes=slide if closure.slides else hinge,
        linkJointAxis=[closure.axis] * 2,
    )
    friction = _SLIDE_FRICTION_N if closure.slides else _HINGE_FRICTION_N_M
    for link, force in enumerate((friction, _KNOB_FRICTION_N_M)):
        _finish(physics, body, link, shape)
        physics.setJointMotorControl2(body, link, physics.VELOCITY_CONTROL, force=force)
    physics.changeDynamics(body, 0, jointLowerLimit=0, jointUpperLimit=closure.travel)
    return body


def _finish(physics: Physics, body: int, link: int, shape: Shape) -> None:
    physics.changeVisualShape(body, link, rgbaColor=(*shape.colour, 1))
    physics.changeDynamics(body, link, lateralFriction=1.0, frictionAnchor=True)


def _shapes(
    physics: Physics, parts: Sequence[Part], shift_m: Vector | float = 0.0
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
