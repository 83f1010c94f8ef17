"""All built-in predicates: measure a snapshot by them, check it, and say a literal in English."""

from collections.abc import Iterable, Iterator

from world_model.errors import InputError, Remedy
from world_model.logic import Atom, Literal, State
from world_model.ontology import Kind, spoken
from world_model.predicates.between import BETWEEN
from world_model.predicates.containment import CONTAINED, INSIDE
from world_model.predicates.definition import Predicate, Violation
from world_model.predicates.hand import (
    ACTED_ON,
    GRASPABLE,
    HAND_IDLE,
    HAND_MOVE,
    HAND_OPEN,
    IN_HAND,
    PRESSING,
)
from world_model.predicates.sides import SIDES
from world_model.predicates.size import NARROWER
from world_model.predicates.states import state_word
from world_model.predicates.support import (
    BRIDGING,
    CARRIES_TWO,
    CLEAR,
    IN_TOUCH,
    ON_TOP,
    RESTING,
    WIDE,
    Overloaded,
)
from world_model.scene import Scene
from world_model.snapshot import Snapshot

_CORE: tuple[Predicate, ...] = (
    *(HAND_IDLE, HAND_OPEN, HAND_MOVE, ACTED_ON, GRASPABLE, IN_HAND),
    *(CLEAR, RESTING, ON_TOP, IN_TOUCH),
)
POSITIONS = {position.name: position for position in (*SIDES, BETWEEN)}
_CHANGING: tuple[Predicate, ...] = (
    *(*_CORE, PRESSING, BRIDGING, CARRIES_TWO, INSIDE, CONTAINED),
    *POSITIONS.values(),
)

CORE_PREDICATES = {predicate.name: predicate for predicate in _CORE}
"""Those that every domain declares. The name of any other may also be a user's fact."""
MEASURED_PREDICATES = frozenset(predicate.name for predicate in _CHANGING)
PREDICATES: dict[str, Predicate] = {p.name: p for p in (*_CHANGING, NARROWER, WIDE)}
SUPPORT_RELATIONS = frozenset({ON_TOP.name, IN_TOUCH.name, INSIDE.name})


def measure(snapshot: Snapshot) -> State:
    """The true atoms. Sizes are left out: they never change, and their pairs are many."""
    words = {word for entity in snapshot.scene.entities.values() for word in entity.words}
    return frozenset(
        Atom(predicate.name, arguments)
        for predicate in (*_CHANGING, *map(state_word, words))
        for arguments in predicate.true_of(snapshot)
    )


def positions_in(scene: Scene, block_width: float) -> list[Atom]:
    """All positions that the scene's poses show."""
    return [atom for each in POSITIONS.values() for atom in each.measured(scene, block_width)]


def position_given(effects: Iterable[Literal], thing: str) -> Atom | None:
    given = (e.atom for e in effects if e.positive and e.atom.predicate in POSITIONS)
    return next((atom for atom in given if atom.arguments[0] == thing), None)


def converse_of(position: Atom) -> Atom:
    return POSITIONS[position.predicate].conversely(position.arguments)


def violations(snapshot: Snapshot) -> Iterator[Violation]:
    """The invariants are the only knowledge of the world that is written in the code."""
    for predicate in PREDICATES.values():
        yield from predicate.violations(snapshot)


def check_possible(scene: Scene) -> None:
    """Raise `InputError` if no real objects could be placed as in `scene`."""
    for found in violations(Snapshot(scene)):
        if isinstance(found, Overloaded):
            kind = scene.kinds[found.culprits[0]]
            unless = ", or two if it is wide enough" * (kind == Kind.BLOCK)
            raise InputError(
                f"{found.reason}, but a {kind} carries one{unless}", Remedy.NAME_A_SURFACE
            )
        raise InputError(found.reason)


def in_english(literal: Literal, *, as_robot: bool = False) -> str:
    """A literal as a sentence. An unknown predicate is a state if unary, and else a quoted fact."""
    atom = literal.atom
    predicate = PREDICATES.get(atom.predicate) or state_word(atom.predicate)
    if len(predicate.parameters) != len(atom.arguments):
        return f'"{as_typed(atom)}" {"holds" if literal.positive else "does not hold"}'
    sentence = predicate.english(literal.positive, as_robot=as_robot)
    return sentence.format(*map(spoken, atom.arguments))


def as_typed(fact: Atom) -> str:
    """A fact in the words that a user would type, such as "lighter a b"."""
    return " ".join((fact.predicate, *fact.arguments))
