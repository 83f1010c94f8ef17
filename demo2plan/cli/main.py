"""Start a command, and turn whatever goes wrong into a message and an exit status."""

import atexit
import gc
import io
import json
import os
import signal
import sys
import warnings
from importlib import import_module
from typing import Annotated, NoReturn

from typer import Exit, Option, Typer

from demo2plan.cli.remedies import with_remedy
from demo2plan.cli.repeats import RefusingRepeats
from demo2plan.files import describe_os_error
from demo2plan.installation import explaining_imports
from world_model.errors import (
    Demo2PlanError,
    Demo2PlanWarning,
    InputError,
    NothingDemonstratedError,
)

_DEBUG = "DEMO2PLAN_DEBUG"
_COMMANDS = {
    "quickstart": (
        "quickstart",
        "Learn from a sample video, plan a new tower, and have the robot build it.",
    ),
    "doctor": (
        "doctor",
        "Check what is installed and which cameras answer, with remedies.",
    ),
    "record": ("add", "Record a demonstration with a camera, and learn from it."),
    "add": ("add", "Learn from videos or track logs of a task on a table."),
    "demos": ("demos", "List the demonstrations, or show one."),
    "correct": ("demos", "Mend a wrong, invented or missed move, and relearn."),
    "remove": ("demos", "Take a demonstration out, and relearn without it."),
    "tree": ("demos", "Print the decision tree that labels each frame with an activity."),
    "types": ("domain", "Declare which of your types are kinds of another, and list them."),
    "domain": ("domain", "List the learned rules, and what the robot can do."),
    "scene": ("scene", "Read a photo of a table into a scene file, and draw what was seen."),
    "plan": ("plan", "Plan how to reach a goal with the moves that were shown."),
    "run": ("plan", "Plan, and have a robot carry it out, tell what fails, and recover."),
    "practise": ("experience", "Have a simulated robot learn its weaknesses in random tasks."),
    "experience": ("experience", "Show what a robot has learned from its runs, or forget it."),
    "film": ("plan", "Draw an earlier run of a simulated robot as a video."),
    "export": (
        "export",
        "Write the domain and a plan for pyperplan, PlanSys2 or BehaviorTree.CPP.",
    ),
    "validate": ("validate", "Check a plan of your own, and compare its cost with the best."),
    "evaluate": ("export", "Tell which goals each demonstration solves alone, and all together."),
    "studio": ("studio", "Record, inspect, plan and run in a web page on this machine."),
    "report": ("studio", "Write one HTML file to send, of all that the studio shows."),
    "ask": ("ask", "Ask when an action is taken, why it was not, or what is done when."),
    "causal": ("causal", "Learn why trials fail, and what would have worked."),
    "solve": ("solve", "Solve any classical PDDL problem."),
    "learn-traces": ("traces", "Learn a typed STRIPS domain from traces, which may be noisy."),
}
"""Each command's module in this package, and its summary."""


def _app(first_word: str) -> Typer:
    """Only the command that is asked for is imported. To list them all, none need be."""
    app = Typer(
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    app.callback()(_options)
    for name, (module, summary) in _COMMANDS.items():
        command = _listed_only
        if name == first_word:
            command = getattr(import_module(f"demo2plan.cli.{module}"), name.replace("-", "_"))
        if isinstance(command, Typer):
            app.add_typer(command, name=name, help=summary)
        else:
            app.command(name, cls=RefusingRepeats, help=summary, short_help=summary)(command)
    return app


def _listed_only() -> None:
    raise InputError("Give the command first, as in `demo2plan plan --help`.")


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"demo2plan {version('demo2plan')}")
        raise Exit


def _options(
    _version: Annotated[
        bool, Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Show a task on a table; get a PDDL domain, plans, and a robot that carries them out."""


def main() -> None:
    first_word = "".join(sys.argv[1:2])
    # Long inputs make millions of small lasting objects, which the collector would keep rescanning,
    # and so do imports. Its last sweep, on the way out, is a tenth of a quick command's time.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    # Looking for them reads the metadata of every installed package.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    if os.environ.get(_DEBUG):
        _app(first_word)(prog_name="demo2plan")
    _silence_native_libraries()
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), _leave_tidily)
    warnings.showwarning = _show_warning
    try:
        with explaining_imports():
            _app(first_word)(prog_name="demo2plan")
    except Demo2PlanError as error:
        _fail(with_remedy(error), 1 if isinstance(error, NothingDemonstratedError) else 2)
    except OSError as error:
        _fail(describe_os_error(error), 2)
    except Exception as error:
        _fail(f"demo2plan has a fault: {error!r}. Set {_DEBUG}=1 for details to report.", 2)


def _show_warning(message: object, category: type[Warning], *_: object, **__: object) -> None:
    """Show our own warnings only. Those of libraries are meant for programmers."""
    if issubclass(category, Demo2PlanWarning):
        print(f"Warning: {message}", file=sys.stderr)


def _leave_tidily(number: int, _frame: object) -> NoReturn:
    """By default these signals skip the clean-up of child processes and their folders."""
    sys.exit(128 + number)


def _fail(message: str, status: int) -> NoReturn:
    print(message, file=sys.stderr)
    if "--json" in sys.argv:
        print(json.dumps({"error": message}))
    sys.exit(status)


def _silence_native_libraries() -> None:
    """MediaPipe, PyBullet and FFmpeg write straight to the descriptors, and cannot be told not to.

    So Python's streams move to copies of the descriptors, and the originals lead nowhere.
    """
    with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
        for name in ("stdout", "stderr"):
            stream = getattr(sys, name)
            copy = os.fdopen(os.dup(stream.fileno()), "wb")
            text = io.TextIOWrapper(copy, stream.encoding, "replace", line_buffering=True)
            os.dup2(nowhere.fileno(), stream.fileno())
            setattr(sys, name, text)
