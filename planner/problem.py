"""A scene, a goal and the user's facts, and the planning problem that they amount to."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import permutations

from world_model.goal import Goal
from world_model.logic import OBJECT, Atom, Domain, Literal, Parameter, Problem, State
from world_model.ontology import BUILT_IN_TYPES, GRIPPER, SUPERTYPES, Kind, kind_in
from world_model.physics.laws import Physics
from world_model.predicates.containment import CONTAINED, INSIDE, sparing_contents
from world_model.predicates.hand import AT_REST
from world_model.predicates.size import NARROWER, is_narrower
from world_model.predicates.states import state_word
from world_model.predicates.support import BRIDGING, sparing_bridges
from world_model.predicates.vocabulary import PREDICATES, measure, place_atoms
from world_model.recording import StateChange
from world_model.scene import Move, Place, Relation, Scene
from world_model.snapshot import HandState, Snapshot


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
    order: tuple[Move | StateChange, ...] = ()
    """Acts in the order in which they, or their like, were shown."""
    is_a_repeat: bool = False
    """Whether the goal is the end of the demonstration that `order` is of."""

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
        types = {name: entity.pddl_type for name, entity in self.scene.entities.items()}
        return Problem(
            {GRIPPER: Kind.HAND, **types}, self.initial, (*self.goal, *map(Literal, AT_REST))
        )

    def with_sizes(self, domain: Domain) -> "Task":
        """With each known comparison of sizes among its facts, if the domain has use for them."""
        if NARROWER.name not in domain.predicates:
            return self
        pairs = permutations((e for e in self.scene.entities.values() if e.size_m), 2)
        known = (NARROWER(one.name, other.name) for one, other in pairs if is_narrower(one, other))
        return replace(self, facts=tuple(dict.fromkeys([*self.facts, *known])))


def goal_parts(task: Task) -> list[tuple[Literal, ...]]:
    """Each object's place, and each state. Those that hold at the start come first."""
    parts = defaultdict(list)
    for literal in task.goal:
        atom = literal.atom
        parts[atom.arguments[0], None if atom.predicate in PREDICATES else atom].append(literal)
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
    """`domain` itself, or a copy that also declares what only this task has."""
    types = {**task.problem().objects, **domain.constants}
    supertypes, parents = dict(domain.supertypes), {**SUPERTYPES, **task.supertypes}
    for type_name in types.values():
        while type_name != OBJECT and type_name not in supertypes:
            supertypes[type_name] = parents[type_name]
            type_name = parents[type_name]
    predicates = dict(domain.predicates)
    for word in (literal.atom.predicate for literal in task.goal):
        predicates.setdefault(word, (PREDICATES.get(word) or state_word(word)).parameters)
    if INSIDE.name in predicates.keys() - domain.predicates.keys():
        supertypes.setdefault(Kind.CONTAINER, Kind.SUPPORT)
    operators = domain.operators
    has_bridge = any(place.also_on for place in task.scene.places.values())
    if has_bridge and BRIDGING.name not in domain.predicates:
        predicates[BRIDGING.name] = BRIDGING.parameters
        operators = tuple(map(sparing_bridges, operators))
    has_contents = any(place.relation == Relation.IN for place in task.scene.places.values())
    if has_contents and not domain.predicates.keys() & {CONTAINED.name, INSIDE.name}:
        predicates[CONTAINED.name] = CONTAINED.parameters
        operators = tuple(sparing_contents(operator, domain) for operator in operators)
    copy = replace(domain, supertypes=supertypes, predicates=predicates, operators=operators)
    if task.supertypes or Kind.CONTAINER in task.scene.kinds.values():
        for operator in operators:  # A rule that a user gave blocks is also given to typed ones.
            own = {parameter.variable: parameter.type for parameter in operator.parameters}
            copy = copy.admitting((x.atom for x in operator.preconditions), own, Kind.SUPPORT)
        atoms = (*task.initial, *(literal.atom for literal in task.goal))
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
        predicates={name: retyped(places) for name, places in domain.predicates.items()},
        operators=tuple(replace(o, parameters=retyped(o.parameters)) for o in domain.operators),
    ), replace(problem, objects={k: names.get(v, v) for k, v in problem.objects.items()})
