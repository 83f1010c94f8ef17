"""Search the states in this process, so that each step can be checked against the geometry."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import count
from typing import NamedTuple

from planner.engines.process import Deadline
from planner.feasibility import obstacle_to
from planner.problem import Task
from planner.solver import SearchResult, Status
from world_model.logic import EQUALS, Atom, Literal, Step
from world_model.physics.laws import can_hinder
from world_model.predicates.hand import HAND_PREDICATES, PRESSING
from world_model.predicates.vocabulary import PREDICATES
from world_model.scene import PLACING, Scene, places_in
from world_model.skill_call import skill_of

MOST_STATES = 1_500_000
"""The limit on generated states, at which they take about 300 MB."""
_MOVED = "has moved"


class _Action(NamedTuple):
    """A step, with each set of atoms as the bits of an integer."""

    step: Step
    needs: int
    forbids: int
    adds: int
    deletes: int
    is_physical: bool
    settles: bool
    """Whether it sets something down or changes a state, after which novelty is judged."""


class StateSpace:
    def __init__(self, task: Task, steps: Iterable[Step], *, heeds_physics: bool = True) -> None:
        self._task, self._bits = task, dict[Atom, int]()
        self._heeds_physics, self._can_hinder = heeds_physics, can_hinder(task.scene)
        # Where a pier stands matters only until it is moved.
        piers = (s for place in task.goal_places.values() if place.also_on for s in place.supports)
        self._piers = {name for name in piers if task.scene.entities[name].position_m}
        self._by_hand: dict[int, list[_Action]] = defaultdict(list)
        for step in steps:
            of_hand = (x.atom for x in step.preconditions if _is_of_hand(x) and x.positive)
            key = sorted(of_hand, key=lambda atom: len(atom.arguments))[-1:]
            self._by_hand[self._mask(key)].append(self._action(step))
        self._keys, goal = sum(self._by_hand), task.problem().goal
        self._wanted, self._unwanted = self._masks(goal)
        self._counted = self._mask(literal.atom for literal in task.goal)
        self._start = self._mask(task.initial)
        self._atoms = list(self._bits)
        self._of_scene = self._mask(
            atom
            for atom in self._atoms
            if atom.predicate in PLACING
            or (atom.predicate not in PREDICATES and len(atom.arguments) == 1)
        )
        self._scene = lru_cache(maxsize=64)(self._scene_in)

    def search(
        self, deadline: Deadline, *, cheapest: bool, most_states: int = MOST_STATES
    ) -> SearchResult | None:
        """Dijkstra's algorithm, or else best-first width search. None if the states run out.

        The latter takes first the states that have an atom which none had with as many goals unmet,
        and of those the ones with the fewest unmet (Lipovetzky and Geffner's BFWS).
        """
        parents: dict[int, tuple[int, Step] | None] = {}
        seen_with: dict[int, int] = defaultdict(int)
        order = count()
        waiting: list[tuple[bool, int, int, int, int, int, _Action | None]]
        waiting = [(False, 0, 0, next(order), self._start, 0, None)]
        while waiting:
            deadline.check()
            is_stale, unmet, cost, _, state, parent, action = heapq.heappop(waiting)
            if state in parents or (action and not is_stale and self._is_hindered(action, parent)):
                continue
            if action and action.settles and not (cheapest or is_stale):
                changed = (state ^ self._start) & self._of_scene
                if not changed & ~seen_with[unmet] and unmet:
                    heapq.heappush(waiting, (True, unmet, cost, next(order), state, parent, action))
                    continue
                seen_with[unmet] |= changed
            parents[state] = action and (parent, action.step)
            if state & self._wanted == self._wanted and not state & self._unwanted:
                return SearchResult(Status.SOLVED, _calls_to(state, parents), cost, cheapest)
            if next(order) > most_states:
                return None
            for each in self._applicable(state):
                if (child := state & ~each.deletes | each.adds) not in parents:
                    unmet = 0 if cheapest else ((child ^ self._wanted) & self._counted).bit_count()
                    entry = False, unmet, cost + each.step.cost, next(order), child, state, each
                    heapq.heappush(waiting, entry)
        return SearchResult(Status.UNSOLVABLE)

    def _applicable(self, state: int) -> Iterator[_Action]:
        for key in (0, *(1 << index for index in _indices(state & self._keys))):
            for action in self._by_hand.get(key, ()):
                if state & action.needs == action.needs and not state & action.forbids:
                    yield action

    def _is_hindered(self, action: _Action, state: int) -> bool:
        return action.is_physical and bool(
            obstacle_to(action.step, self._scene(state & self._of_scene), self._task.physics)
        )

    def _scene_in(self, state: int) -> Scene:
        atoms, first = [self._atoms[index] for index in _indices(state)], self._task.scene
        entities = dict(first.entities)
        for atom in (self._atoms[i] for i in _indices((state ^ self._start) & self._of_scene)):
            if atom.predicate not in PREDICATES and (entity := entities.get(atom.arguments[0])):
                entities[entity.name] = (
                    replace(entity, position_m=None)
                    if atom.predicate == _MOVED
                    else replace(entity, words=tuple({*entity.words} ^ {atom.predicate}))
                )
        return Scene.of(entities, places_in(atoms))

    def _action(self, step: Step) -> _Action:
        changes = [e for e in step.effects if not _is_of_hand(e)]
        placing = [e for e in changes if e.atom.predicate in PLACING]
        placed = [e.atom.arguments[0] for e in placing if e.positive]
        moved = (Literal(Atom(_MOVED, (name,))) for name in self._piers.intersection(placed))
        has_words = any(e.atom.predicate not in PREDICATES for e in changes)
        presses = any(atom.predicate == PRESSING.name for atom in step.added)
        may_be_hindered = self._can_hinder and bool(placing or has_words or presses)
        is_limited = any(x.barred_skill == skill_of(step) for x in self._task.physics.height_limits)
        return _Action(
            step,
            *self._masks(step.preconditions),
            *self._masks([*step.effects, *moved]),
            self._heeds_physics and (len(placed) > 1 or may_be_hindered or is_limited),
            bool(placed or has_words),
        )

    def _masks(self, literals: Sequence[Literal]) -> tuple[int, int]:
        """Bit masks of the positive and the negative literals. Grounding has settled equalities."""
        own = [literal for literal in literals if literal.atom.predicate != EQUALS]
        true, false = (self._mask(x.atom for x in own if x.positive == v) for v in (True, False))
        return true, false

    def _mask(self, atoms: Iterable[Atom]) -> int:
        return sum({1 << self._bits.setdefault(atom, len(self._bits)) for atom in atoms})


def _is_of_hand(literal: Literal) -> bool:
    return literal.atom.predicate in HAND_PREDICATES


def _indices(bits: int) -> Iterator[int]:
    while bits:
        yield (index := bits.bit_length() - 1)
        bits ^= 1 << index


def _calls_to(
    state: int, parents: dict[int, tuple[int, Step] | None]
) -> tuple[tuple[str, ...], ...]:
    calls = []
    while link := parents[state]:
        state, step = link
        calls.append(step.call)
    return tuple(reversed(calls))
