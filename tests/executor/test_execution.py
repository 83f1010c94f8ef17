import math

import pytest

from devtools.scripts import Act
from executor import tabletop
from executor.execution import execute
from planner.task import parse_task
from tests.planner.test_planning import plan
from tests.scenes import EVERY_MOVE, learned, script
from world_model.errors import InputError

ON_AND_OFF_A_TRAY = script(
    Act("right", "red", "tray", (0.0, 0.1)),
    Act("right", "red", "blue"),
    spots={"tray": (0.0, 0.1)},
    surfaces=("tray",),
)


def run(folder, goal, scene=None, surfaces=()):
    task = parse_task(goal, scene, surfaces)
    found = plan(folder, learned(EVERY_MOVE, ON_AND_OFF_A_TRAY), task)
    return execute(task.scene, task.goal, found.steps, found.moves)


def assert_tower(log, top_first):
    base = log.final_centres_m[top_first[-1]]
    for level, block in enumerate(reversed(top_first)):
        x, y, z = log.final_centres_m[block]
        assert z == pytest.approx((level + 0.5) * log.block_size_m, abs=0.002)
        assert math.dist((x, y), base[:2]) < 0.005


def test_the_robot_builds_its_tallest_tower(tmp_path):
    log = run(tmp_path, "a on b on c on d on e on f")
    assert log.success
    assert_tower(log, "abcdef")


def test_the_robot_turns_a_tower_upside_down(tmp_path):
    log = run(tmp_path, "c on b on a on table", "a on b on c")
    assert log.success
    assert_tower(log, "cba")


def test_the_robot_puts_blocks_side_by_side_on_a_tray(tmp_path):
    log = run(tmp_path, "a on tray, b on tray", surfaces=["tray"])
    assert log.success
    assert [log.final_centres_m[block][2] for block in "ab"] == pytest.approx(
        [0.035] * 2, abs=0.002
    )


def test_a_goal_that_already_holds_needs_no_motion(tmp_path):
    assert run(tmp_path, "a on b", "a on b").success


def test_only_friction_holds_a_block_so_a_heavy_one_stays_behind(tmp_path, monkeypatch):
    monkeypatch.setattr(tabletop, "_BLOCK_MASS_KG", 30.0)
    log = run(tmp_path, "a on b")
    assert not log.success
    assert log.unmet_goals[0].text.startswith("At the end, a is not on b, although step 4")


def test_a_tower_out_of_reach_is_refused_before_it_starts(tmp_path):
    with pytest.raises(InputError, match="tower of 7"):
        run(tmp_path, " on ".join("abcdefg"))
