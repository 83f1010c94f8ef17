"""Step the simulation, and serve whoever is watching."""

from collections.abc import Callable

from executor.simulation.physics import TIME_STEP_S, Physics


class SimulationClock:
    def __init__(self, physics: Physics) -> None:
        self._physics = physics
        self._ticks = 0
        self._watchers: list[tuple[int, Callable[[], None]]] = []

    @property
    def time_s(self) -> float:
        return self._ticks * TIME_STEP_S

    def every(self, period_s: float, callback: Callable[[], None]) -> None:
        self._watchers.append((max(1, round(period_s / TIME_STEP_S)), callback))

    def wait(self, duration_s: float) -> None:
        for _ in range(round(duration_s / TIME_STEP_S)):
            self._physics.stepSimulation()
            self._ticks += 1
            for period, callback in self._watchers:
                if self._ticks % period == 0:
                    callback()
