"""The fewest moves whose demonstration would make a task solvable."""

from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from planner.blocks.solver import status_of
from planner.blocks.towers import misplaced
from planner.problem import Task
from planner.solver import Status
from world_model.logic import Domain, Operator
from world_model.ontology import TABLE, Kind
from world_model.scene import Move, Scene, Supports

Imagine = Callable[[Scene, Sequence[Move]], Domain]
"""The domain that would be learned if these moves were demonstrated from this scene."""

# Four moves can take a block off, and put one on, each kind of support.
_MOST_MOVES = 4
_TRIAL_S = 3.0


@dataclass(frozen=True)
class Advice:
    moves: tuple[Move, ...]
    """They can be performed one after the other. Empty if only the user's edits are in the way."""
    domain: Domain


def advise(task: Task, imagine: Imagine) -> Advice | None:
    """Breadth first, over one of each kind of move. A trial that runs out of time counts as no."""
    kinds = {**task.scene.kinds, TABLE: Kind.SUPPORT}
    waiting: deque[tuple[tuple[Move, ...], Supports]] = deque([((), task.scene.on)])
    seen, lessons_tried = set(), set()
    domains_tried: set[frozenset[Operator]] = set()
    while waiting:
        moves, on = waiting.popleft()
        lesson = frozenset((kinds[move.source], kinds[move.onto]) for move in moves)
        if lesson not in lessons_tried:
            lessons_tried.add(lesson)
            domain = imagine(task.scene, moves)
            uncosted = frozenset(replace(operator, cost=0) for operator in domain.operators)
            if uncosted not in domains_tried and status_of(domain, task, _TRIAL_S) == Status.SOLVED:
                return Advice(moves, domain)
            domains_tried.add(uncosted)
        shapes = _shapes(on, kinds)
        outlook = lesson, frozenset(Counter(shapes.values()).items())
        if len(moves) < _MOST_MOVES and outlook not in seen:
            seen.add(outlook)
            for move in _unlike_moves(on, shapes, task):
                waiting.append(((*moves, move), {**on, move.block: move.onto}))
    return None


def _shapes(on: Supports, kinds: dict[str, Kind]) -> dict[str, tuple[int, Kind]]:
    """For each tower's top, all that matters to the next few moves: its height and its ground."""
    towers = Scene(on).towers()
    return {tower[-1]: (min(len(tower), 3), kinds[on[tower[0]]]) for tower in towers}


def _unlike_moves(on: Supports, shapes: dict[str, tuple[int, Kind]], task: Task) -> Iterator[Move]:
    """Of moves between towers of the same shapes, the one that does most for the goal."""
    pending, wanted = misplaced(on, task.goal), set(task.goal.values())
    # Two towers of each shape are enough to choose from.
    tops, counts = [], Counter[tuple[int, Kind]]()
    for top in sorted(shapes, key=lambda top: top not in pending):
        counts[shapes[top]] += 1
        tops += [top] if counts[shapes[top]] <= 2 else []

    def oddness(move: Move) -> tuple[bool, ...]:
        return (
            move.source == move.onto,
            move.block not in pending,
            move.onto != task.goal.get(move.block) or move.onto in pending,
            move.onto in on and move.onto in wanted,
        )

    moves = (
        Move(top, on[top], onto)
        for top in tops
        for onto in (task.goal.get(top, TABLE), TABLE, *task.scene.surfaces, *tops)
        if onto != top and (onto in shapes or onto not in on)
    )
    unlike: dict[object, Move] = {}
    for move in sorted(moves, key=oddness):
        unlike.setdefault((shapes[move.block], shapes.get(move.onto, move.onto == TABLE)), move)
    yield from unlike.values()
