"""The table and the objects on it, as bodies in one simulation."""

import math
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from scipy.spatial.transform import Rotation

from executor.motion.poses import Pose, Vector
from executor.simulation.bodies import create_body, create_jointed_body
from executor.simulation.closures import Closure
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
        self.closures = layout.closures
        self._jointed = {closure.moving for closure in self.closures.values()}
        for shape, pose in ((slab((8, 8, 0.02), _FLOOR), _at(0, 0, -0.01)), *self.scenery):
            create_body(physics, shape, pose)
        depth_m, _, thickness_m = TABLE_SIZE_M
        top = _at(TABLE_NEAR_EDGE_M + depth_m / 2, 0, TABLE_TOP_M - thickness_m / 2)
        self.add(TABLE, slab(TABLE_SIZE_M, _WOOD), top)
        for name, shape in layout.shapes.items():
            if name in self.closures:
                self._mount(self.closures[name], layout.poses[name])
            else:
                self.add(name, shape, layout.poses[name])
        self.objects = tuple(layout.shapes)
        self.movables = tuple(name for name in self.objects if self.shapes[name].mass_kg)

    def add(self, name: str, shape: Shape, pose: Pose) -> None:
        """A fixture, or another body for an object of the scene."""
        if name in self.bodies:
            self.physics.removeBody(self.bodies[name])
        self.shapes[name], self.bodies[name] = shape, create_body(self.physics, shape, pose)
        self._jointed.discard(name)

    def raw_pose(self, name: str) -> tuple[Sequence[float], Sequence[float]]:
        """A position and a quaternion, which are much quicker to get than a `Pose`."""
        if name in self._jointed:
            return self.physics.getLinkState(self.bodies[name], 0, computeForwardKinematics=True)[
                :2
            ]
        return self.physics.getBasePositionAndOrientation(self.bodies[name])

    def centre_m(self, name: str) -> Vector:
        return np.array(self.raw_pose(name)[0])

    def pose(self, name: str) -> Pose:
        position_m, quaternion = self.raw_pose(name)
        return Pose(np.array(position_m), Rotation.from_quat(quaternion))

    def axes(self, name: str) -> Vector:
        """Its rotation as a matrix."""
        return np.reshape(self.physics.getMatrixFromQuaternion(self.raw_pose(name)[1]), (3, 3))

    def set_pose(self, name: str, pose: Pose) -> None:
        """Not for the robot, which has only friction."""
        if name in self._jointed:
            self.physics.resetJointState(self.bodies[name], 0, 0.0)
        self.physics.resetBasePositionAndOrientation(
            self.bodies[name], pose.position_m, pose.rotation.as_quat()
        )

    def handled(self, name: str) -> str:
        """The body that has an object's handles, which may be its lid."""
        return self.closures[name].moving if name in self.closures else name

    def opened(self, name: str) -> float:
        """The share of its way that a container's drawer or lid has gone."""
        closure = self.closures[name]
        return closure.share_of(self.pose(closure.fixed).inverse() @ self.pose(closure.moving))

    def set_opened(self, name: str, share: float, contents: Iterable[str]) -> None:
        """Not for the robot either."""
        closure = self.closures[name]
        way_m = closure.tray_at_m(share) - closure.tray_at_m(self.opened(name))
        self.physics.resetJointState(self.bodies[closure.moving], 0, share * closure.travel)
        for thing in contents:
            self.set_pose(thing, self.pose(thing).shifted(way_m))

    def half_size_m(self, name: str) -> Vector:
        """Of its outline as it lies, along the robot's axes."""
        shape, axes = self.shapes[name], self.axes(name)
        if shape.is_round and shape.kind == Kind.BLOCK:
            return np.abs(shape.parts[0].corners_m @ axes.T).max(axis=0)
        return np.abs(axes) @ shape.size_m / 2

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
        ahead, left, up = self.centre_m(name).tolist()
        axes = self.axes(name)
        shape = self.shapes[name]
        upright = int(np.abs(axes[2]).argmax())
        across, along = (axis for axis in range(3) if axis != upright)
        height = 0.0 if shape.is_flush else 2 * float(self.half_size_m(name)[2])
        centre = -left, ahead, 0.0 if shape.is_flush else up - TABLE_TOP_M
        yaw_rad = math.atan2(axes[0, along], -axes[1, along])
        size = shape.size_m[along], shape.size_m[across], height
        return Cuboid(centre, size, yaw_rad, is_round=shape.is_round and upright == 2)

    def is_still(self) -> bool:
        for name in self.movables:
            linear, angular = self.physics.getBaseVelocity(self.bodies[name])
            if max(map(abs, linear)) > _STILL_M_S or max(map(abs, angular)) > _STILL_RAD_S:
                return False
        return True

    def _mount(self, closure: Closure, shut: Pose) -> None:
        physics, bodies = self.physics, self.bodies
        self.shapes |= {closure.name: closure.shape, closure.fixture_name: closure.fixture}
        bodies[closure.fixed] = create_body(
            physics, self.shapes[closure.fixed], shut, is_fixed=True
        )
        bodies[closure.moving] = create_jointed_body(physics, closure, shut)
        for bearer in (TABLE, closure.fixed):  # The joint bears it.
            physics.setCollisionFilterPair(bodies[closure.moving], bodies[bearer], 0, -1, 0)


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
