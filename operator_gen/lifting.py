"""Lift one observation to an operator over typed variables, by rules that name no action."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import chain, groupby, islice, permutations, product

from world_model.demonstration import Observation
from world_model.logic import Atom, Literal, Parameter, State
from world_model.names import numbered
from world_model.ontology import TABLE, Kind
from world_model.predicates.containment import CONTAINED
from world_model.predicates.hand import (
    GRASPABLE,
    HAND_IDLE,
    HAND_MOVE,
    HAND_OPEN,
    HAND_PREDICATES,
    IN_HAND,
    PRESSING,
)
from world_model.predicates.size import NARROWER
from world_model.predicates.support import CARRIES_TWO, CLEAR, RESTING, WIDE
from world_model.predicates.vocabulary import POSITIONS, PREDICATES, SUPPORT_RELATIONS, measure
from world_model.scene import PLACING, Place, Relation
from world_model.snapshot import Snapshot

_UNARY = (HAND_IDLE, HAND_OPEN, HAND_MOVE, CLEAR, RESTING)
_HANDLING = (IN_HAND.name, GRASPABLE.name, PRESSING.name)
_MOST_ORDERS_TRIED = 120


@dataclass(frozen=True, order=True)
class Positioning:
    """The position that an object is given, among neighbours that the step leaves alone."""

    predicate: str
    kinds: tuple[Kind, ...]
    types: tuple[str, ...]
    """These two are of the neighbours."""
    ground: str
    """The type of what they all stand on, or the table."""


@dataclass(frozen=True, order=True)
class Instance:
    """One observation, lifted."""

    activity: str
    parameters: tuple[Parameter, ...]
    """With the objects' kinds."""
    effects: tuple[Literal, ...]
    types: tuple[str, ...]
    """The parameters' own types, which may be the user's."""
    held: tuple[Literal, ...]
    """What held before. An atom that is not mentioned was false."""
    facts: tuple[Atom, ...]
    sizes: tuple[Literal, ...]
    """For an object that is put on a block, each comparison of the two that is known."""
    contents: tuple[str, ...]
    """For one that is put in or on a container or surface, the types that this already held."""
    positionings: tuple[Positioning, ...] = ()

    @property
    def placings(self) -> list[Atom]:
        return _placings(effect.atom for effect in self.effects if effect.positive)


def lift(
    seen: Observation, facts: Iterable[Atom], words: Mapping[str, Set[str]]
) -> Instance | None:
    """None if nothing changed. `words` has the state words that each object can have."""
    before, after = (
        frozenset(atom for atom in measure(snapshot) if atom.predicate not in POSITIONS)
        for snapshot in (seen.before, seen.after)
    )
    changed, entities = before ^ after, seen.before.scene.entities
    if not changed:
        return None
    (hand,) = seen.before.hands
    relevant = {atom for atom in before | after if hand in atom.arguments} | changed
    names = {name for atom in relevant for name in atom.arguments} - {hand, TABLE}
    altered = {atom.arguments[0] for atom in changed if atom.predicate not in PREDICATES}
    names |= {*_places_that_matter(altered, seen), seen.target or TABLE} - {TABLE}
    involved = {*names, hand, TABLE}

    # A support that stays as it is does not matter, since a block can be stacked on at any height.
    # But it is all that ties an object whose state changes to the one that is handled.
    held = {
        Literal(atom)
        for atom in before
        if involved.issuperset(atom.arguments)
        and (
            atom.predicate not in SUPPORT_RELATIONS
            or atom in changed
            or (TABLE not in atom.arguments and altered.intersection(atom.arguments))
        )
    }
    kinds = {hand: Kind.HAND} | {name: entities[name].kind for name in names}
    held |= {Literal(atom, atom in before) for atom in _unary_atoms(kinds, words)}
    for atom in (atom for atom in after - before if atom.predicate == CARRIES_TWO.name):
        held |= {Literal(atom, False), Literal(WIDE(*atom.arguments))}
    if all(atom.predicate in HAND_PREDICATES for atom in changed):
        # A state that matters is required by the step that the hand is on its way to or from.
        held = {literal for literal in held if literal.atom.predicate in PREDICATES}
    # The table is always at hand, so a fact about it matters only to a step that deals with it.
    dealt_with = {*names, *(name for atom in changed for name in atom.arguments)}
    own_facts = [fact for fact in facts if dealt_with.issuperset(fact.arguments)]
    sizes, contents = _about_the_target(seen.before, _placings(after - before))

    def lifted(variables: dict[str, str]) -> Instance:
        return Instance(
            seen.segment.activity,
            tuple(Parameter(variable, kinds[name]) for name, variable in variables.items()),
            tuple(sorted(Literal(atom.substitute(variables), atom in after) for atom in changed)),
            tuple(entities[n].pddl_type if n in names else Kind.HAND for n in variables),
            tuple(sorted(literal.substitute(variables) for literal in held)),
            tuple(sorted(fact.substitute(variables) for fact in own_facts)),
            tuple(sorted(literal.substitute(variables) for literal in sizes)),
            contents,
            tuple(_positionings(seen)),
        )

    # The least of all is the same whatever the objects are called.
    return min(map(lifted, _namings(hand, names, relevant, after, kinds, seen.target)))


