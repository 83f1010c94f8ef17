"""Plan files, as planners write them and VAL reads them."""

import re
from collections.abc import Iterable
from pathlib import Path

from world_model.pddl.findings import LineError
from world_model.pddl.sexpr import plain_text

_STEP = re.compile(
    r"(?:(?:step\s+)?[\d.]+\s*:)?\s*(?:\(([^()]+)\)|([a-z][^()\[\]:]*))\s*(?:\[[\d.\s]*\])?"
)


def plan_text(steps: Iterable[object]) -> str:
    return "".join(f"{step}\n" for step in steps)


def read_plan(path: Path) -> list[list[str]]:
    """A step on each line. Numbers or times before it, and a duration after it, are passed over."""
    calls = []
    for number, line in enumerate(plain_text(path).splitlines(), start=1):
        if found := _STEP.fullmatch(line.strip()):
            calls.append((found[1] or found[2]).replace(",", " ").split() or [""])
        elif line.strip():
            cause = f"{line.strip()[:60]!r} is no step. Write one a line, like (stack red blue)."
            raise LineError(number, cause).within(path)
    return calls
