"""The fewest transitions whose demonstration would make a task solvable, and would end no rule.

Each candidate can be performed from the task's scene. It is shown to the real learner, and the
domain that results is tried on the task.
"""

import heapq
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from typing import Protocol

from planner.engines.process import Deadline, OutOfTimeError
from planner.explain.candidates import excerpt, label_of, next_moves, shapes_in, sort_of
from planner.fitting import fitted
from planner.grounding import achievers, relax
from planner.problem import Task
from planner.relevance import relevant, with_wanted_bridges
from planner.solver import Query, Status
from planner.trial import trial
from world_model.logic import Atom, Domain, Literal, Operator
from world_model.ontology import Kind
from world_model.predicates.states import OPEN
from world_model.predicates.vocabulary import PREDICATES
from world_model.scene import Move, Scene, place_atoms
from world_model.tracks import StateChange
from world_model.transitions import Transition, after

_TRIAL_S = 3.0
_MOST_DOMAINS, _MOST_SCENES = 150, 300


class Learner(Protocol):
    """The real learner, with what it has already been shown."""

    @property
    def state_words(self) -> Collection[str]: ...

    def after_seeing(
        self, scene: Scene, transitions: Sequence[Transition], unaided: Collection[Transition]
    ) -> Domain | None:
        """The domain after one more demonstration, or None if that would end a rule.

        The `unaided` changes of state happen with no hand, and teach nothing.
        """


@dataclass(frozen=True)
class Advice:
    transitions: tuple[Transition, ...]
    """Empty if only the user's edits are in the way."""
    domain: Domain
    preparations: frozenset[int]


def advise(
    task: Task, failing: Sequence[tuple[Literal, ...]], learner: Learner, deadline: Deadline
) -> Advice | None:
    """Search for what to demonstrate. `failing` are the parts of the goal that have no plan."""
    with suppress(OutOfTimeError):
        deadline.check()
        if (domain := learner.after_seeing(task.scene, (), ())) is not None:
            return _Adviser(task, failing, fitted(domain, task), learner, deadline).search()
    return None


