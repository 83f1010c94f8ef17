"""Learn a PDDL domain from a demonstration on a table, plan with it, and watch a robot build."""

from importlib import import_module
from typing import TYPE_CHECKING

from demo2plan.installation import explaining_imports

if TYPE_CHECKING:
    from demo2plan.observer import Observer
    from demo2plan.project import Project
    from demo2plan.results.demos import ActivityTree, Demo, Domain, Removal, Types
    from demo2plan.results.experience import Experience
    from demo2plan.results.exports import CompactDomain, Evaluation, Export
    from demo2plan.results.machine import Checkup
    from demo2plan.results.plans import Plan
    from demo2plan.results.runs import Run
    from demo2plan.results.scenes import PhotoScene
    from demo2plan.results.tools import CausalModel, Solution, TracedDomain, Trials
    from demo2plan.results.validation import Validation
    from executor.interfaces import Robot, Skill
    from executor.simulation.simulator import Simulator
    from explainer.causal.contrasts import Case
    from explainer.policy.policy_answer import PolicyAnswer
    from world_model.errors import Demo2PlanError, Demo2PlanWarning
    from world_model.skill_call import SkillCall

__all__ = [
    "ActivityTree",
    "Case",
    "CausalModel",
    "Checkup",
    "CompactDomain",
    "Demo",
    "Demo2PlanError",
    "Demo2PlanWarning",
    "Domain",
    "Evaluation",
    "Experience",
    "Export",
    "Observer",
    "PhotoScene",
    "Plan",
    "PolicyAnswer",
    "Project",
    "Removal",
    "Robot",
    "Run",
    "Simulator",
    "Skill",
    "SkillCall",
    "Solution",
    "TracedDomain",
    "Trials",
    "Types",
    "Validation",
]

_HOMES = {
    **dict.fromkeys(
        ("ActivityTree", "Demo", "Domain", "Removal", "Types"), "demo2plan.results.demos"
    ),
    **dict.fromkeys(("CompactDomain", "Evaluation", "Export"), "demo2plan.results.exports"),
    "Experience": "demo2plan.results.experience",
    "Validation": "demo2plan.results.validation",
    "Plan": "demo2plan.results.plans",
    "Run": "demo2plan.results.runs",
    **dict.fromkeys(
        ("CausalModel", "Solution", "TracedDomain", "Trials"), "demo2plan.results.tools"
    ),
    **dict.fromkeys(("Demo2PlanError", "Demo2PlanWarning"), "world_model.errors"),
    **dict.fromkeys(("Robot", "Skill"), "executor.interfaces"),
    "Simulator": "executor.simulation.simulator",
    "SkillCall": "world_model.skill_call",
    "Case": "explainer.causal.contrasts",
    "Checkup": "demo2plan.results.machine",
    "PhotoScene": "demo2plan.results.scenes",
    "Observer": "demo2plan.observer",
    "PolicyAnswer": "explainer.policy.policy_answer",
    "Project": "demo2plan.project",
}


def __getattr__(name: str) -> object:
    """Imported on first use, so that a command does not wait for libraries that it never needs."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    with explaining_imports():
        return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
