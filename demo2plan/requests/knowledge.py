"""Add to a task what the demonstrations tell of its objects: classes, sizes, physics and order."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import permutations, product

from operator_gen.learning import LearnedDomain
from operator_gen.lifted_demo import sort_of
from planner.problem import Task
from world_model.demonstration import Demonstration
from world_model.logic import Atom, Domain
from world_model.ontology import OBJECT_KINDS, TABLE, Entity, Kind
from world_model.physics.laws import Physics, can_hinder
from world_model.predicates.size import NARROWER, is_narrower
from world_model.predicates.states import OPEN, class_atom
from world_model.predicates.support import WIDE, has_room_for_two
from world_model.scene import move_to
from world_model.transitions import Transition


def informed(
    task: Task,
    domain: Domain,
    learned: LearnedDomain,
    said: Collection[Atom] = (),
    start: Demonstration | None = None,
    model: Demonstration | None = None,
) -> Task:
    """Add to a task what the demonstrations tell of its objects.

    `said` are the states that the user has denied or affirmed. `start` and `model` are the
    demonstrations that the scene and the goal are from, if any.
    """
    scene, members, assumed = task.scene, set[Atom](), set[Atom]()
    known = {*said, *task.initial, *(x.atom for x in task.wanted)}
    for entity, word in product(scene.entities.values(), {OPEN, *learned.vocabulary.states}):
        state = Atom(word, (entity.name,))
        found = learned.classes.membership(entity, word, start.name if start else None)
        if state in known or class_atom(state) in known:
            members.add(state)
        elif found.is_member:
            members.add(state)
            assumed |= {state} if found.is_assumed else set()
    facts = [a for a in map(class_atom, sorted(members)) if a.predicate in domain.predicates]
    task = task.with_sizes(domain)
    for comparison, is_assumed in _unmeasured_comparisons(task, domain, learned):
        facts.append(comparison)
        assumed |= {comparison} if is_assumed else set()
    facts += _wide_blocks(task) if WIDE.name in domain.predicates else ()
    shuttable = (n for n in scene.of_kind(Kind.CONTAINER) if Atom(OPEN, (n,)) in members)
    physics = Physics(frozenset(shuttable), learned.precedents)
    if can_hinder(scene) or scene.has_bridge:
        given = tuple(physics.obstacles_around(scene.entities, scene))
        physics = replace(physics, precedents=(*learned.precedents, *given))
    return replace(
        task.with_facts(facts),
        physics=physics,
        assumed=frozenset(assumed),
        order=_transitions_of(model) if model else _usual_order(task, learned),
        is_a_repeat=model is not None,
    )


def _wide_blocks(task: Task) -> Iterator[Atom]:
    """The blocks that carry two objects in the scene or the goal, or have room for any two."""
    entities = [
        entity for entity in task.scene.entities.values() if entity.name in task.scene.places
    ]
    by_width = sorted(entities, key=lambda e: -min(e.size_m[:2]) if e.size_m else -math.inf)
    loads = [
        Counter(p.support for p in own.values()) for own in (task.scene.places, task.goal_places)
    ]
    for entity in (entity for entity in entities if entity.kind == Kind.BLOCK):
        widest = [other for other in by_width[:3] if other is not entity][:2]
        is_roomy = all(e.size_m for e in widest) and has_room_for_two(entity, widest)
        if is_roomy or any(own[entity.name] > 1 for own in loads):
            yield WIDE(entity.name)


def _unmeasured_comparisons(
    task: Task, domain: Domain, learned: LearnedDomain
) -> Iterator[tuple[Atom, bool]]:
    """Those that a size rule does without sizes, each with whether it is only assumed.

    A placement that was shown can be repeated. And if blocks of no type were also stacked with
    their sizes unknown, their rule is only about those whose sizes are known.
    """
    shown = {(move.name, move.place.support) for own in learned.moves.values() for move in own}
    for schema in (item.schema for item in learned.operators if item.schema.sized):
        (need,) = (x.atom for x in schema.preconditions if x.atom.predicate == NARROWER.name)
        top, below = schema.parameters[1:3]
        if len(schema.sized) == len(schema.occurrences):
            continue
        for one, other in permutations(task.scene.entities.values(), 2):
            is_shown = (one.name, other.name) in shown
            own = one.pddl_type if one.pddl_type in domain.supertypes else one.kind
            is_unknown = is_narrower(one, other) is None and domain.is_a(own, top.type)
            if is_unknown and (is_shown or top.type in OBJECT_KINDS):
                binding = {top.variable: one.name, below.variable: other.name}
                yield need.substitute(binding), not is_shown


def _transitions_of(shown: Demonstration) -> tuple[Transition, ...]:
    timed: list[tuple[float, Transition]] = [(move.land_s, move) for move in shown.moves]
    timed += [(event.time_s, event) for event in shown.events]
    return tuple(transition for _, transition in sorted(timed, key=lambda pair: pair[0]))


def _usual_order(task: Task, learned: LearnedDomain) -> tuple[Transition, ...]:
    """The goal's moves, ordered by how late similar moves came in the demonstrations."""
    lateness = defaultdict(list)
    for own in learned.moves.values():
        for move in own:
            for key in ((move.name, move.place), move.sort[: 2 + len(move.place.supports)]):
                lateness[key].append(move.number / (own[-1].number + 1))
    entities, ranks = {TABLE: Entity(TABLE, Kind.SUPPORT), **task.scene.entities}, {}
    for name, place in task.goal_places.items():
        sort = sort_of(entities[name], place.relation, map(entities.__getitem__, place.supports))
        if own_lateness := lateness.get(sort if entities[name].type else (name, place)):
            ranks[move_to(name, TABLE, place)] = sum(own_lateness) / len(own_lateness)
    return tuple(sorted(ranks, key=ranks.__getitem__)) if len(set(ranks.values())) > 1 else ()
