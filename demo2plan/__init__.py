"""Learn a PDDL domain from a video of block stacking, plan with it, and watch a robot build."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from demo2plan.observer import Observer
    from explainer.policy.answers import PolicyAnswer
    from world_model.errors import Demo2PlanError

__all__ = ["Demo2PlanError", "Observer", "PolicyAnswer"]

_HOMES = {
    "Demo2PlanError": "world_model.errors",
    "Observer": "demo2plan.observer",
    "PolicyAnswer": "explainer.policy.answers",
}


def __getattr__(name: str) -> object:
    """Imported on first use, so that a command does not wait for libraries that it never needs."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
