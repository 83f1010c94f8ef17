"""Step the simulation, and serve whoever is watching."""

from collections.abc import Callable

from executor.physics import TIME_STEP_S, Physics
from executor.viewing import Camera, Viewer, render
from world_model.run_log import Incident

_TICKS_PER_GLANCE = 24


class Clock:
    def __init__(self, physics: Physics, camera: Camera | None, viewer: Viewer | None) -> None:
        self._physics = physics
        self._camera = camera
        self._viewer = viewer
        self._ticks = self._frames = 0
        self.caption = ""
        self.glance: Callable[[], None] = lambda: None
        """Called 10 times in a simulated second."""

    @property
    def time_s(self) -> float:
        return self._ticks * TIME_STEP_S

    def tick(self) -> None:
        self._physics.stepSimulation()
        self._ticks += 1
        if self._ticks % _TICKS_PER_GLANCE == 0:
            self.glance()
        if self._camera and self.time_s * self._camera.fps >= self._frames:
            self._camera.on_frame(render(self._physics, self._camera), self.caption)
            self._frames += 1
        if self._viewer:
            self._viewer.wait_for(self.time_s)

    def mark(self, incident: Incident) -> None:
        if self._camera and self._camera.on_incident:
            self._camera.on_incident(render(self._physics, self._camera), incident)
