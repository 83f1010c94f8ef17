"""Drop cubes one after another on one that stands on a table, and see how far the tower gets."""

from executor.simulation.dimensions import BLOCK_MASS_KG, BLOCK_SIZE_M
from executor.trials.bench import Bench
from executor.trials.experiments import Setting, Stacking
from world_model.placements import OFFSETS, at_level

_LONGEST_S = 2.0
_FALLEN_M, _LEANING_M = 0.02, 0.003


class Cubes:
    def __init__(self, bench: Bench, experiment: Stacking) -> None:
        self._bench = bench
        physics, dynamics = bench.physics, {"lateralFriction": 1.0}
        dynamics["restitution"] = experiment.restitution
        table, cube = (
            physics.createCollisionShape(physics.GEOM_BOX, halfExtents=half_size_m)
            for half_size_m in ((0.5, 0.5, BLOCK_SIZE_M / 2), (BLOCK_SIZE_M / 2,) * 3)
        )
        self._table = bench.add(table, 0, **dynamics)
        self._cubes = [
            bench.add(cube, BLOCK_MASS_KG, **dynamics) for _ in range(experiment.cubes + 1)
        ]

    def outcomes(self, setting: Setting) -> tuple[bool, ...]:
        """Whether the tower stands after each cube."""
        bench, cubes = self._bench, self._cubes
        bench.clear()
        bench.place(self._table, (0, 0, -BLOCK_SIZE_M))
        bench.place(cubes[0], (0, 0, 0))
        level = 1
        while level < len(cubes) and self._bears(level, setting):
            level += 1
        return tuple(n < level for n in range(1, len(cubes)))

    def _bears(self, level: int, setting: Setting) -> bool:
        bench, cubes = self._bench, self._cubes
        right_m, away_m, drop_m = (float(setting[at_level(c, level)]) / 100 for c in OFFSETS)
        x, y, z = bench.centre_m(cubes[level - 1])
        bench.place(cubes[level], (x + away_m, y - right_m, z + BLOCK_SIZE_M + drop_m))

        def sunk_m() -> float:
            return level * BLOCK_SIZE_M - bench.centre_m(cubes[level])[2]

        def is_decided() -> bool:
            # At the top of a bounce a cube is still too.
            sunk = sunk_m()
            return sunk > _FALLEN_M or (sunk > -0.0005 and bench.is_still(cubes[level]))

        bench.run(_LONGEST_S, is_decided)
        return abs(sunk_m()) < _LEANING_M
