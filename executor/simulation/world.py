"""The table, surfaces and blocks in the simulator."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial.transform import Rotation

from executor.layout import (
    BLOCK_MASS_KG,
    BLOCK_SIZE_M,
    SPOT_PITCH_M,
    SURFACE_THICKNESS_M,
    TABLE_NEAR_EDGE_M,
    TABLE_TOP_M,
    Layout,
    Spot,
)
from executor.physics import Physics
from executor.poses import Pose, Vector
from world_model.colours import Rgb, paints
from world_model.ontology import TABLE

_TABLE_SIZE_M = (0.72, 1.3, 0.03)


class Tabletop:
    def __init__(self, physics: Physics, layout: Layout) -> None:
        self._physics = physics
        self.layout = layout
        self._half_sizes_m: dict[int, Vector] = {}
        self.bodies = {TABLE: self._add_table()}
        for surface, spots in layout.spots.items():
            if surface != TABLE:
                self.bodies[surface] = self._add_surface(spots)
        self.blocks = tuple(layout.block_centres_m)
        for block, colour in zip(self.blocks, paints(self.blocks), strict=True):
            centre = layout.block_centres_m[block]
            self.bodies[block] = self._add_box((BLOCK_SIZE_M,) * 3, centre, colour, BLOCK_MASS_KG)

    def centre_m(self, name: str) -> Vector:
        return np.array(self._physics.getBasePositionAndOrientation(self.bodies[name])[0])

    def pose(self, name: str) -> Pose:
        position_m, quaternion = self._physics.getBasePositionAndOrientation(self.bodies[name])
        return Pose(np.array(position_m), Rotation.from_quat(quaternion))

    def set_pose(self, block: str, pose: Pose) -> None:
        """Not for the robot, which has only friction."""
        self._physics.resetBasePositionAndOrientation(
            self.bodies[block], pose.position_m, pose.rotation.as_quat()
        )

    def beyond_m(self, support: str, point_m: Vector) -> float:
        """How far a point is outside the outline of `support`, seen from above; negative inside."""
        pose = self.pose(support)
        across_m = pose.rotation.inv().apply((point_m - pose.position_m) * (1, 1, 0))
        upright = np.abs(pose.rotation.as_matrix()[2]).argmax()
        excess_m = np.abs(across_m) - self._half_sizes_m[self.bodies[support]]
        return float(np.delete(excess_m, upright).max())

    def is_still(self) -> bool:
        for block in self.blocks:
            linear, angular = self._physics.getBaseVelocity(self.bodies[block])
            if max(map(abs, linear)) > 0.003 or max(map(abs, angular)) > 0.05:
                return False
        return True

    def _add_table(self) -> int:
        depth, width, thickness = _TABLE_SIZE_M
        x = TABLE_NEAR_EDGE_M + depth / 2
        self._add_box((8, 8, 0.02), (0, 0, -0.01), (0.8, 0.82, 0.85))
        leg_height = TABLE_TOP_M - thickness
        for along, across in ((1, 1), (1, -1), (-1, 1), (-1, -1)):
            centre = (x + along * (depth / 2 - 0.04), across * (width / 2 - 0.04), leg_height / 2)
            self._add_box((0.04, 0.04, leg_height), centre, (0.4, 0.4, 0.42))
        return self._add_box(_TABLE_SIZE_M, (x, 0, TABLE_TOP_M - thickness / 2), (0.86, 0.78, 0.66))

    def _add_surface(self, spots: Sequence[Spot]) -> int:
        depth, width = np.ptp(spots, axis=0) + SPOT_PITCH_M * 0.85
        x, y = np.mean(spots, axis=0)
        centre = (x, y, TABLE_TOP_M + SURFACE_THICKNESS_M / 2)
        return self._add_box((depth, width, SURFACE_THICKNESS_M), centre, (0.35, 0.4, 0.45))

    def _add_box(
        self, size_m: Sequence[float], centre_m: Sequence[float], colour: Rgb, mass_kg: float = 0.0
    ) -> int:
        physics = self._physics
        half = [side / 2 for side in size_m]
        body: int = physics.createMultiBody(
            mass_kg,
            physics.createCollisionShape(physics.GEOM_BOX, halfExtents=half),
            physics.createVisualShape(physics.GEOM_BOX, halfExtents=half, rgbaColor=(*colour, 1)),
            centre_m,
        )
        physics.changeDynamics(body, -1, lateralFriction=1.0, frictionAnchor=True)
        self._half_sizes_m[body] = np.array(half)
        return body