class _Adviser:
    def __init__(
        self,
        task: Task,
        failing: Sequence[tuple[Literal, ...]],
        domain: Domain,
        learner: Learner,
        deadline: Deadline,
    ) -> None:
        self._whole, self._domain, self._learner, self._deadline = task, domain, learner, deadline
        self._task = task = excerpt(task, failing)
        self._wanted = self._wanted_changes()
        self._unaided = [change for change in self._wanted if self._is_known(change, task.scene)]
        self._estimates: dict[frozenset[Operator], int] = {}

    def search(self) -> Advice | None:
        """A*, over one transition of each sort, since like transitions teach the same."""
        order, scene = count(), self._task.scene
        waiting: list[tuple[int, int, int, tuple[Transition, ...], Scene, tuple[object, ...]]]
        waiting = [(0, 0, next(order), (), scene, ())]
        seen, idle, taught = set[object](), set[object](), dict[frozenset[object], Domain | None]()
        while waiting and len(taught) < _MOST_DOMAINS and len(seen) < _MOST_SCENES:
            self._deadline.check()
            *_, transitions, scene, sorts = heapq.heappop(waiting)
            if (novel := frozenset(sorts) - idle) not in taught:
                taught[novel] = self._learner.after_seeing(
                    self._task.scene, transitions, self._unaided
                )
            if (domain := taught[novel]) is None:
                continue
            if (lacking := self._lower_bound(domain)) == 0:
                return Advice(transitions, domain, self._preparations(transitions))
            if len(novel) == 1 and _uncosted(domain) == _uncosted(taught[frozenset()] or domain):
                idle |= novel
            shapes = shapes_in(scene)
            if (key := (novel - idle, frozenset(Counter(shapes.values()).items()))) in seen:
                continue
            seen.add(key)
            changes: list[Transition] = [change for change in self._wanted if change.alters(scene)]
            for transition in [*next_moves(scene, shapes, self._task), *changes]:
                rank = len(transitions) + lacking, -len(transitions), next(order)
                longer = (*transitions, transition), after(scene, transition)
                heapq.heappush(waiting, (*rank, *longer, (*sorts, sort_of(transition, scene))))
        return None

    def _lower_bound(self, domain: Domain) -> int:
        """The heuristic: 0 if there is a plan, or one for each type with an unreachable goal."""
        if (operators := _uncosted(domain)) not in self._estimates:
            tasks = [self._task, *[self._whole] * (self._whole is not self._task)]
            for task in (task.with_sizes(domain) for task in tasks):
                query = Query(fitted(domain, task), task)
                if trial(query, self._deadline.sooner(_TRIAL_S)).status != Status.SOLVED:
                    break
            else:
                return 0
            self._estimates[operators] = max(len(self._types_out_of_reach(query)), 1)
        return self._estimates[operators]

    def _types_out_of_reach(self, query: Query) -> set[str]:
        entities = query.task.scene.entities
        types = {x: entities[x.atom.arguments[0]].pddl_type for x in query.task.goal}
        if len(set(types.values())) == 1:
            return set(types.values())
        query = relevant(with_wanted_bridges(query))
        found = relax(query.domain, query.task.problem(), self._deadline)
        return {own for goal, own in types.items() if found and not found.can_hold(goal)}

    def _preparations(self, transitions: Sequence[Transition]) -> frozenset[int]:
        """The indices of transitions that are already known. The last never counts as one."""
        scene, known = self._task.scene, set()
        for index, transition in enumerate(transitions[:-1]):
            known |= {index} if self._is_known(transition, scene) else set()
            scene = after(scene, transition)
        return frozenset(known)

    def _is_known(self, transition: Transition, scene: Scene) -> bool:
        if isinstance(transition, Move):
            left = place_atoms(transition.block, scene.places[transition.block])
            taken = place_atoms(transition.block, transition.place)
            taken += filter(None, [transition.position])
            changes = [[Literal(a, False) for a in left], list(map(Literal, taken))]
        else:
            changes = [[Literal(Atom(transition.word, (transition.block,)), transition.value)]]
        problem = self._task.problem()
        return all(
            any(set(rest) <= set(step.effects) for step in achievers(first, self._domain, problem))
            for first, *rest in changes
        )

    def _wanted_changes(self) -> list[StateChange]:
        """The changes of state that the goal asks for, or that an operator or a hand needs."""
        task, domain, entities = self._task, self._domain, self._task.scene.entities
        wanted = [x for x in task.goal if x.atom.predicate not in PREDICATES]
        for operator in domain.operators:
            types = operator.types
            for need in operator.preconditions:
                if need.atom.predicate in self._learner.state_words:
                    (term,) = need.atom.arguments
                    fitting = (
                        n
                        for n, e in entities.items()
                        if domain.is_a(e.pddl_type, types.get(term, ""))
                    )
                    wanted += [need.substitute({term: name}) for name in fitting]
        shut = (n for n in task.scene.of_kind(Kind.CONTAINER) if task.physics.is_shut(entities[n]))
        wanted += [Literal(Atom(OPEN, (name,))) for name in shut]
        # One object of each sort will do, and one that the goal names is the most to the point.
        named = {name for literal in task.goal for name in literal.atom.arguments}
        unlike: dict[object, StateChange] = {}
        for change in sorted(wanted, key=lambda x: x.atom.arguments[0] not in named):
            name, word = change.atom.arguments[0], change.atom.predicate
            is_holding = any(
                task.scene.places[n].support == name for n in named & task.scene.places.keys()
            )
            key = label_of(name, task.scene), word, change.positive, is_holding
            unlike.setdefault(key, StateChange(name, word, change.positive, 0))
        return list(unlike.values())


def _uncosted(domain: Domain) -> frozenset[Operator]:
    return frozenset(replace(operator, cost=0) for operator in domain.operators)
