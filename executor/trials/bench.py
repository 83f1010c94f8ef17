"""A simulation that serves one trial after another, each as if it were the first."""

from collections.abc import Callable, Sequence

from executor.simulation.physics import GRAVITY_M_S2, TIME_STEP_S, Physics

Point = Sequence[float]

_STEPS_PER_LOOK = 8
_STILL_M_S, _STILL_RAD_S = 0.002, 0.02
_UPRIGHT = (0, 0, 0, 1)


class Bench:
    def __init__(self, physics: Physics, *, is_fixed_stepping: bool = False) -> None:
        """Fixed stepping never stops early. It is there to check the quick way against."""
        self.physics = physics
        self._is_fixed_stepping = is_fixed_stepping
        self._steps_per_call = 1 if is_fixed_stepping else _STEPS_PER_LOOK
        self._in_play: list[int] = []
        physics.setGravity(0, 0, -GRAVITY_M_S2)
        physics.setPhysicsEngineParameter(
            fixedTimeStep=TIME_STEP_S * self._steps_per_call,
            numSubSteps=self._steps_per_call,
            numSolverIterations=50,
            deterministicOverlappingPairs=True,
        )

    def add(self, shape: int, mass_kg: float, **dynamics: float) -> int:
        """A body that waits out of play."""
        body: int = self.physics.createMultiBody(mass_kg, shape, useMaximalCoordinates=True)
        self.physics.changeDynamics(body, -1, **dynamics)
        self._put_away(body)
        return body

    def place(self, body: int, centre_m: Point) -> None:
        self._move(body, centre_m)
        self._in_play.append(body)

    def clear(self) -> None:
        for body in self._in_play:
            self._put_away(body)
        self._in_play.clear()
        # Contacts that are remembered from the last trial would change the next.
        self.physics.performCollisionDetection()

    def centre_m(self, body: int) -> Point:
        return self.physics.getBasePositionAndOrientation(body)[0]

    def is_still(self, body: int) -> bool:
        linear, angular = self.physics.getBaseVelocity(body)
        return bool(max(map(abs, linear)) < _STILL_M_S and max(map(abs, angular)) < _STILL_RAD_S)

    def run(self, longest_s: float, is_decided: Callable[[], bool]) -> None:
        for _ in range(round(longest_s / TIME_STEP_S / self._steps_per_call)):
            self.physics.stepSimulation()
            if not self._is_fixed_stepping and is_decided():
                return

    def _put_away(self, body: int) -> None:
        self._move(body, (10.0 * (body + 1), 0, 0))

    def _move(self, body: int, centre_m: Point) -> None:
        self.physics.resetBasePositionAndOrientation(body, centre_m, _UPRIGHT)
        self.physics.resetBaseVelocity(body, (0, 0, 0), (0, 0, 0))
