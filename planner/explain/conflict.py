"""Find the fewest parts of a goal that already have no plan."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeVar

from planner.engines.process import OutOfTimeError, PlannerError

T = TypeVar("T")


def minimal_conflict(parts: Sequence[T], has_no_plan: Callable[[list[T]], bool]) -> list[T]:
    """Drop ever smaller runs of parts, the last first, for as long as the rest have no plan.

    The parts that are left always have none, even if time runs out before they are the fewest.
    """
    kept, length = list(parts), len(parts)
    with suppress(OutOfTimeError, PlannerError):
        while length > 1:
            end, length = len(kept), (length + 1) // 2
            while end > 0:
                start = max(end - length, 0)
                if (rest := kept[:start] + kept[end:]) and has_no_plan(rest):
                    kept = rest
                end = start
    return kept