def _positionings(seen: Observation) -> Iterator[Positioning]:
    scene = seen.after.scene
    for atom in (atom for atom in scene.positions if atom not in seen.before.scene.atoms):
        thing, *neighbours = (scene.entities[name] for name in atom.arguments)
        ground = scene.entities.get(scene.places[thing.name].support)
        kinds, types = tuple(e.kind for e in neighbours), tuple(e.pddl_type for e in neighbours)
        yield Positioning(atom.predicate, kinds, types, ground.pddl_type if ground else TABLE)


def _places_that_matter(altered: Set[str], seen: Observation) -> Iterator[str]:
    """What an object is in as its state changes, or what it had been put on for that."""
    for name, place in seen.before.scene.places.items():
        if name in altered and (name in seen.moved or place.relation == Relation.IN):
            yield from place.supports


def _unary_atoms(kinds: Mapping[str, Kind], words: Mapping[str, Set[str]]) -> Iterator[Atom]:
    for name, kind in kinds.items():
        like = Kind.BLOCK if kind == Kind.CONTAINER else kind
        yield from (p(name) for p in _UNARY if p.parameters[0].type == like)
        if kind in (Kind.BLOCK, Kind.CONTAINER):
            yield CONTAINED(name)
        yield from (Atom(word, (name,)) for word in words.get(name, ()))


def _placings(atoms: Iterable[Atom]) -> list[Atom]:
    return [atom for atom in atoms if atom.predicate in PLACING]


def _about_the_target(
    snapshot: Snapshot, placings: Sequence[Atom]
) -> tuple[list[Literal], tuple[str, ...]]:
    """Its size beside the object's, or its contents. Whether a thing fits is left to physics."""
    scene = snapshot.scene
    if len(placings) != 1 or TABLE in placings[0].arguments:
        return [], ()
    thing, target = placings[0].arguments
    if scene.kinds[target] == Kind.BLOCK:
        values = ((p, NARROWER.holds(snapshot, *p)) for p in permutations((thing, target)))
        return [Literal(NARROWER(*pair), value) for pair, value in values if value is not None], ()
    within = Place(target, Relation.IN if scene.kinds[target] == Kind.CONTAINER else Relation.ON)
    types = {scene.entities[name].type for name, place in scene.places.items() if place == within}
    return [], tuple(sorted(filter(None, types)))


def _namings(
    hand: str,
    names: Set[str],
    relevant: Set[Atom],
    after: State,
    kinds: Mapping[str, Kind],
    target: str | None,
) -> Iterator[dict[str, str]]:
    """Variables in the order of the parts that the objects play. Like parts can go either way."""
    handled = {atom.arguments[1] for atom in relevant if atom.predicate in _HANDLING}
    placed = {n for atom in relevant if atom.predicate in PREDICATES for n in atom.arguments}

    def part(name: str) -> tuple[bool, bool, bool, list[tuple[str, int, bool]], str]:
        roles = (
            (a.predicate, a.arguments.index(name), a in after)
            for a in relevant
            if name in a.arguments
        )
        return name not in handled, name != target, name not in placed, sorted(roles), kinds[name]

    def stem(name: str) -> str:
        if target and name in (*handled, target):
            return "?target" if name == target else "?tool"
        if name in handled and len(names & placed) > 1:
            return "?top"
        if name in handled or kinds[name] != Kind.BLOCK:
            return f"?{kinds[name]}"
        return "?below" if name in placed else "?other"

    alike = [list(group) for _, group in groupby(sorted(sorted(names), key=part), key=part)]
    variables = numbered(map(stem, chain(*alike)))
    orders = (islice(permutations(group), _MOST_ORDERS_TRIED) for group in alike)
    for order in islice(product(*orders), _MOST_ORDERS_TRIED):
        yield {hand: "?hand"} | dict(zip(chain(*order), variables, strict=True))
