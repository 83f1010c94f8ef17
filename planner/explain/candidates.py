"""Candidate moves for advice. Of the moves that would teach the same, only one is tried."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from planner.positions import with_converses
from planner.problem import Task
from world_model.logic import Literal
from world_model.ontology import TABLE, Entity, Kind
from world_model.physics.geometry import Geometry
from world_model.predicates.position import ground_of
from world_model.predicates.size import is_narrower, width_m
from world_model.predicates.vocabulary import POSITIONS, PREDICATES, converse_of, measure
from world_model.scene import Move, Place, Relation, Scene, move_to
from world_model.snapshot import Snapshot
from world_model.tracks import StateChange
from world_model.transitions import Transition

_DEPTH_THAT_MATTERS = 3
_ENOUGH_OF_A_SORT = 2
_MOST_TRIED_WHOLE = 12


def excerpt(task: Task, failing: Sequence[tuple[Literal, ...]]) -> Task:
    """A small part of a large task, on which advice is quick to find.

    It keeps a few failing parts of each sort, all that their objects are on, in or under, and a few
    other objects of each sort to put things on.
    """
    scene, geometry = task.scene, Geometry(task.scene)
    if len(scene.entities) <= _MOST_TRIED_WHOLE:
        return task
    counts, goal = Counter[object](), list[Literal]()
    for part in failing:
        sort = tuple(label_of(name, scene) for name in part[0].atom.arguments)
        counts[sort] += 1
        goal += part if counts[sort] <= _ENOUGH_OF_A_SORT else ()
    names = [name for literal in goal for name in literal.atom.arguments]
    for name in scene.entities:
        counts[label_of(name, scene)] += 1
        names += [name] * (counts[label_of(name, scene)] <= _ENOUGH_OF_A_SORT)
    kept = {TABLE}
    for name in names:
        if name not in kept:
            kept.add(name)
            names += scene.places[name].supports if name in scene.places else ()
            names += (*geometry.loads[name], *geometry.contents[name])
    part_of_scene = Scene.of(
        {name: entity for name, entity in scene.entities.items() if name in kept},
        {name: place for name, place in scene.places.items() if name in kept},
        scene.positions,
    )
    facts = tuple(fact for fact in task.facts if kept.issuperset(fact.arguments))
    return replace(task, scene=part_of_scene, goal=tuple(goal), facts=facts)


def label_of(name: str, scene: Scene) -> object:
    """All that the learner can tell of an object."""
    entity = scene.entities.get(name)
    return entity and (entity.pddl_type, entity.words, width_m(entity))


def sort_of(transition: Transition, scene: Scene) -> object:
    """A key that transitions share if they teach the same."""

    def seen(name: str) -> object:
        entity = scene.entities.get(name)
        return entity and (entity.pddl_type, entity.words, _is_contained(name, scene))

    if isinstance(transition, StateChange):
        return seen(transition.block), transition.word, transition.value
    move = transition
    ends = ((p.relation, *map(seen, p.supports)) for p in (scene.places[move.block], move.place))
    among = move.position and (move.position.predicate, *map(seen, move.position.arguments))
    return seen(move.block), *ends, _is_wider(move, scene), among


def shapes_in(scene: Scene) -> dict[str, object]:
    """For each object with nothing on it, all that matters to the next few moves."""
    loads, shapes = Geometry(scene).loads, dict[str, object]()
    for top in (name for name in scene.places if not loads[name]):
        name, labels = top, []
        while name in scene.places:
            place = scene.places[name]
            labels.append((label_of(name, scene), place.relation, place.also_on is None))
            name = place.support
        is_covered = _is_contained(top, scene) and bool(loads[scene.places[top].support])
        shapes[top] = *labels[:_DEPTH_THAT_MATTERS], label_of(name, scene), is_covered
    return shapes


def next_moves(scene: Scene, shapes: Mapping[str, object], task: Task) -> Iterator[Move]:
    """The candidate moves. Of those between like towers, the most useful for the goal is kept."""
    goal, pending, physics = task.goal_places, _pending(scene, task), task.physics
    wanted = {support for place in goal.values() for support in place.supports}
    tops, counts = [], Counter[object]()
    for top in sorted(shapes, key=lambda top: (top not in pending, top not in wanted)):
        counts[shapes[top]] += 1
        tops += [top] if counts[shapes[top]] <= _ENOUGH_OF_A_SORT else []

    def rank(move: Move) -> tuple[bool, ...]:
        return (
            _is_wider(move, scene),  # It might end a rule.
            move.block not in pending,
            move.place != goal.get(move.block) or move.onto in pending,
            move.onto in scene.on and move.onto in wanted,
        )

    # An object may have to be in some place for its state to change.
    altered = (x.atom.arguments[0] for x in task.goal if x.atom.predicate not in PREDICATES)
    moved_types = {scene.entities[n].pddl_type for n in (*_pending(task.scene, task), *altered)}
    relations = {Kind.CONTAINER: Relation.IN}
    elsewhere = [Place(), *map(Place, scene.surfaces)]
    elsewhere += [Place(top, relations.get(scene.kinds[top], Relation.ON)) for top in tops]
    moves = (
        move_to(top, scene.places[top].support, place)
        for top in tops
        if scene.entities[top].pddl_type in moved_types and not physics.to_reach(top, scene)
        for place in (goal.get(top, Place()), *elsewhere)
        if place != scene.places[top]
        and all(support in shapes or support not in scene.places for support in place.supports)
        and not physics.to_put(top, place, scene.with_place(top, None))
    )
    unlike: dict[object, Move] = {}
    for move in sorted(moves, key=rank):
        target = tuple(shapes.get(s, label_of(s, scene)) for s in move.place.supports)
        unlike.setdefault((shapes[move.block], move.relation, target), move)
    yield from _positionings(scene, shapes, task)
    yield from unlike.values()


def _positionings(scene: Scene, shapes: Mapping[str, object], task: Task) -> Iterator[Move]:
    """The moves that give a goal's position, if the learner would read them as intended."""
    held = with_converses(scene.positions)
    for atom in (x.atom for x in task.goal if x.positive and x.atom.predicate in POSITIONS):
        for own in dict.fromkeys([atom, converse_of(atom)]) if atom not in held else ():
            thing, *neighbours = own.arguments
            ground, *others = {ground_of(name, scene) for name in neighbours}
            types = {scene.entities[name].type for name in own.arguments}
            if ground and not others and thing in shapes:
                source = scene.places[thing].support
                if source == ground or (None not in types and len(types) > 1):
                    yield move_to(thing, source, Place(ground), position=own)


