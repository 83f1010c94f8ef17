"""What stands on what."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from world_model.english import listed
from world_model.logic import Literal, Operator, Parameter
from world_model.ontology import TABLE, Entity, Kind, spoken
from world_model.predicates.definition import Arguments, MeasuredPredicate, Violation
from world_model.scene import Relation
from world_model.snapshot import Snapshot

_BLOCK = Parameter("?block", Kind.BLOCK)
_LEAST_SHARE_BORNE = 0.8


class Overloaded(Violation):
    """More objects stand on one than it has room for."""


def _on_top(snapshot: Snapshot) -> Iterator[Arguments]:
    for name, place in snapshot.scene.places.items():
        if place.relation == Relation.ON:
            yield from ((name, support) for support in place.supports)


def _clear(snapshot: Snapshot) -> Iterator[Arguments]:
    """The blocks and containers that have nothing on top."""
    laden, kinds = {below for _, below in _on_top(snapshot)}, snapshot.scene.kinds
    return ((name,) for name in kinds if kinds[name] != Kind.SURFACE and name not in laden)


def _in_touch(snapshot: Snapshot) -> Iterator[Arguments]:
    for one, other in _on_top(snapshot):
        yield from ((one, other), (other, one))


def _what_stays_has_no_place(snapshot: Snapshot) -> Iterator[Violation]:
    scene = snapshot.scene
    for name, place in scene.places.items():
        if name == TABLE or scene.kinds[name] == Kind.SURFACE:
            yield Violation((name,), f"{spoken(name)} stays where it is, so it cannot be {place}")
        elif place.also_on is not None and TABLE in place.supports:
            yield Violation((name,), f"{name} cannot be both on the table and on an object")


def _loads(snapshot: Snapshot) -> dict[str, list[str]]:
    """The objects that are directly on each block and container."""
    loads = defaultdict(list)
    for above, below in sorted(_on_top(snapshot)):
        if snapshot.scene.kinds.get(below) in (Kind.BLOCK, Kind.CONTAINER):
            loads[below].append(above)
    return loads


def has_room_for_two(below: Entity, loads: Sequence[Entity]) -> bool:
    """Whether a block can carry two loads side by side, with their centres well over it."""
    widths_m = [min(load.size_m[:2]) for load in loads if load.size_m]
    if below.kind != Kind.BLOCK or len(loads) > 2:
        return False
    if below.size_m is None or not widths_m:
        return below.is_wide
    return max(below.size_m[:2]) >= _LEAST_SHARE_BORNE * (min(widths_m) + max(widths_m))


def _none_is_overloaded(snapshot: Snapshot) -> Iterator[Violation]:
    scene = snapshot.scene
    for below, (above, *others) in _loads(snapshot).items():
        loads = [scene.entities.get(name, Entity(name)) for name in (above, *others)]
        if others and not has_room_for_two(scene.entities[below], loads):
            told = (
                f"{listed([above, *others[:2]])} are {'all' if others[1:] else 'both'} on {below}"
            )
            yield Overloaded((below, above, *others), told)
        if below not in scene.places and scene.kinds[below] == Kind.BLOCK:
            yield Violation((below, above), f"{below} is in the air with {above} on it")


def support_cycles(snapshot: Snapshot) -> Iterator[Violation]:
    """Find a cycle of supports, by depth-first search from each object to the ground."""
    places, grounded = snapshot.scene.places, set[str]()
    for start in places:
        path = {start: None}
        while path:
            name = next(reversed(path))
            below = next(
                (s for s in places[name].supports if s in places and s not in grounded), ""
            )
            if not below:
                grounded.add(path.popitem()[0])
            elif below in path:
                circle = list(path)[list(path).index(below) :]
                told = " ".join(f"{one} {places[one].relation}" for one in circle)
                yield Violation(tuple(circle), f"{told} {below} goes round in a circle")
                return
            else:
                path[below] = None


CLEAR = MeasuredPredicate("clear", (_BLOCK,), _clear, "nothing is on {0}", "something is on {0}")
RESTING = MeasuredPredicate(
    "resting",
    (_BLOCK,),
    lambda snapshot: ((name,) for name in snapshot.scene.places),
    "{0} stands on something",
    "{0} is in the air",
)
ON_TOP = MeasuredPredicate(
    "on-top",
    (Parameter("?above", Kind.BLOCK), Parameter("?below", Kind.SUPPORT)),
    _on_top,
    "{0} is on {1}",
    "{0} is not on {1}",
    invariants=(_what_stays_has_no_place, _none_is_overloaded, support_cycles),
)
IN_TOUCH = MeasuredPredicate(
    "in-touch",
    (Parameter("?one", Kind.SUPPORT), Parameter("?other", Kind.SUPPORT)),
    _in_touch,
    "{0} touches {1}",
    "{0} does not touch {1}",
)
# Without it, an operator that lifts a block off one support would also lift a bridge off one end.
BRIDGING = MeasuredPredicate(
    "bridging",
    (_BLOCK,),
    lambda snapshot: ((name,) for name, place in snapshot.scene.places.items() if place.also_on),
    "{0} lies across two supports",
    "{0} does not lie across two supports",
)


def sparing_bridges(operator: Operator) -> Operator:
    """Add the precondition that an object which is lifted off one support is no bridge."""
    left = [atom.arguments[0] for atom in operator.deleted if atom.predicate == ON_TOP.name]
    guards = (Literal(BRIDGING(name), positive=False) for name in left if left.count(name) == 1)
    return operator.requiring(guards)


# Without it, lifting one of two things off a wide block would leave that block clear.
CARRIES_TWO = MeasuredPredicate(
    "carries-two",
    (_BLOCK,),
    lambda snapshot: ((name,) for name, loads in _loads(snapshot).items() if loads[1:]),
    "two things are on {0}",
    "at most one thing is on {0}",
)
WIDE = MeasuredPredicate(
    "has-room-for-two",
    (_BLOCK,),
    lambda snapshot: ((e.name,) for e in snapshot.scene.entities.values() if e.is_wide),
    "{0} has room for two things",
    "{0} has no room for two things",
)


def sparing_pairs(operator: Operator) -> Operator:
    """Add the precondition that a block which is left clear does not carry two objects."""
    cleared = (atom for atom in operator.added if atom.predicate == CLEAR.name)
    guards = (Literal(CARRIES_TWO(*atom.arguments), positive=False) for atom in cleared)
    return replace(operator, preconditions=tuple(dict.fromkeys([*operator.preconditions, *guards])))
