"""The table and the objects on it, as bodies in one simulation."""

import math
from collections.abc import Iterator

import numpy as np
from scipy.spatial.transform import Rotation

from executor.motion.poses import Pose, Vector
from executor.simulation.dimensions import TABLE_NEAR_EDGE_M, TABLE_SIZE_M, TABLE_TOP_M
from executor.simulation.layout import Layout
from executor.simulation.physics import Physics
from executor.simulation.robots import RobotModel
from executor.simulation.shapes import Shape, slab
from world_model.ontology import TABLE, Kind
from world_model.poses import Cuboid

_WOOD, _STEEL, _FLOOR = (0.86, 0.78, 0.66), (0.4, 0.4, 0.42), (0.8, 0.82, 0.85)
_STILL_M_S, _STILL_RAD_S = 0.003, 0.05
_PEDESTAL_M = (0.22, 0.24)


class World:
    def __init__(self, physics: Physics, layout: Layout, model: RobotModel) -> None:
        self.physics, self.layout = physics, layout
        self.shapes: dict[str, Shape] = {}
        self.bodies: dict[str, int] = {}
        """Of the table, the scene's objects and any fixtures: all that the robot must avoid."""
        self.scenery = list(_scenery(model))
        for shape, pose in ((slab((8, 8, 0.02), _FLOOR), _at(0, 0, -0.01)), *self.scenery):
            self._create(shape, pose)
        depth_m, _, thickness_m = TABLE_SIZE_M
        top = _at(TABLE_NEAR_EDGE_M + depth_m / 2, 0, TABLE_TOP_M - thickness_m / 2)
        self.add(TABLE, slab(TABLE_SIZE_M, _WOOD), top)
        for name, shape in layout.shapes.items():
            self.add(name, shape, layout.poses[name])
        self.objects = tuple(layout.shapes)
        self.movables = tuple(name for name in self.objects if self.shapes[name].mass_kg)

    def add(self, name: str, shape: Shape, pose: Pose) -> None:
        """A fixture, or another body for an object of the scene."""
        if name in self.bodies:
            self.physics.removeBody(self.bodies[name])
        self.shapes[name], self.bodies[name] = shape, self._create(shape, pose)

    def centre_m(self, name: str) -> Vector:
        return np.array(self.physics.getBasePositionAndOrientation(self.bodies[name])[0])

    def pose(self, name: str) -> Pose:
        position_m, quaternion = self.physics.getBasePositionAndOrientation(self.bodies[name])
        return Pose(np.array(position_m), Rotation.from_quat(quaternion))

    def axes(self, name: str) -> Vector:
        """Its rotation as a matrix, which is much quicker to get than its pose."""
        quaternion = self.physics.getBasePositionAndOrientation(self.bodies[name])[1]
        return np.reshape(self.physics.getMatrixFromQuaternion(quaternion), (3, 3))

    def set_pose(self, name: str, pose: Pose) -> None:
        """Not for the robot, which has only friction."""
        self.physics.resetBasePositionAndOrientation(
            self.bodies[name], pose.position_m, pose.rotation.as_quat()
        )

    def half_size_m(self, name: str) -> Vector:
        """Of its outline as it lies, along the robot's axes."""
        return np.abs(self.axes(name)) @ self.shapes[name].size_m / 2

    def bounds_m(self, name: str) -> Vector:
        """The least and the greatest corner of a box around all its parts."""
        corners_m = self.centre_m(name) + self.shapes[name].corners_m @ self.axes(name).T
        return np.array([corners_m.min(axis=0), corners_m.max(axis=0)])

    def top_m(self, name: str) -> float:
        """The height at which it bears things."""
        if self.shapes[name].is_flush:
            return TABLE_TOP_M
        return float(self.centre_m(name)[2] + self.half_size_m(name)[2])

    def bottom_m(self, name: str) -> float:
        return float(self.centre_m(name)[2] - self.half_size_m(name)[2])

    def beyond_m(self, support: str, point_m: Vector) -> float:
        """How far a point is outside the outline of `support`, seen from above; negative inside."""
        axes = self.axes(support)
        across_m = ((point_m - self.centre_m(support)) * (1, 1, 0)) @ axes
        excess_m = np.abs(across_m) - np.divide(self.shapes[support].size_m, 2)
        excess_m[np.abs(axes[2]).argmax()] = -np.inf
        return float(excess_m.max())

    def has_room_for_several(self, name: str) -> bool:
        """On top of it, side by side."""
        return name in self.layout.spots and self.shapes[name].kind != Kind.CONTAINER

    def cuboid(self, name: str) -> Cuboid:
        """As the robot sees it: x to its right, y away from it, and z up from the table."""
        (ahead, left, up), axes, shape = (
            self.centre_m(name).tolist(),
            self.axes(name),
            self.shapes[name],
        )
        upright = int(np.abs(axes[2]).argmax())
        across, along = (axis for axis in range(3) if axis != upright)
        height = 0.0 if shape.is_flush else float(np.abs(axes[2]) @ shape.size_m)
        centre = -left, ahead, 0.0 if shape.is_flush else up - TABLE_TOP_M
        yaw_rad = math.atan2(axes[0, along], -axes[1, along])
        return Cuboid(centre, (shape.size_m[along], shape.size_m[across], height), yaw_rad)

    def is_still(self) -> bool:
        for name in self.movables:
            linear, angular = self.physics.getBaseVelocity(self.bodies[name])
            if max(map(abs, linear)) > _STILL_M_S or max(map(abs, angular)) > _STILL_RAD_S:
                return False
        return True

    def _create(self, shape: Shape, pose: Pose) -> int:
        physics, (first, *more) = self.physics, shape.parts
        halves = [[side / 2 for side in part.size_m] for part in shape.parts]
        if more or any(first.centre_m):
            kinds, centres = [physics.GEOM_BOX] * len(halves), [p.centre_m for p in shape.parts]
            collision = physics.createCollisionShapeArray(
                kinds, halfExtents=halves, collisionFramePositions=centres
            )
            visual = physics.createVisualShapeArray(
                kinds, halfExtents=halves, visualFramePositions=centres
            )
        else:
            collision = physics.createCollisionShape(physics.GEOM_BOX, halfExtents=halves[0])
            visual = physics.createVisualShape(physics.GEOM_BOX, halfExtents=halves[0])
        body: int = physics.createMultiBody(
            shape.mass_kg,
            -1 if shape.is_flush else collision,
            visual,
            pose.position_m,
            pose.rotation.as_quat(),
        )
        physics.changeVisualShape(body, -1, rgbaColor=(*shape.colour, 1))
        physics.changeDynamics(body, -1, lateralFriction=1.0, frictionAnchor=True)
        return body


def _scenery(model: RobotModel) -> Iterator[tuple[Shape, Pose]]:
    depth_m, width_m, thickness_m = TABLE_SIZE_M
    height_m, inset_m = TABLE_TOP_M - thickness_m, 0.04
    for x in (TABLE_NEAR_EDGE_M + inset_m, TABLE_NEAR_EDGE_M + depth_m - inset_m):
        for y in (inset_m - width_m / 2, width_m / 2 - inset_m):
            yield slab((0.04, 0.04, height_m), _STEEL), _at(x, y, height_m / 2)
    x, y, z = model.base_m
    if z > 0:
        behind_m = TABLE_NEAR_EDGE_M - 0.01 - _PEDESTAL_M[0] / 2
        yield slab((*_PEDESTAL_M, z - 0.003), _STEEL), _at(behind_m, y, z / 2)


def _at(x: float, y: float, z: float) -> Pose:
    return Pose(np.array([x, y, z]), Rotation.identity())
