"""Predicates of a hand, which is a person's in a demonstration and the gripper in a run."""

from collections.abc import Callable, Iterable, Iterator

from world_model.logic import Parameter
from world_model.ontology import GRIPPER, Kind
from world_model.predicates.definition import Arguments, MeasuredPredicate, Violation
from world_model.snapshot import HandState, Snapshot

_HAND = Parameter("?hand", Kind.HAND)
_BLOCK = Parameter("?block", Kind.BLOCK)
_Measure = Callable[[Snapshot], Iterable[Arguments]]


def _hands_that(test: Callable[[HandState], bool]) -> _Measure:
    return lambda snapshot: ((name,) for name, hand in snapshot.hands.items() if test(hand))


def _hands_with(objects: Callable[[HandState], Iterable[str | None]]) -> _Measure:
    return lambda snapshot: (
        (name, item) for name, hand in snapshot.hands.items() for item in objects(hand) if item
    )


def _is_idle(hand: HandState) -> bool:
    return hand.is_open and hand.is_still and not hand.around and hand.presses is None


def _is_under_way(hand: HandState) -> bool:
    return hand.has_travelled and not _is_idle(hand)


def _targets(snapshot: Snapshot) -> Iterator[Arguments]:
    """An empty hand's target is what it has reached. A full hand's is the support of its load."""
    for name, hand in snapshot.hands.items():
        if _is_under_way(hand):
            place = snapshot.scene.places.get(hand.holds or "")
            targets = place.supports if place else (*hand.around, hand.presses)
            yield from ((name, target) for target in targets if target)


def _held_blocks_are_clear(snapshot: Snapshot) -> Iterator[Violation]:
    scene = snapshot.scene
    held = {
        h.holds for h in snapshot.hands.values() if scene.kinds.get(h.holds or "") == Kind.BLOCK
    }
    for above, place in scene.places.items():
        for below in filter(held.__contains__, place.supports):
            yield Violation((below, above), f"{below} is held with {above} on it")


HAND_IDLE = MeasuredPredicate(
    "hand-idle",
    (_HAND,),
    _hands_that(_is_idle),
    "{0} is at rest",
    "{0} is busy",
    ("I am at rest", "I am busy"),
)
HAND_OPEN = MeasuredPredicate(
    "hand-open",
    (_HAND,),
    _hands_that(lambda hand: hand.is_open),
    "{0} is open",
    "{0} is closed",
    ("my gripper is open", "my gripper is closed"),
)
HAND_MOVE = MeasuredPredicate(
    "hand-move",
    (_HAND,),
    _hands_that(_is_under_way),
    "{0} has been travelling",
    "{0} is still",
    ("my gripper has been travelling", "my gripper is still"),
)
ACTED_ON = MeasuredPredicate(
    "acted-on",
    (_HAND, Parameter("?target", Kind.SUPPORT)),
    _targets,
    "{0} has gone to {1}",
    "{0} has not gone to {1}",
    ("I have gone to {1}", "I have not gone to {1}"),
)
GRASPABLE = MeasuredPredicate(
    "graspable",
    (_HAND, _BLOCK),
    _hands_with(lambda hand: hand.around),
    "{0} is open around {1}",
    "{0} is not open around {1}",
    ("I have reached {1}", "I have not reached {1}"),
)
IN_HAND = MeasuredPredicate(
    "in-hand",
    (_HAND, _BLOCK),
    _hands_with(lambda hand: [hand.holds]),
    "{0} holds {1}",
    "{0} does not hold {1}",
    ("I am holding {1}", "I am not holding {1}"),
    invariants=(_held_blocks_are_clear,),
)
PRESSING = MeasuredPredicate(
    "pressing",
    (_HAND, Parameter("?thing", Kind.SUPPORT)),
    _hands_with(lambda hand: [hand.presses]),
    "{0} presses on {1}",
    "{0} does not press on {1}",
    ("I am pressing on {1}", "I am not pressing on {1}"),
)

HAND_PREDICATES = frozenset(
    p.name for p in (HAND_IDLE, HAND_OPEN, HAND_MOVE, ACTED_ON, GRASPABLE, IN_HAND, PRESSING)
)
AT_REST = (HAND_IDLE(GRIPPER), HAND_OPEN(GRIPPER))
"""How the gripper is when a plan begins and ends."""
