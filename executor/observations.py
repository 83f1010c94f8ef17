"""Read the atoms that a robot reports, and refuse what cannot be so."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import lru_cache

from executor.interfaces import RobotLostError
from world_model.errors import InputError
from world_model.logic import Atom, State
from world_model.names import object_name
from world_model.ontology import GRIPPER, TABLE, Entity, Kind
from world_model.predicates.containment import INSIDE
from world_model.predicates.hand import IN_HAND
from world_model.predicates.support import ON_TOP, support_cycles
from world_model.predicates.vocabulary import PREDICATES
from world_model.scene import Scene, places_in
from world_model.snapshot import Snapshot

FLOOR = "floor"
"""What is reported to be on this has fallen off the table, unless the scene has a floor."""
_ATOM = re.compile(r"\(?\s*([a-z][\w-]*(?:\s+[a-z][\w-]*)*)\s*\)?", re.ASCII)
_LONGEST_QUOTE = 80


@dataclass(frozen=True)
class SeenTable:
    scene: Scene
    facts: tuple[Atom, ...]
    """The user's own, as far as the robot measures them."""


def read_atoms(texts: Iterable[object], senses: Collection[str]) -> State:
    atoms = frozenset(_atom(text) if isinstance(text, str) else _refuse(text) for text in texts)
    for atom in sorted(atom for atom in atoms if atom.predicate not in senses):
        raise _nonsense(f"{atom}, but `{atom.predicate}` is not among its senses")
    return atoms


def check_observation(atoms: State, scene: Scene) -> None:
    known = {*scene.entities, TABLE, GRIPPER, FLOOR}
    for atom in sorted(atom for atom in atoms if not known.issuperset(atom.arguments)):
        stranger = next(name for name in atom.arguments if name not in known)
        raise _nonsense(f"{atom}, but the scene has no {stranger}")
    held = sorted(atom for atom in atoms if atom.predicate == IN_HAND.name)
    for atom in held:
        if atom.arguments[0] != GRIPPER or atom.arguments[1] not in scene.entities:
            raise _nonsense(f"{atom}, which is not of the form (in-hand {GRIPPER} OBJECT)")
    if len(held) > 1:
        raise _nonsense(f"{held[0]} and {held[1]}, but a gripper holds one thing")
    _check_places(atoms, scene)


def table_in(atoms: State, surfaces: Iterable[str] = ()) -> SeenTable:
    """What bears others and has no place of its own is a surface, unless it has contents."""
    for atom in (atom for atom in atoms if atom.predicate == IN_HAND.name):
        raise InputError(
            f"The robot reports {atom}. A run begins with an empty gripper, so set that down."
        )
    containers = {atom.arguments[1] for atom in atoms if atom.predicate == INSIDE.name}
    places = places_in(atoms)
    named = {name for item, place in places.items() for name in (item, *place.supports)}
    entities = {}
    for name in sorted(named.union(surfaces) - {TABLE}):
        kind = Kind.BLOCK if name in places else Kind.SURFACE
        words = sorted(a.predicate for a in atoms if a.arguments == (name,))
        try:
            entities[name] = Entity(
                object_name(name),
                Kind.CONTAINER if name in containers else kind,
                words=tuple(word for word in words if word not in PREDICATES),
            )
        except InputError as error:
            raise _nonsense(f"an object, and {error}") from error
    check_observation(atoms, scene := Scene.of(entities, places))
    if not places:
        raise _nonsense("no object on the table")
    facts = (a for a in atoms if a.predicate not in PREDICATES and len(a.arguments) != 1)
    return SeenTable(scene, tuple(sorted(facts)))


def _check_places(atoms: State, scene: Scene) -> None:
    supports = sorted(atom for atom in atoms if atom.predicate == ON_TOP.name)
    counts = Counter(atom.arguments[0] for atom in supports)
    places = places_in(atoms)
    for atom in supports:
        above, below = atom.arguments
        if above not in scene.entities or below == GRIPPER:
            raise _nonsense(f"{atom}, which cannot be")
        is_inside = any(INSIDE(above, name) in atoms for name in scene.of_kind(Kind.CONTAINER))
        if is_inside or counts[above] > (1 if below == TABLE else 2):
            raise _nonsense(f"{atom}, and also has {above} elsewhere")
    for cycle in support_cycles(Snapshot(Scene.of(scene.entities, places))):
        raise _nonsense(f"that {cycle.reason}")


@lru_cache(maxsize=4096)
def _atom(text: str) -> Atom:
    found = _ATOM.fullmatch(text.strip().lower())
    if not found:
        return _refuse(text)
    predicate, *arguments = found[1].split()
    atom = Atom(predicate, tuple(arguments))
    if predicate in PREDICATES and len(arguments) != len(PREDICATES[predicate].parameters):
        places = " ".join(parameter.variable for parameter in PREDICATES[predicate].parameters)
        raise _nonsense(f"{atom}, which is not of the form ({predicate} {places})")
    return atom


def _refuse(item: object) -> Atom:
    raise _nonsense(f'{repr(item)[:_LONGEST_QUOTE]}, which is no atom like "(on-top cup table)"')


def _nonsense(what: str) -> RobotLostError:
    return RobotLostError(f"The robot's observe() reported {what}.")
