"""How a stage, which prints nothing, tells its caller how far it has come."""

from collections.abc import Callable

Progress = Callable[[str, float], None]
"""Called with the name of the task under way and the fraction of it that is done."""


def no_progress(task: str, fraction: float) -> None:
    """The progress report of a caller who wants none."""
