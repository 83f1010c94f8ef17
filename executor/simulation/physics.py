"""Connect to PyBullet, which is optional off Linux and ends the process if it finds no screen."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from world_model.errors import Remedy, SetupError

try:
    import pybullet
except ImportError as missing:
    raise SetupError(
        "The simulated robot needs PyBullet. In demo2plan's folder, `python3 install.py` makes an "
        "environment that has it. With conda, use `conda install -c conda-forge pybullet`."
    ) from missing

PhysicsError: type[Exception] = pybullet.error
GRAVITY_M_S2 = 9.81
TIME_STEP_S = 1 / 240


class Physics:
    """PyBullet's functions and constants, bound to one simulation."""

    def __init__(self, client_id: int) -> None:
        self._client_id = client_id

    def __getattr__(self, name: str) -> Any:
        member = getattr(pybullet, name)
        if callable(member):
            member = partial(member, physicsClientId=self._client_id)
        setattr(self, name, member)
        return member


@contextmanager
def connect(gui: bool = False) -> Iterator[Physics]:
    if gui:
        _check_screen()
    physics = Physics(pybullet.connect(pybullet.GUI if gui else pybullet.DIRECT))
    try:
        yield physics
    except pybullet.error as error:
        if gui and not physics.isConnected():
            raise SetupError("The viewer was closed before the run was over.") from error
        raise
    finally:
        if physics.isConnected():
            physics.disconnect()


def _check_screen() -> None:
    trial = "import pybullet; pybullet.connect(pybullet.GUI); pybullet.disconnect()"
    if subprocess.run([sys.executable, "-c", trial], capture_output=True).returncode:
        raise SetupError(
            "The viewer cannot open: it needs a screen with OpenGL. Film the run instead.",
            Remedy.FILM_THE_RUN,
        )
