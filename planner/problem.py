"""A scene, a goal and the user's facts, and the planning problem that they amount to."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import permutations

from planner.positions import with_converses
from world_model.goal import Choice, Goal
from world_model.logic import Atom, Domain, Literal, Problem, State
from world_model.ontology import GRIPPER, Kind
from world_model.physics.laws import Physics
from world_model.predicates.hand import AT_REST
from world_model.predicates.size import NARROWER, is_narrower
from world_model.predicates.support import BRIDGING
from world_model.predicates.vocabulary import measure
from world_model.scene import PLACING, Place, Scene, place_atoms
from world_model.snapshot import HandState, Snapshot
from world_model.transitions import Transition


@dataclass(frozen=True)
class Task:
    scene: Scene
    goal: tuple[Literal, ...]
    facts: tuple[Atom, ...] = ()
    """True atoms that the scene does not give."""
    supertypes: Mapping[str, str] = field(default_factory=dict)
    """Of the user's types in the scene."""
    physics: Physics = field(default_factory=Physics)
    assumed: frozenset[Atom] = frozenset()
    """States whose objects are only assumed to be able to have them, and assumed comparisons."""
    order: tuple[Transition, ...] = ()
    """Transitions in the order in which they, or their like, were shown."""
    is_a_repeat: bool = False
    """Whether the goal is the end of the demonstration that `order` is of."""
    choices: tuple[Choice, ...] = ()
    """They must be met besides `goal`."""
    chosen: tuple[tuple[Literal, ...], ...] = ()
    """The alternatives that a planner took, which `goal` now has."""

    @property
    def wanted(self) -> tuple[Literal, ...]:
        """The goal's literals, and those of all its alternatives."""
        return *self.goal, *(x for choice in self.choices for each in choice for x in each)

    @cached_property
    def positions(self) -> list[Atom]:
        """Those of the scene and of the goal."""
        return with_converses([*self.scene.positions, *(literal.atom for literal in self.wanted)])

    @cached_property
    def initial(self) -> State:
        return measure(Snapshot(self.scene, {GRIPPER: HandState()})).union(self.facts)

    @cached_property
    def goal_places(self) -> dict[str, Place]:
        return dict(Goal.of(self.goal).places)

    @property
    def goal_supports(self) -> dict[str, str]:
        return {name: place.support for name, place in self.goal_places.items()}

    def problem(self) -> Problem:
        """The task for a gripper that starts and ends at rest."""
        objects = {GRIPPER: Kind.HAND, **self.scene.types}
        return Problem(objects, self.initial, (*self.goal, *map(Literal, AT_REST)))

    def with_facts(self, facts: Iterable[Atom]) -> "Task":
        return replace(self, facts=tuple(dict.fromkeys([*self.facts, *facts])))

    def with_sizes(self, domain: Domain) -> "Task":
        """The task with each known comparison of sizes as a fact, if the domain uses those."""
        if NARROWER.name not in domain.predicates:
            return self
        pairs = permutations((e for e in self.scene.entities.values() if e.size_m), 2)
        known = (NARROWER(one.name, other.name) for one, other in pairs if is_narrower(one, other))
        return self.with_facts(known)


def goal_parts(task: Task) -> list[tuple[Literal, ...]]:
    """Each object's place, and each other literal. Those that hold at the start come first."""
    parts = defaultdict(list)
    for literal in task.goal:
        atom = literal.atom
        is_place = atom.predicate == BRIDGING.name or (
            literal.positive and atom.predicate in PLACING
        )
        parts[atom.arguments[0], None if is_place else atom].append(literal)
    return sorted(map(tuple, parts.values()), key=lambda p: not p[0].holds_in(task.initial))


def goal_of(places: Mapping[str, Place]) -> tuple[Literal, ...]:
    return tuple(
        Literal(atom) for name, place in places.items() for atom in place_atoms(name, place)
    )
