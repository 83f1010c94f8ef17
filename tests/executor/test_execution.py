import math

import pytest

from executor import tabletop
from executor.execution import execute
from planner.task import parse_task
from tests.planner.planning import FOUR_KINDS, plan
from world_model.errors import InputError


def run(goal, scene=None, surfaces=()):
    task = parse_task(goal, scene, surfaces)
    found = plan([*FOUR_KINDS, ("table", "tray")], task)
    return execute(task.scene, task.goal, found.steps, found.moves)


def assert_tower(log, top_first):
    base = log.final_centres_m[top_first[-1]]
    for level, block in enumerate(reversed(top_first)):
        x, y, z = log.final_centres_m[block]
        assert z == pytest.approx((level + 0.5) * log.block_size_m, abs=0.002)
        assert math.dist((x, y), base[:2]) < 0.005


def test_the_robot_builds_its_tallest_tower():
    log = run("a on b on c on d on e on f")
    assert log.success
    assert_tower(log, "abcdef")


def test_the_robot_turns_a_tower_upside_down():
    log = run("c on b on a on table", "a on b on c")
    assert log.success
    assert_tower(log, "cba")


def test_the_robot_puts_blocks_side_by_side_on_a_tray():
    log = run("a on tray, b on tray", surfaces=["tray"])
    assert log.success
    assert [log.final_centres_m[block][2] for block in "ab"] == pytest.approx(
        [0.035] * 2, abs=0.002
    )


def test_a_goal_that_already_holds_needs_no_motion():
    assert run("a on b", "a on b").success


def test_only_friction_holds_a_block_so_a_heavy_one_stays_behind(monkeypatch):
    monkeypatch.setattr(tabletop, "_BLOCK_MASS_KG", 30.0)
    log = run("a on b")
    assert not log.success
    assert log.unmet_goals[0].text.startswith("At the end, a is not on b, although step 4")


def test_a_tower_out_of_reach_is_refused_before_it_starts():
    with pytest.raises(InputError, match="tower of 7"):
        run(" on ".join("abcdefg"))
