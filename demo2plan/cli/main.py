"""Start a command, and turn whatever goes wrong into a message and an exit status."""

import io
import json
import os
import signal
import sys
from importlib import import_module
from typing import Annotated, NoReturn

from typer import Exit, Option, Typer

from world_model.errors import Demo2PlanError, NothingDemonstratedError

_DEBUG = "DEMO2PLAN_DEBUG"
_MODULES = {
    "quickstart": "quickstart",
    **dict.fromkeys(("record", "add"), "showing"),
    **dict.fromkeys(("demos", "correct", "remove", "tree"), "mending"),
    "domain": "domain",
    **dict.fromkeys(("plan", "run"), "using"),
    "solve": "solve",
    "learn-traces": "traces",
    "causal": "causal",
    "ask": "ask",
    **dict.fromkeys(("studio", "report"), "viewing"),
}


def _app(first_word: str) -> Typer:
    """With only the command that is asked for, if one is: importing all takes half a second."""
    app = Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
    app.callback()(_options)
    for name in [first_word] if first_word in _MODULES else _MODULES:
        module = import_module(f"demo2plan.cli.{_MODULES[name]}")
        command = getattr(module, name.replace("-", "_"))
        if isinstance(command, Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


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
    """Show how you stack blocks; get a PDDL domain, plans, and a robot that carries them out."""


def main() -> None:
    first_word = "".join(sys.argv[1:2])
    if os.environ.get(_DEBUG):
        _app(first_word)(prog_name="demo2plan")
    _silence_native_libraries()
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), _leave_tidily)
    try:
        _app(first_word)(prog_name="demo2plan")
    except NothingDemonstratedError as error:
        _fail(str(error), 1)
    except Demo2PlanError as error:
        _fail(str(error), 2)
    except OSError as error:
        _fail(f"Cannot use {error.filename or 'a file'}: {error.strerror or error}.", 2)
    except Exception as error:
        _fail(f"demo2plan has a fault: {error!r}. Set {_DEBUG}=1 for details to report.", 2)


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
