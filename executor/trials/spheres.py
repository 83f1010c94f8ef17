"""Drop a sphere over a container, and see whether it stays in."""

import math

from scipy.spatial.transform import Rotation

from executor.simulation.physics import GRAVITY_M_S2
from executor.trials.bench import Bench
from executor.trials.experiments import WIDTH, Dropping, Setting
from world_model.placements import OFFSETS

_RADIUS_M, _MASS_KG, _RESTITUTION = 0.02, 0.05, 0.8
_WALL_M, _PANELS = 0.004, 15
"""PyBullet joins at most 16 shapes, and one is the bottom."""
_LONGEST_S = 3.0


class Spheres:
    def __init__(self, bench: Bench, experiment: Dropping) -> None:
        self._bench = bench
        self._experiment = experiment
        self._containers: dict[float, int] = {}
        shape = bench.physics.createCollisionShape(bench.physics.GEOM_SPHERE, radius=_RADIUS_M)
        self._sphere = bench.add(shape, _MASS_KG, lateralFriction=0.5, restitution=_RESTITUTION)

    def outcomes(self, setting: Setting) -> tuple[bool, ...]:
        bench, sphere, depth_m = self._bench, self._sphere, self._experiment.depth_cm / 100
        right_m, away_m, drop_m, width_m = (float(setting[c]) / 100 for c in (*OFFSETS, WIDTH))
        if width_m not in self._containers:
            self._containers[width_m] = self._container(width_m / 2, depth_m)
        bench.clear()
        bench.place(self._containers[width_m], (0, 0, 0))
        bench.place(sphere, (away_m, -right_m, depth_m + _RADIUS_M + drop_m))

        def is_inside() -> bool:
            x, y, z = bench.centre_m(sphere)
            return math.hypot(x, y) < width_m / 2 and z > 0

        def is_decided() -> bool:
            z = bench.centre_m(sphere)[2]
            linear, angular = bench.physics.getBaseVelocity(sphere)
            twice_energy = math.hypot(*linear) ** 2 + 0.4 * (_RADIUS_M * math.hypot(*angular)) ** 2
            highest_m = z + twice_energy / (2 * GRAVITY_M_S2)
            return z < 0 or (highest_m < depth_m + _RADIUS_M * 0.8 and is_inside())

        bench.run(_LONGEST_S, is_decided)
        return (is_inside(),)

    def _container(self, rim_m: float, depth_m: float) -> int:
        """A flat bottom, and a ring of panels that slope out to the rim."""
        physics, bottom_m = self._bench.physics, rim_m * self._experiment.bottom_share
        lean_rad = math.atan2(rim_m - bottom_m, depth_m)
        half_panel_m = (
            _WALL_M / 2,
            (rim_m + _WALL_M) * math.tan(math.pi / _PANELS),
            math.hypot(rim_m - bottom_m, depth_m) / 2,
        )
        turns = Rotation.from_euler("z", [[math.tau * n / _PANELS] for n in range(_PANELS)])
        lean = Rotation.from_euler("y", lean_rad)
        inner_face_m = ((rim_m + bottom_m) / 2, 0, depth_m / 2)
        centre_m = lean.apply((_WALL_M / 2, 0, 0)) + inner_face_m
        shape = physics.createCollisionShapeArray(
            [physics.GEOM_CYLINDER, *[physics.GEOM_BOX] * _PANELS],
            radii=[bottom_m + _WALL_M] * (_PANELS + 1),
            lengths=[0.02] * (_PANELS + 1),
            halfExtents=[half_panel_m] * (_PANELS + 1),
            collisionFramePositions=[(0, 0, -0.01), *turns.apply(centre_m).tolist()],
            collisionFrameOrientations=[(0, 0, 0, 1), *(turns * lean).as_quat().tolist()],
        )
        return self._bench.add(shape, 0, lateralFriction=0.5, restitution=_RESTITUTION)
