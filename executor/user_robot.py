"""Call a user's robot safely: its exceptions and its silences become failures of the run."""

import importlib
import math
import runpy
import sys
import threading
import time
import traceback
from collections.abc import Callable, Collection, Iterable, Mapping
from concurrent.futures import Future, wait
from contextlib import suppress
from inspect import iscoroutinefunction
from itertools import islice
from pathlib import Path
from queue import SimpleQueue
from typing import Any, TypeVar
from weakref import finalize

from executor.interfaces import HinderedError, Robot, RobotLostError, RobotWrapper, StepError
from executor.observations import SeenTable, read_atoms, table_in
from executor.poses import POSES, first_scene
from world_model.errors import InputError
from world_model.ontology import Entity
from world_model.scene import PLACING
from world_model.skill_call import SkillCall

DEFAULT_TIMEOUT_S = 60.0
MAX_ATOMS = 100_000

T = TypeVar("T")
_Job = tuple[Callable[[], Any], Future[Any]]


class WallClock:
    def __init__(self) -> None:
        self._started_s = time.monotonic()

    @property
    def time_s(self) -> float:
        return time.monotonic() - self._started_s

    def every(self, period_s: float, callback: Callable[[], None]) -> None:
        """A user's robot is never asked two things at once, so it is observed between steps."""


class GuardedRobot(RobotWrapper):
    """All calls go through one thread, which can be left behind if it hangs."""

    def __init__(self, robot: Robot, timeout_s: float = DEFAULT_TIMEOUT_S) -> None:
        super().__init__(robot)
        if not timeout_s > 0:
            raise InputError(f"The time limit of a step is {timeout_s:g} s. Give more than 0.")
        self._senses, self._timeout_s = _senses_of(robot), timeout_s
        if POSES in self._senses and not hasattr(robot, POSES):
            raise InputError("The robot's `senses` has `poses`, so it needs a method `poses()`.")
        self._loss: RobotLostError | None = None
        self._jobs: SimpleQueue[_Job | None] = SimpleQueue()
        threading.Thread(target=_work, args=(self._jobs,), daemon=True).start()
        finalize(self, self._jobs.put, None)

    @property
    def senses(self) -> Collection[str]:
        return self._senses

    def look(self, named: Callable[[str], Entity]) -> SeenTable | None:
        """None if it cannot say what is on the table. A run with it then reports any error."""
        if self._senses.isdisjoint((*PLACING, POSES)):
            return None
        try:
            atoms = read_atoms(self.observe(), self._senses)
            if POSES not in self._senses:
                return table_in(atoms)
            scene = first_scene(self.poses(), named)
            return table_in(atoms | scene.atoms, scene.surfaces)
        except (RobotLostError, StepError) as error:
            self._loss = RobotLostError(str(error))
            return None

    def positions_m(self) -> dict[str, tuple[float, float]]:
        """Ahead and to the left, if it gives poses. A run with it reports any error."""
        with suppress(RobotLostError, StepError):
            poses = self.poses() if POSES in self._senses else {}
            return {name: (ahead, left) for name, (ahead, left, _) in poses.items()}
        return {}

    def observe(self) -> Iterable[str]:
        def listed() -> list[str]:
            atoms = self.inner.observe()
            if isinstance(atoms, str) or not isinstance(atoms, Iterable):
                raise RobotLostError(
                    f"The robot's observe() returned {repr(atoms)[:80]}. It should give a list "
                    'of atoms, such as ["(on-top cup table)"].'
                )
            if len(found := list(islice(atoms, MAX_ATOMS + 1))) > MAX_ATOMS:
                raise RobotLostError(f"The robot's observe() gave over {MAX_ATOMS:,} atoms.")
            return found

        try:
            return self._call("observe", listed)
        except (StepError, HinderedError) as error:
            raise RobotLostError(str(error)) from error

    def perform(self, step: SkillCall) -> None:
        self._call("perform", lambda: self.inner.perform(step))

    def withdraw(self) -> None:
        self._call("withdraw", super().withdraw)

    def poses(self) -> Mapping[str, tuple[float, float, float]]:
        given = super().poses

        def checked() -> dict[str, tuple[float, float, float]]:
            found = {
                str(n).lower(): (float(x), float(y), float(z)) for n, (x, y, z) in given().items()
            }
            # A tracker gives NaN for what it has lost sight of.
            return {name: m for name, m in found.items() if all(map(math.isfinite, m))}

        return self._call("poses", checked)

    def _call(self, method: str, call: Callable[[], T]) -> T:
        if self._loss:
            raise self._loss
        try:
            return self._in_time(method, call)
        except (RobotLostError, HinderedError):
            raise
        except (Exception, SystemExit) as error:
            raise StepError(f"The robot's {method}() raised {described(error)}.") from error

    def _in_time(self, method: str, call: Callable[[], T]) -> T:
        if math.isinf(self._timeout_s):
            return call()
        future: Future[T] = Future()
        self._jobs.put((call, future))
        if not wait([future], min(self._timeout_s, threading.TIMEOUT_MAX)).done:
            self._loss = RobotLostError(
                f"The robot's {method}() did not return within {self._timeout_s:g} s. "
                "It may still be moving."
            )
            raise self._loss
        return future.result()


