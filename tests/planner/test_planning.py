import random

import pytest

from devtools.scoring import as_triples
from devtools.scripts import Act
from operator_gen.domain_file import domain_text
from planner.planning import TaskFiles, find_plan
from planner.task import Task, parse_task
from tests.scenes import EVERY_MOVE, ONE_STACK, carry_out, learned, script
from world_model.pddl_writer import problem_pddl
from world_model.scene import Scene


def plan(folder, lessons, task, timeout_s=60):
    files = TaskFiles(folder / "domain.pddl", folder / "problem.pddl")
    files.domain.write_text(domain_text(lessons))
    files.problem.write_text(problem_pddl(lessons.domain, task.problem()))
    return find_plan(lessons.domain, task, files, optimal=False, timeout_s=timeout_s)


def arrangement(rng, blocks):
    on = {}
    for block in rng.sample(blocks, len(blocks)):
        on[block] = rng.choice(["table", *(b for b in on if b not in on.values())])
    return on


@pytest.mark.parametrize("seed", range(6))
def test_any_rearrangement_gets_a_plan_that_real_blocks_allow(tmp_path, seed):
    rng = random.Random(seed)
    start, goal = (arrangement(rng, list("abcde")) for _ in range(2))
    found = plan(tmp_path, learned(EVERY_MOVE), Task(Scene(start), goal))
    assert found.optimal
    assert carry_out(start, as_triples(found.moves)) == goal


def test_a_domain_that_has_seen_only_stacking_cannot_unstack(tmp_path):
    found = plan(tmp_path, learned(ONE_STACK), parse_task("b on a", "a on b"))
    assert found.status == "unsolvable"
    assert "takes a block off another block" in found.explanation


def test_a_move_along_the_table_builds_no_tower(tmp_path):
    lessons = learned(script(Act("right", "red", "table", (-0.05, 0.08))))
    found = plan(tmp_path, lessons, parse_task("a on b"))
    assert found.status == "unsolvable"
    assert "puts a block on another block" in found.explanation


def test_running_out_of_time_is_not_called_unsolvable(tmp_path):
    task = parse_task(" on ".join(f"b{n}" for n in range(100)))
    assert plan(tmp_path, learned(EVERY_MOVE), task, timeout_s=0.05).status == "timeout"
