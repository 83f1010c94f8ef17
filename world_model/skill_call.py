"""What a step asks of the robot. Its name gives the activity, and its own literals the objects."""

from collections.abc import Iterable
from dataclasses import dataclass

from world_model.english import listed
from world_model.errors import InputError
from world_model.logic import Literal, Step
from world_model.ontology import GRIPPER, TABLE, Activity, spoken
from world_model.predicates.hand import ACTED_ON, GRASPABLE, IN_HAND
from world_model.predicates.support import ON_TOP

_WORDS = {
    Activity.REACH: "reach for {0}",
    Activity.TAKE: "take {0}",
    Activity.PUT: "put {0}",
    Activity.STACK: "stack {0} on {1}",
    Activity.IDLE_MOTION: "let go of {0}",
}
ROBOT_SKILLS = tuple(_WORDS)


@dataclass(frozen=True)
class Intent:
    activity: Activity
    block: str
    """Empty if an edited operator only opens or closes the gripper, and names no block."""
    support: str = ""
    """What a stack step puts the block on."""

    def __str__(self) -> str:
        return _WORDS[self.activity].format(self.block or "whatever is there", spoken(self.support))


def intent_of(step: Step) -> Intent:
    """Raises `InputError` if an edit to the domain has hidden the step's meaning."""
    activity = next((known for known in ROBOT_SKILLS if step.name.startswith(known)), None)
    match activity:
        case None:
            raise InputError(
                f"The robot has no skill for {step}. It performs the operators whose names "
                f"begin with {listed(ROBOT_SKILLS, 'or')}."
            )
        case Activity.STACK:
            if placed := _arguments(step.effects, ON_TOP.name):
                return Intent(activity, *placed)
            raise _unclear(step, ON_TOP.name)
        case Activity.REACH:
            if target := _arguments(step.effects, GRASPABLE.name, ACTED_ON.name):
                return Intent(activity, target[1])
            raise _unclear(step, GRASPABLE.name)
    # The gripper knows what it holds, so these skills need no name.
    held = _arguments((*step.preconditions, *step.effects), IN_HAND.name)
    named = (name for name in (*held, *step.arguments) if name not in (GRIPPER, TABLE))
    return Intent(activity, next(named, ""))


def _arguments(literals: Iterable[Literal], *predicates: str) -> tuple[str, ...]:
    found = (x.atom.arguments for x in literals if x.positive and x.atom.predicate in predicates)
    return next((arguments for arguments in found if len(arguments) == 2), ())


def _unclear(step: Step, predicate: str) -> InputError:
    return InputError(
        f"The robot cannot tell which block {step} is about: in domain.pddl, "
        f"{step.name} needs a `{predicate}` effect."
    )
