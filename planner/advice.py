"""The fewest acts whose demonstration would make a task solvable.

Each candidate can be performed from the task's scene. It is shown to the real learner, and the
domain that results is tried on the task.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from planner.acts import (
    Access,
    Act,
    access_conditions,
    after,
    free_objects,
    is_open_to,
    loads_in,
    performable,
    unmet_access,
    with_access,
)
from planner.engines.process import Deadline
from planner.goals import is_of_type
from planner.problem import Task
from planner.search import status_of
from planner.solver import Status
from world_model.logic import EQUALS, Domain, Operator
from world_model.ontology import TABLE, Kind
from world_model.predicates.size import NARROWER, width_m
from world_model.predicates.vocabulary import PREDICATES
from world_model.recording import StateChange
from world_model.scene import Move, Place, Relation, Scene, move_to
from world_model.snapshot import Snapshot


class Imagine(Protocol):
    """The real learner, with what it has already been shown."""

    @property
    def state_words(self) -> Collection[str]: ...

    def __call__(self, scene: Scene, acts: Sequence[Act]) -> Domain:
        """The domain that it would have if these acts were demonstrated from this scene."""


_MOST_ACTS = 4
"""Four moves can take a block off, and put one on, each kind of support."""
_TRIAL_S = 3.0
_SEARCH_S = 20.0
_MOST_CANDIDATES = 150
_DEPTH_THAT_MATTERS = 3


@dataclass(frozen=True)
class Advice:
    acts: tuple[Act, ...]
    """Empty if only the user's edits are in the way."""
    domain: Domain

    def ends_rules_of(self, earlier: Domain) -> list[str]:
        """The conditions on sizes, facts and states that `earlier` requires, and this would not."""
        kept = defaultdict(list)
        for operator in self.domain.operators:
            kept[operator.parameters, operator.effects].append(set(operator.preconditions))
        dropped = (
            str(need)
            for operator in earlier.operators
            for need in operator.preconditions
            if need.atom.predicate == NARROWER.name
            or need.atom.predicate not in (*PREDICATES, EQUALS)
            if any(need not in needs for needs in kept[operator.parameters, operator.effects])
            and not all("?hand" in e.atom.arguments for e in operator.effects)
        )
        return list(dict.fromkeys(dropped))


def advise(task: Task, imagine: Imagine) -> Advice | None:
    """Breadth first. If that finds nothing in time, a whole solution is pruned instead."""
    trials = _Trials(task, imagine)
    domain = imagine(task.scene, ())
    wishes, access = (
        _state_wishes(task, domain, imagine.state_words),
        access_conditions(domain, task, imagine.state_words),
    )
    found = _breadth_first(task, wishes, access, trials)
    return found or _pruned(
        with_access(_whole_solution(task), task.scene, access), task.scene, access, trials
    )


class _Trials:
    def __init__(self, task: Task, imagine: Imagine) -> None:
        self._task, self._imagine = task, imagine
        self._failed: set[frozenset[Operator]] = set()

    def advice_of(self, acts: Sequence[Act]) -> Advice | None:
        """A trial that runs out of time counts as no."""
        task, domain = self._task, self._imagine(self._task.scene, acts)
        uncosted = frozenset(replace(operator, cost=0) for operator in domain.operators)
        if uncosted in self._failed:
            return None
        if NARROWER.name in domain.predicates and any(
            e.size_m for e in task.scene.entities.values()
        ):
            task = task.with_sizes()
        if status_of(domain, task, _TRIAL_S) == Status.SOLVED:
            return Advice(tuple(acts), domain)
        self._failed.add(uncosted)
        return None


def _breadth_first(
    task: Task, wishes: Sequence[StateChange], access: Access, trials: _Trials
) -> Advice | None:
    """Over one act of each sort, since like acts teach the same."""
    waiting: deque[tuple[tuple[Act, ...], Scene, frozenset[object]]] = deque(
        [((), task.scene, frozenset())]
    )
    seen, lessons_tried, deadline = set[object](), set[object](), Deadline(_SEARCH_S)
    while waiting and deadline.left_s > 0 and len(lessons_tried) < _MOST_CANDIDATES:
        acts, scene, lesson = waiting.popleft()
        if lesson not in lessons_tried:
            lessons_tried.add(lesson)
            if advice := trials.advice_of(acts):
                return advice
        shapes = {name: _shape(name, scene) for name in free_objects(scene)}
        outlook = lesson, frozenset(Counter(shapes.values()).items())
        if len(acts) < _MOST_ACTS and outlook not in seen:
            seen.add(outlook)
            changes: list[Act] = [w for w in wishes if w.alters(scene)]
            moves = (
                m for m in _unlike_moves(scene, shapes, task) if not unmet_access(m, scene, access)
            )
            for act in [*moves, *changes]:
                waiting.append(((*acts, act), after(scene, act), lesson | {_sort_of(act, scene)}))
    return None


def _state_wishes(task: Task, domain: Domain, states: Collection[str]) -> list[StateChange]:
    """The changes of state that the goal asks for, or that an operator needs of its objects."""
    wishes = [(x.atom.arguments[0], x) for x in task.goal]
    concerned = dict.fromkeys(n for x in task.goal for n in x.atom.arguments if n != TABLE)
    concerned |= dict.fromkeys(task.scene.of_kind(Kind.CONTAINER))
    for operator in domain.operators:
        types = {parameter.variable: parameter.type for parameter in operator.parameters}
        for need in operator.preconditions:
            wanted = types.get("".join(need.atom.arguments))
            entities = (task.scene.entities[name] for name in concerned)
            wishes += [
                (e.name, need)
                for e in entities
                if wanted and is_of_type(e, wanted, task.supertypes)
            ]
    words = {x.atom.predicate for x in task.goal} | set(states)
    unlike = {
        (_label(name, task.scene), x.atom.predicate, x.positive): StateChange(
            name, x.atom.predicate, x.positive, 0
        )
        for name, x in reversed(wishes)
        if x.atom.predicate in words and x.atom.predicate not in PREDICATES
    }
    return list(unlike.values())[::-1]


