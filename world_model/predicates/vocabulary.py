"""All built-in predicates: measure a snapshot by them, check it, and say a literal in English."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from world_model.errors import Cure, InputError
from world_model.logic import Atom, Literal, State
from world_model.ontology import spoken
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
from world_model.predicates.size import NARROWER
from world_model.predicates.states import state_word
from world_model.predicates.support import BRIDGING, CLEAR, IN_TOUCH, ON_TOP, RESTING, Overloaded
from world_model.scene import Place, Relation, Scene
from world_model.snapshot import Snapshot

_CORE: tuple[Predicate, ...] = (
    *(HAND_IDLE, HAND_OPEN, HAND_MOVE, ACTED_ON, GRASPABLE, IN_HAND),
    *(CLEAR, RESTING, ON_TOP, IN_TOUCH),
)
_CHANGING: tuple[Predicate, ...] = (*_CORE, PRESSING, BRIDGING, INSIDE, CONTAINED)

CORE_PREDICATES = {predicate.name: predicate for predicate in _CORE}
"""Those that every domain declares. The name of any other may also be a user's fact."""
MEASURED_PREDICATES = frozenset(predicate.name for predicate in _CHANGING)
PREDICATES: dict[str, Predicate] = {p.name: p for p in (*_CHANGING, NARROWER)}
SUPPORT_RELATIONS = frozenset({ON_TOP.name, IN_TOUCH.name, INSIDE.name})


def measure(snapshot: Snapshot) -> State:
    """The true atoms. Sizes are left out: they never change, and their pairs are many."""
    words = {word for entity in snapshot.scene.entities.values() for word in entity.words}
    return frozenset(
        Atom(predicate.name, arguments)
        for predicate in (*_CHANGING, *map(state_word, words))
        for arguments in predicate.true_of(snapshot)
    )


def violations(snapshot: Snapshot) -> Iterator[Violation]:
    """The invariants are the only knowledge of the world that is written in the code."""
    for predicate in PREDICATES.values():
        yield from predicate.violations(snapshot)


def check_possible(scene: Scene) -> None:
    """Raise `InputError` if no real objects could be placed as in `scene`."""
    for found in violations(Snapshot(scene)):
        if isinstance(found, Overloaded):
            kind = scene.kinds[found.culprits[0]]
            raise InputError(f"{found.reason}, but a {kind} carries one", Cure.NAME_A_SURFACE)
        raise InputError(found.reason)


def place_atoms(name: str, place: Place) -> list[Atom]:
    relation = INSIDE if place.relation == Relation.IN else ON_TOP
    return [relation(name, support) for support in place.supports]


def places_in(atoms: Iterable[Atom]) -> dict[str, Place]:
    """The converse of `place_atoms`."""
    found, places = defaultdict(list), {}
    for atom in sorted(a for a in atoms if a.predicate in (ON_TOP.name, INSIDE.name)):
        if atom.predicate == ON_TOP.name:
            found[atom.arguments[0]].append(atom.arguments[1])
        else:
            places[atom.arguments[0]] = Place(atom.arguments[1], Relation.IN)
    return places | {n: Place(first, Relation.ON, *more[:1]) for n, (first, *more) in found.items()}


def in_english(literal: Literal, *, as_robot: bool = False) -> str:
    """A word of one object is said as a state. Any other from outside is quoted as a fact."""
    atom = literal.atom
    predicate = PREDICATES.get(atom.predicate) or state_word(atom.predicate)
    if len(predicate.parameters) != len(atom.arguments):
        return f'"{as_typed(atom)}" {"holds" if literal.positive else "does not hold"}'
    sentence = predicate.english(literal.positive, as_robot=as_robot)
    return sentence.format(*map(spoken, atom.arguments))


def as_typed(fact: Atom) -> str:
    """As a user states it."""
    return " ".join((fact.predicate, *fact.arguments))
