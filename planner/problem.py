"""A scene, a goal and the user's facts, and the planning problem that they amount to."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import permutations

from planner.positions import with_converses, with_positions_ending
from world_model.goal import Choice, Goal
from world_model.logic import OBJECT, Atom, Domain, Literal, Parameter, Problem, State
from world_model.ontology import BUILT_IN_TYPES, GRIPPER, SUPERTYPES, Kind, kind_in
from world_model.physics.laws import Physics
from world_model.predicates.containment import CONTAINED, INSIDE, sparing_contents
from world_model.predicates.hand import AT_REST
from world_model.predicates.size import NARROWER, is_narrower
from world_model.predicates.states import state_word
from world_model.predicates.support import BRIDGING, CARRIES_TWO, sparing_bridges, sparing_pairs
from world_model.predicates.vocabulary import PREDICATES, measure
from world_model.scene import PLACING, Place, Relation, Scene, place_atoms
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
        """All that the goal asks for, or may."""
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
        """With each known comparison of sizes among its facts, if the domain has use for them."""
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


def kinds_of_own_types(domain: Domain) -> dict[str, Kind]:
    """For each type that is not built in."""
    own = (name for name in domain.supertypes if name not in BUILT_IN_TYPES)
    return {name: kind for name in own if (kind := kind_in(domain, name))}


def fitted(domain: Domain, task: Task) -> Domain:
    """`domain` itself, or a copy with what only this task has, and with its positions ending."""
    return with_positions_ending(declaring(domain, task), task.positions, task.problem().objects)


def declaring(domain: Domain, task: Task) -> Domain:
    types = {**task.problem().objects, **domain.constants}
    supertypes, parents = dict(domain.supertypes), {**SUPERTYPES, **task.supertypes}
    for type_name in types.values():
        while type_name != OBJECT and type_name not in supertypes:
            supertypes[type_name] = parents[type_name]
            type_name = parents[type_name]
    predicates = dict(domain.predicates)
    for word in (literal.atom.predicate for literal in task.wanted):
        predicates.setdefault(word, (PREDICATES.get(word) or state_word(word)).parameters)
    if INSIDE.name in predicates.keys() - domain.predicates.keys():
        supertypes.setdefault(Kind.CONTAINER, Kind.SUPPORT)
    operators = domain.operators
    if task.scene.has_bridge and BRIDGING.name not in domain.predicates:
        predicates[BRIDGING.name] = BRIDGING.parameters
        operators = tuple(map(sparing_bridges, operators))
    has_pair = any(atom.predicate == CARRIES_TWO.name for atom in task.initial)
    if has_pair and CARRIES_TWO.name not in domain.predicates:
        predicates[CARRIES_TWO.name] = CARRIES_TWO.parameters
        operators = tuple(map(sparing_pairs, operators))
    has_contents = any(place.relation == Relation.IN for place in task.scene.places.values())
    if has_contents and not domain.predicates.keys() & {CONTAINED.name, INSIDE.name}:
        predicates[CONTAINED.name] = CONTAINED.parameters
        operators = tuple(sparing_contents(operator, domain) for operator in operators)
    copy = replace(domain, supertypes=supertypes, predicates=predicates, operators=operators)
    if task.supertypes or Kind.CONTAINER in task.scene.kinds.values():
        for operator in operators:  # A rule that a user gave blocks is also given to typed ones.
            needs = (x.atom for x in operator.preconditions)
            copy = copy.admitting(needs, operator.types, Kind.SUPPORT)
        atoms = (*task.initial, *(literal.atom for literal in task.wanted))
        unlike = {(atom.predicate, *map(types.get, atom.arguments)): atom for atom in atoms}
        copy = copy.admitting(unlike.values(), types, Kind.SUPPORT)
    return domain if copy == domain else copy


def with_own_type_names(domain: Domain, problem: Problem) -> tuple[Domain, Problem]:
    """A type that is named like an object gets another name, as unified-planning requires."""
    names = {name: f"{name}-type" for name in domain.supertypes if name in problem.objects}
    if not names:
        return domain, problem

    def retyped(parameters: tuple[Parameter, ...]) -> tuple[Parameter, ...]:
        return tuple(replace(p, type=names.get(p.type, p.type)) for p in parameters)

    return replace(
        domain,
        supertypes={names.get(k, k): names.get(v, v) for k, v in domain.supertypes.items()},
        constants={name: names.get(own, own) for name, own in domain.constants.items()},
        predicates={name: retyped(places) for name, places in domain.predicates.items()},
        operators=tuple(replace(o, parameters=retyped(o.parameters)) for o in domain.operators),
    ), replace(problem, objects={k: names.get(v, v) for k, v in problem.objects.items()})
