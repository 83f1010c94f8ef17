"""Watch a run: as frames from a camera across the table, or live in PyBullet's viewer."""

import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from executor.physics import Physics
from world_model.run_log import Incident

_LOOK_AT_M = (0.42, 0.0, 0.89)
_DISTANCE_M = 1.85
_YAW_DEGREES = 68
_PITCH_DEGREES = -20


@dataclass(frozen=True)
class Camera:
    """Receives each frame as RGB, with a caption for the step under way."""

    on_frame: Callable[[NDArray[np.uint8], str], None]
    fps: int = 12
    width: int = 640
    height: int = 480
    on_incident: Callable[[NDArray[np.uint8], Incident], None] | None = None
    """Receives the scene as it is when a failure is found."""


def render(physics: Physics, camera: Camera) -> NDArray[np.uint8]:
    image = physics.getCameraImage(
        camera.width,
        camera.height,
        physics.computeViewMatrixFromYawPitchRoll(
            _LOOK_AT_M, _DISTANCE_M, _YAW_DEGREES, _PITCH_DEGREES, 0, 2
        ),
        physics.computeProjectionMatrixFOV(40, camera.width / camera.height, 0.1, 10),
        lightDirection=(2, -1, 3),
        renderer=physics.ER_TINY_RENDERER,
        flags=physics.ER_NO_SEGMENTATION_MASK,
    )[2]
    # A PyBullet built without NumPy returns a flat tuple.
    return np.asarray(image, dtype=np.uint8).reshape(camera.height, camera.width, 4)[..., :3].copy()


class Viewer:
    """Frames the scene in the viewer's window, and holds the simulation to real time."""

    def __init__(self, physics: Physics) -> None:
        physics.configureDebugVisualizer(physics.COV_ENABLE_GUI, 0)
        physics.resetDebugVisualizerCamera(1.0, _YAW_DEGREES, _PITCH_DEGREES, _LOOK_AT_M)
        self._started_s = time.monotonic()

    def wait_for(self, simulated_s: float) -> None:
        time.sleep(max(0.0, self._started_s + simulated_s - time.monotonic()))