def load_robot(reference: str) -> Any:
    """An instance of `MODULE:CLASS` or `FILE.py:CLASS`. The working folder is searched too."""
    source, _, name = reference.rpartition(":")
    if reference.endswith(".py"):
        raise InputError(f"Name the robot's class too, as in {reference[:200]}:CLASS.")
    if not (source and name.isidentifier()):
        raise InputError(
            f"There is no robot called {reference[:80]!r}. Give tiago, panda, or your own class "
            "as FILE.py:CLASS or MODULE:CLASS."
        )
    is_file = source.endswith(".py")
    folder = str(Path(source).resolve().parent if is_file else Path.cwd())
    if folder not in sys.path:
        sys.path.append(folder)
    try:
        members = runpy.run_path(source) if is_file else vars(importlib.import_module(source))
        if name in members:
            return members[name]()
    except (Exception, SystemExit) as error:
        raise InputError(f"Cannot start the robot {reference}: {described(error)}.") from error
    raise InputError(f"Cannot start the robot {reference}: {source} has no {name}.")


def _senses_of(robot: object) -> frozenset[str]:
    lacking = [name for name in ("senses", "observe", "perform") if not hasattr(robot, name)]
    if lacking or isinstance(robot, type):
        fault = f"has no `{lacking[0]}`" if lacking else "is a class, not an instance"
        raise InputError(
            f"The robot {fault}. It needs `senses`, `observe()` and `perform(step)`, as in "
            "examples/own_robot.py."
        )
    if any(iscoroutinefunction(getattr(robot, name)) for name in ("observe", "perform")):
        raise InputError(
            "The robot's methods are `async`, and must return when they are done. Write plain "
            "ones that call `asyncio.run`."
        )
    senses = getattr(robot, "senses")  # noqa: B009 (its type is unknown)
    with suppress(TypeError, AttributeError):
        words = senses.replace(",", " ").split() if isinstance(senses, str) else senses
        return frozenset(word.strip().lower() for word in words)
    raise InputError('A robot\'s `senses` are names of predicates, such as ("on-top", "in-hand").')


def _work(jobs: SimpleQueue[_Job | None]) -> None:
    while job := jobs.get():
        call, future = job
        try:
            future.set_result(call())
        except BaseException as error:
            future.set_exception(error)
        del job, call, future  # They would keep the robot, and so this thread, alive.


def described(error: BaseException) -> str:
    """With the place where it arose, since no traceback is shown."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [f for f in frames if f.filename != __file__ and Path(f.filename).is_file()]
    where = f" ({Path(own[-1].filename).name}, line {own[-1].lineno})" if own else ""
    message = " ".join(str(error).split())[:300].rstrip(".")
    return f"{type(error).__name__}{': ' if message else ''}{message}{where}"
