"""What a position is: a relation between things that stand side by side on one support.

It is learned, planned, drawn and built from this definition alone. It ends when any of its
objects is moved.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from world_model.logic import Atom, Parameter
from world_model.ontology import TABLE, Entity, Kind
from world_model.poses import Cuboid, Footprint
from world_model.predicates.definition import Arguments, Violation
from world_model.scene import Place, Relation, Scene, whereabouts
from world_model.snapshot import Snapshot

Offset = tuple[float, float]
"""To the right, and away."""


@dataclass(frozen=True)
class Position:
    name: str
    """Its English, with hyphens."""
    phrases: tuple[str, ...]
    """Other ways to say it in a goal."""
    neighbours: int
    find: Callable[[Sequence[Cuboid], float], Iterable[tuple[int, ...]]]
    """Given the boxes on one support and a block's width, yields the indices of each true group."""
    arrange: Callable[[Sequence[Footprint], float], Sequence[Offset]]
    """Given the footprints of an object and its neighbours, and a gap, returns their centres."""
    converse: tuple[str, tuple[int, ...]]
    """The predicate that says the same, and the order of the arguments in it."""
    rephrasings: tuple[tuple[tuple[str, tuple[int, ...]], ...], ...] = ()
    """Sets of other positions, given like the converse, each of which implies it."""

    def __call__(self, *arguments: str) -> Atom:
        return Atom(self.name, arguments)

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        variables = ("?thing", "?neighbour", "?other")[: 1 + self.neighbours]
        return tuple(Parameter(variable, Kind.SUPPORT) for variable in variables)

    def conversely(self, arguments: Arguments) -> Atom:
        word, order = self.converse
        return Atom(word, tuple(arguments[index] for index in order))

    def measured(self, scene: Scene, block_width: float) -> Iterator[Atom]:
        """The atoms of this position that the scene's poses show."""
        groups = defaultdict(list)
        for name in scene.poses:
            groups[ground_of(name, scene)].append(name)
        for names in (names for ground, names in groups.items() if ground):
            for numbers in self.find([scene.poses[name] for name in names], block_width):
                yield self(*(names[number] for number in numbers))

    def holds(self, snapshot: Snapshot, *arguments: str) -> bool | None:
        return arguments in self.true_of(snapshot)

    def true_of(self, snapshot: Snapshot) -> Iterable[Arguments]:
        word, order = self.converse
        atoms = snapshot.scene.positions
        mirrored = (tuple(a.arguments[i] for i in order) for a in atoms if a.predicate == word)
        return dict.fromkeys([*(a.arguments for a in atoms if a.predicate == self.name), *mirrored])

    def violations(self, snapshot: Snapshot) -> Iterator[Violation]:
        scene, holders = snapshot.scene, dict[Arguments, str]()
        for names in self.true_of(snapshot):
            thing, where = names[0], whereabouts(self(*names))
            grounds = {ground_of(name, scene) for name in names}
            if TABLE in names or len(set(names)) < len(names):
                yield Violation(names, f"{thing} cannot be {where}")
            elif (holder := holders.setdefault(names[1:], thing)) != thing:
                yield Violation(
                    (holder, *names), f"{holder} and {thing} cannot both be directly {where}"
                )
            elif self.conversely(names).arguments[::-1] == names and self.holds(
                snapshot, *names[::-1]
            ):
                yield Violation(names, f"{thing} is on two sides of {names[1]}")
            elif None in grounds or len(grounds) > 1:
                yield Violation(names, f"{thing} is {where}, but they do not stand on one support")

    def english(self, positive: bool, *, as_robot: bool = False) -> str:
        where = whereabouts(self(*(f"{{{n}}}" for n in range(1 + self.neighbours))))
        return f"{{0}} is {'' if positive else 'not '}{where}"


def ground_of(name: str, scene: Scene) -> str | None:
    """The one thing that it stands on, if there is one."""
    place = Place() if scene.kinds.get(name) == Kind.SURFACE else scene.places.get(name)
    is_standing = place and place.relation == Relation.ON and place.also_on is None
    return place.support if place and is_standing else None


def places_shared(
    places: Mapping[str, Place], positions: Sequence[Atom], entities: Mapping[str, Entity]
) -> dict[str, Place]:
    """The places, with each unplaced object of a position added on its neighbour's support."""
    found = dict(places)
    for atom in [*positions] * len(positions):  # As often as a row is long.
        if shared := next((found[name] for name in atom.arguments if name in found), None):
            movable = (n for n in atom.arguments if n in entities)
            found = {n: shared for n in movable if entities[n].kind != Kind.SURFACE} | found
    return found
