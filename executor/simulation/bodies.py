"""Make PyBullet's bodies from shapes."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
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
    boxes = [part for part in parts if isinstance(part, Box)]
    hulls = tuple(part for part in parts if isinstance(part, Hull))
    halves = [[side / 2 for side in box.size_m] for box in boxes]
    centres = [np.add(box.centre_m, shift_m) for box in boxes]
    if len(parts) == len(boxes) == 1 and not centres[0].any():
        return (
            physics.createCollisionShape(physics.GEOM_BOX, halfExtents=halves[0]),
            physics.createVisualShape(physics.GEOM_BOX, halfExtents=halves[0]),
        )
    kinds = [physics.GEOM_BOX] * len(boxes)
    # PyBullet drops all but 16 shapes of a body, so the hulls go into one file. It remembers
    # files by their names.
    with TemporaryDirectory() as folder:
        path = Path(folder, f"{uuid4().hex}.obj")
        if hulls:
            path.write_text("\n".join(_obj_lines(hulls)), encoding="ascii")
            kinds, halves = [*kinds, physics.GEOM_MESH], [*halves, [0, 0, 0]]
            centres.append(np.zeros(3) + shift_m)
        common = {"halfExtents": halves, "fileNames": [str(path)] * len(kinds)}
        return (
            physics.createCollisionShapeArray(kinds, collisionFramePositions=centres, **common),
            physics.createVisualShapeArray(kinds, visualFramePositions=centres, **common),
        )


def _obj_lines(parts: Sequence[Hull]) -> Iterator[str]:
    first = 1
    for number, hull in enumerate(map(_less_the_margin, parts)):
        yield f"o part{number}"
        yield from (f"v {x} {y} {z}" for x, y, z in hull.points)
        for corners, plane in zip(hull.simplices, hull.equations, strict=True):
            is_outward = np.cross(*np.diff(hull.points[corners], axis=0)) @ plane[:3] > 0
            yield "f {} {} {}".format(*corners[:: 1 if is_outward else -1] + first)
        first += len(hull.points)
    yield ""


@lru_cache(maxsize=512)
def _less_the_margin(part: Hull) -> ConvexHull:
    """As far as it is thick enough."""
    planes = np.unique(ConvexHull(part.corners_m).equations.round(8), axis=0)
    middle_m = part.corners_m.mean(axis=0)
    planes[:, 3] += min(_MARGIN_M, -0.8 * (planes @ (*middle_m, 1)).max())
    corners_m = HalfspaceIntersection(planes, middle_m).intersections
    return ConvexHull(np.unique(corners_m.round(5), axis=0))
