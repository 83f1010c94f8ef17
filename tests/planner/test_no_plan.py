import random
from functools import cache
from itertools import combinations

import pytest

from devtools.scoring import as_triples
from devtools.scripts import arrangement
from tests.planner.planning import FOUR_KINDS, plan
from tests.scenes import blocks_task, carry_out, parse_task

SUBSETS = [kinds for size in range(5) for kinds in combinations(FOUR_KINDS, size)]


def moves_from(on, grounds):
    tops = [block for block in on if block not in on.values()]
    return [(b, on[b], onto) for b in tops for onto in (*grounds, *tops) if onto not in (b, on[b])]


def kind_of(move, on):
    return tuple("block" if name in on else name for name in move[1:])


class Oracle:
    """Brute force. Picking up and setting down are learned apart, so they combine freely."""

    def __init__(self, task):
        self.start, self.goal = task.scene.on, task.goal_supports
        self.grounds = ("table", *task.scene.surfaces)
        self._reaches = cache(self._search)

    def solvable(self, kinds):
        return self._reaches(*(frozenset(kind[end] for kind in kinds) for end in (0, 1)))

    def fewest_to_show(self, kinds):
        layer, count = [(self.start, frozenset(kinds))], 0
        while not any(self.solvable(known) for _, known in layer):
            count += 1
            layer = [
                (on | {move[0]: move[2]}, known | {kind_of(move, on)})
                for on, known in layer
                for move in moves_from(on, self.grounds)
            ]
        return count

    def _search(self, sources, targets):
        waiting, seen = [self.start], set()
        while waiting:
            on = waiting.pop()
            if self.goal.items() <= on.items():
                return True
            for move in moves_from(on, self.grounds):
                source, target = kind_of(move, on)
                after = on | {move[0]: move[2]}
                if source in sources and target in targets and tuple(after.values()) not in seen:
                    seen.add(tuple(after.values()))
                    waiting.append(after)
        return False


def check_against_oracle(kinds, task):
    oracle, found = Oracle(task), plan(kinds, task)
    assert found.status == ("solved" if oracle.solvable(kinds) else "unsolvable")
    advised = as_triples(found.demonstrate)
    carry_out(task.scene.on, advised, task.scene.surfaces)
    assert len(advised) == oracle.fewest_to_show(kinds)
    assert oracle.solvable([*kinds, *(kind_of(move, task.scene.on) for move in advised)])
    if advised:
        assert " cannot " in found.explanation
        assert "Nothing you have shown" in found.explanation


def random_task(rng, surfaces=()):
    blocks = list("abcde"[: rng.randint(2, 5)])
    start, goal = (arrangement(rng, blocks, ("table", *surfaces)) for _ in range(2))
    wanted = dict(rng.sample(sorted(goal.items()), rng.randint(1, len(goal))))
    return blocks_task(wanted, start, surfaces)


@pytest.mark.parametrize("kinds", SUBSETS, ids=str)
def test_the_advice_works_and_no_shorter_would(kinds):
    rng = random.Random(str(kinds))
    typed = [("b on a", "a on b"), ("a on c", "a on b, c"), ("c on b on a", "a on b on c")]
    for task in [*(parse_task(*pair) for pair in typed), *(random_task(rng) for _ in range(6))]:
        check_against_oracle(kinds, task)


@pytest.mark.parametrize("seed", range(12))
def test_the_advice_knows_surfaces(seed):
    rng, places = random.Random(seed), ("table", "block", "tray")
    kinds = [(rng.choice(places), rng.choice(places)) for _ in range(seed % 3)]
    check_against_oracle(kinds, random_task(rng, ("tray",)))


def test_the_explanation_names_the_goal_and_what_blocks_it():
    found = plan([("table", "block")], parse_task("b on c", "a on b, c"))
    assert found.explanation.startswith("b cannot get onto c: nothing may be on b, but a is.")
    assert "Nothing you have shown takes a block off another block." in found.explanation
    assert as_triples(found.demonstrate) == [("a", "b", "table")]


@pytest.mark.parametrize("kinds", [[("table", "block")], [("table", "block"), ("block", "block")]])
@pytest.mark.slow
def test_no_plan_is_proven_at_the_largest_size(kinds):
    names = [f"b{number}" for number in range(500)]
    towers = ", ".join(" on ".join(names[first::5]) for first in range(5))
    found = plan(kinds, parse_task(" on ".join(reversed(names)), towers))
    assert found.status == "unsolvable"
    assert len(found.demonstrate) == 1
