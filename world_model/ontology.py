"""The one vocabulary: the words learned from video are those that the robot is judged by."""

from dataclasses import dataclass
from enum import StrEnum

from world_model.logic import OBJECT, Atom, Literal

TABLE = "table"
GRIPPER = "gripper"


class Activity(StrEnum):
    """Diehl's five activities, in the order in which a hand goes through them."""

    IDLE_MOTION = "idle-motion"
    REACH = "reach"
    TAKE = "take"
    PUT = "put"
    STACK = "stack"


MOVE_CYCLE = (Activity.REACH, Activity.TAKE, Activity.PUT, Activity.STACK, Activity.IDLE_MOTION)
"""One move, from its reach to its release."""


class Kind(StrEnum):
    """The PDDL types. The table is a plain support, so no surface variable can stand for it."""

    HAND = "hand"
    SUPPORT = "support"
    BLOCK = "block"
    SURFACE = "surface"


SUPERTYPES: dict[str, str] = {
    Kind.HAND: OBJECT,
    Kind.SUPPORT: OBJECT,
    Kind.BLOCK: Kind.SUPPORT,
    Kind.SURFACE: Kind.SUPPORT,
}


@dataclass(frozen=True)
class Predicate:
    """A predicate's signature, and its English with `{0}` and `{1}` for the arguments."""

    name: str
    parameters: tuple[tuple[str, Kind], ...]
    when_true: str
    when_false: str
    robot_says: tuple[str, str] | None = None
    """The same two in the first person, where the first argument is the robot's own gripper."""

    def __call__(self, *arguments: str) -> Atom:
        return Atom(self.name, arguments)


_HAND = ("?hand", Kind.HAND)
_BLOCK = ("?block", Kind.BLOCK)

HAND_IDLE = Predicate(
    "hand-idle", (_HAND,), "{0} is at rest", "{0} is busy", ("I am at rest", "I am busy")
)
HAND_OPEN = Predicate(
    "hand-open",
    (_HAND,),
    "{0} is open",
    "{0} is closed",
    ("my gripper is open", "my gripper is closed"),
)
HAND_MOVE = Predicate(
    "hand-move",
    (_HAND,),
    "{0} has been travelling",
    "{0} is still",
    ("my gripper has been travelling", "my gripper is still"),
)
ACTED_ON = Predicate(
    "acted-on",
    (_HAND, ("?target", Kind.SUPPORT)),
    "{0} has gone to {1}",
    "{0} has not gone to {1}",
    ("I have gone to {1}", "I have not gone to {1}"),
)
GRASPABLE = Predicate(
    "graspable",
    (_HAND, _BLOCK),
    "{0} is open around {1}",
    "{0} is not open around {1}",
    ("I have reached {1}", "I have not reached {1}"),
)
IN_HAND = Predicate(
    "in-hand",
    (_HAND, _BLOCK),
    "{0} holds {1}",
    "{0} does not hold {1}",
    ("I am holding {1}", "I am not holding {1}"),
)
CLEAR = Predicate("clear", (_BLOCK,), "nothing is on {0}", "something is on {0}")
RESTING = Predicate("resting", (_BLOCK,), "{0} stands on something", "{0} is in the air")
ON_TOP = Predicate(
    "on-top",
    (("?above", Kind.BLOCK), ("?below", Kind.SUPPORT)),
    "{0} is on {1}",
    "{0} is not on {1}",
)
IN_TOUCH = Predicate(
    "in-touch",
    (("?one", Kind.SUPPORT), ("?other", Kind.SUPPORT)),
    "{0} touches {1}",
    "{0} does not touch {1}",
)

PREDICATES = {
    predicate.name: predicate
    for predicate in (
        HAND_IDLE,
        HAND_OPEN,
        HAND_MOVE,
        ACTED_ON,
        GRASPABLE,
        IN_HAND,
        CLEAR,
        RESTING,
        ON_TOP,
        IN_TOUCH,
    )
}
SUPPORT_RELATIONS = frozenset({ON_TOP.name, IN_TOUCH.name})


def in_english(literal: Literal, *, as_robot: bool = False) -> str:
    """Say a literal in words; one from outside the vocabulary stays PDDL."""
    predicate = PREDICATES.get(literal.atom.predicate)
    if predicate is None:
        return str(literal)
    sentence = predicate.when_true if literal.positive else predicate.when_false
    if as_robot and predicate.robot_says:
        sentence = predicate.robot_says[not literal.positive]
    return sentence.format(*(spoken(name) for name in literal.atom.arguments))


def spoken(name: str) -> str:
    """An object's name as it stands in a sentence."""
    return f"the {name}" if name in (TABLE, GRIPPER) else name


def activity_of(operator_name: str) -> Activity | None:
    """The activity that an operator's name begins with, which is the skill that performs it."""
    return next((activity for activity in Activity if operator_name.startswith(activity)), None)