def _is_wider(move: Move, scene: Scene) -> bool:
    below, top = (scene.entities.get(name, Entity(TABLE)) for name in (move.onto, move.block))
    return bool(is_narrower(below, top))


def _is_contained(name: str, scene: Scene) -> bool:
    return name in scene.places and scene.places[name].relation == Relation.IN


def _pending(scene: Scene, task: Task) -> set[str]:
    """What may have to move: it is misplaced, covers what is needed, or makes a pier uneven."""
    goal, loads = task.goal_places, Geometry(scene).loads
    pending = {name for name, place in goal.items() if scene.places[name] != place}
    state = measure(Snapshot(scene))
    unmet = (x.atom for x in task.goal if x.atom.predicate in PREDICATES and not x.holds_in(state))
    pending |= {atom.arguments[0] for atom in unmet} & scene.places.keys()
    places = [goal[name] for name in pending if name in goal]
    needed = [s for place in places for s in place.supports if s in scene.places]
    pending |= {pier for place in places if place.also_on for pier in place.supports}
    waiting, passed = [*pending, *needed], set[str]()
    for name in waiting:
        if name not in passed:
            passed.add(name)
            pending.update(loads[name])
            waiting += [*loads[name], *[scene.places[name].support] * _is_contained(name, scene)]
    return pending
