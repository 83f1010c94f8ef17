"""Drop what a plan need not do, and put the rest in the order that was shown.

Both work on excursions: the steps from one rest of the gripper to the next.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain

from planner.engines.process import Deadline
from planner.feasibility import first_obstacle
from planner.problem import Task
from world_model.logic import Atom, Step, all_hold
from world_model.predicates.hand import AT_REST, HAND_PREDICATES
from world_model.transitions import gist_of, transitions_in

_Excursion = tuple[Step, ...]


def without_needless_steps(steps: Sequence[Step], task: Task, deadline: Deadline) -> list[Step]:
    """Action elimination: leave one excursion out, with all that cannot be made without it."""
    parts, index = list(_excursions(steps)), 0
    state = set(task.initial)
    while index < len(parts) and deadline.left_s > 0:
        tried = set(state)
        kept = [*parts[:index], *(part for part in parts[index + 1 :] if _perform(part, tried))]
        if all_hold(task.goal, tried) and not first_obstacle([*chain(*kept)], task):
            parts = kept
        else:
            _perform(parts[index], state)
            index += 1
    return list(chain(*parts))


def in_shown_order(steps: Sequence[Step], task: Task) -> list[Step]:
    """Reorder the steps as they were shown, as far as their dependencies allow."""
    parts, shown = list(_excursions(steps)), defaultdict(list)
    for rank, transition in enumerate(task.order):
        shown[gist_of(transition)].append(rank)
    ranks = [len(task.order)] * len(parts)
    # If a transition was shown more often than it is planned, its last occurrences count.
    for number, part in reversed(list(enumerate(parts))):
        gists = map(gist_of, transitions_in(task.scene, part))
        own = [left.pop() for gist in gists if (left := shown[gist])]
        ranks[number] = min([ranks[number], *own])
    waits_for = list(_dependencies(parts))
    for number in reversed(range(len(parts))):
        for earlier in waits_for[number]:
            ranks[earlier] = min(ranks[earlier], ranks[number])
    # No excursion now ranks before one that it waits for, and the sort is stable.
    order = sorted(range(len(parts)), key=ranks.__getitem__)
    ordered = [step for number in order for step in parts[number]]
    return list(steps) if ordered == list(steps) or first_obstacle(ordered, task) else ordered


def _excursions(steps: Sequence[Step]) -> Iterator[_Excursion]:
    hand, part = frozenset(AT_REST), list[Step]()
    for step in steps:
        hand = frozenset(atom for atom in step.apply(hand) if atom.predicate in HAND_PREDICATES)
        part.append(step)
        if hand == set(AT_REST):
            yield tuple(part)
            part = []
    if part:
        yield tuple(part)


def _perform(part: _Excursion, state: set[Atom]) -> bool:
    """Apply the steps to `state` in place if all are applicable, and return whether they were."""
    reached = frozenset(state)
    for step in part:
        if not all_hold(step.preconditions, reached):
            return False
        reached = step.apply(reached)
    state.symmetric_difference_update(reached ^ state)
    return True


def _dependencies(parts: Sequence[_Excursion]) -> Iterator[set[int]]:
    """For each, the earlier ones that change an atom which it uses, or use one that it changes."""
    changer, users = dict[Atom, int](), defaultdict[Atom, set[int]](set)
    for number, part in enumerate(parts):
        changed = {e.atom for step in part for e in step.effects}
        used = changed | {need.atom for step in part for need in step.preconditions}
        changed, used = (
            {a for a in s if a.predicate not in HAND_PREDICATES} for s in (changed, used)
        )
        yield {changer[a] for a in used if a in changer}.union(*(users.pop(a, ()) for a in changed))
        changer |= dict.fromkeys(changed, number)
        for atom in used:
            users[atom].add(number)