def _label(name: str, scene: Scene) -> object:
    """All that the learner can tell of an object."""
    entity = scene.entities.get(name)
    return entity and (entity.pddl_type, entity.words, width_m(entity))


def _sort_of(act: Act, scene: Scene) -> object:
    if isinstance(act, StateChange):
        return _label(act.block, scene), act.word, act.value
    places = (scene.places[act.block], act.place)
    ends = ((p.relation, *(_label(support, scene) for support in p.supports)) for p in places)
    return _label(act.block, scene), *ends


def _shape(name: str, scene: Scene) -> object:
    """All that matters to the next few moves: the top of its tower, and the ground."""
    labels = []
    while name in scene.places:
        place = scene.places[name]
        labels.append((_label(name, scene), place.relation, place.also_on is None))
        name = place.support
    return *labels[:_DEPTH_THAT_MATTERS], _label(name, scene)


def _unlike_moves(scene: Scene, shapes: dict[str, object], task: Task) -> Iterator[Move]:
    """Of moves between towers of the same shapes, the one that does most for the goal."""
    goal = task.goal_places
    wanted = {support for place in goal.values() for support in place.supports}
    pending = _pending(scene, task)
    # Two towers of each shape are enough to choose from.
    tops, counts = [], Counter[object]()
    for top in sorted(shapes, key=lambda top: (top not in pending, top not in wanted)):
        counts[shapes[top]] += 1
        tops += [top] if counts[shapes[top]] <= 2 else []

    def oddness(move: Move) -> tuple[bool, ...]:
        return (
            move.source == move.onto,
            bool(NARROWER.holds(Snapshot(scene), move.onto, move.block)),  # It might end a rule.
            move.block not in pending,
            move.place != goal.get(move.block) or move.onto in pending,
            move.onto in scene.on and move.onto in wanted,
        )

    # An object may have to be in some place for its state to change.
    altered = (x.atom.arguments[0] for x in task.goal if x.atom.predicate not in PREDICATES)
    moved_types = {scene.entities[n].pddl_type for n in (*_pending(task.scene, task), *altered)}
    elsewhere = [
        Place(),
        *map(Place, scene.surfaces),
        *(Place(t, _usual_relation(t, scene)) for t in tops),
    ]
    moves = (
        move_to(top, scene.places[top].support, place)
        for top in tops
        if scene.entities[top].pddl_type in moved_types
        for place in (goal.get(top, Place()), *elsewhere)
        if is_open_to(top, place, scene, shapes)
    )
    unlike: dict[object, Move] = {}
    for move in sorted(moves, key=oddness):
        target = tuple(shapes.get(s, _label(s, scene)) for s in move.place.supports)
        unlike.setdefault((shapes[move.block], move.relation, target), move)
    yield from unlike.values()


def _usual_relation(name: str, scene: Scene) -> Relation:
    return Relation.IN if scene.kinds[name] == Kind.CONTAINER else Relation.ON


def _pending(scene: Scene, task: Task) -> set[str]:
    """What must move: it is not where the goal wants it, or it covers what is needed."""
    goal = task.goal_places
    pending = {name for name, place in goal.items() if scene.places[name] != place}
    needed = {s for name in pending for s in goal[name].supports if s in scene.places}
    needed |= {
        scene.places[name].support for name in pending if scene.places[name].relation == Relation.IN
    }
    loads = loads_in(scene)
    waiting = [*pending, *needed]
    while waiting:
        if (top := loads.get(waiting.pop())) is not None and top not in pending:
            pending.add(top)
            waiting.append(top)
    return pending


def _whole_solution(task: Task) -> list[Act]:
    """Put all that must move on the table; then fill containers, build, and set states."""
    scene, acts, goal = task.scene, list[Act](), task.goal_places
    pending = _pending(scene, task)

    def sweep(places: dict[str, Place]) -> None:
        nonlocal scene
        while places:
            free = free_objects(scene)
            ready = (
                n for n, p in places.items() if n in free and places.keys().isdisjoint(p.supports)
            )
            name = next((n for n in ready if is_open_to(n, places[n], scene, free)), None)
            if name is None:
                return
            acts.append(move_to(name, scene.places[name].support, places.pop(name)))
            scene = after(scene, acts[-1])

    sweep(
        {
            name: Place()
            for name in scene.places
            if name in pending and scene.places[name] != Place()
        }
    )
    for relation in (Relation.IN, Relation.ON):
        sweep({n: p for n, p in goal.items() if p.relation == relation and scene.places[n] != p})
    states = (
        x for x in task.goal if x.atom.predicate not in PREDICATES and not x.holds_in(task.initial)
    )
    return [
        *acts,
        *(StateChange(x.atom.arguments[0], x.atom.predicate, x.positive, 0) for x in states),
    ]


def _pruned(acts: list[Act], scene: Scene, access: Access, trials: _Trials) -> Advice | None:
    best, deadline = trials.advice_of(acts), Deadline(_SEARCH_S)
    for index in reversed(range(len(acts))):
        if best is None or deadline.left_s <= 0:
            break
        fewer = performable([*best.acts[:index], *best.acts[index + 1 :]], scene, access)
        best = (fewer is not None and trials.advice_of(fewer)) or best
    return best
