import math
import statistics

import pytest

from executor import tabletop
from executor.layout import layout_for
from tests.executor.audit import Audit
from tests.executor.running import failures, run
from world_model.errors import InputError
from world_model.scene import Move, Scene


def assert_tower(log, top_first):
    base = log.final_centres_m[top_first[-1]]
    for level, block in enumerate(reversed(top_first)):
        x, y, z = log.final_centres_m[block]
        assert z == pytest.approx((level + 0.5) * log.block_size_m, abs=0.002)
        assert math.dist((x, y), base[:2]) < 0.001


def test_the_robot_builds_its_tallest_tower():
    log = run("a on b on c on d on e on f")
    assert not log.incidents
    assert_tower(log, "abcdef")


def test_the_robot_turns_a_tower_upside_down_within_its_limits_and_touches_nothing(monkeypatch):
    audit = Audit(monkeypatch)
    log = run("c on b on a on table", "a on b on c, d on e on f on g on h")
    assert not log.incidents
    assert_tower(log, "cba")
    assert_tower(log, "defgh")
    assert 0.5 < audit.worst["share of top speed"] < 1.01
    assert audit.worst["past a limit"] < 1e-4
    assert audit.worst["overlap with itself m"] == 0
    assert audit.worst["arm's push n"] == 0
    assert audit.worst["overlap m"] < 0.001
    assert statistics.median(audit.gazes_deg) < 10


def test_what_is_measured_after_each_step_is_what_the_learned_operators_expect():
    log = run("b on a", "a on b")
    assert len(log.steps) == 10
    for done in log.steps:
        assert done.after == done.step.apply(done.before), done.step


def test_the_robot_puts_blocks_side_by_side_on_a_tray():
    log = run("a on tray, b on tray", surfaces=["tray"])
    assert log.success
    assert [log.final_centres_m[block][2] for block in "ab"] == pytest.approx(
        [0.035] * 2, abs=0.002
    )


def test_a_goal_that_already_holds_needs_no_motion():
    assert run("a on b", "a on b").success


def test_only_friction_holds_a_block_so_a_heavy_one_stays_behind(monkeypatch):
    monkeypatch.setattr(tabletop, "BLOCK_MASS_KG", 30.0)
    log = run("a on b", recover=False)
    assert failures(log)[0][1:] in [("(in-hand gripper a)", 4, 2), ("(not (on-top a table))", 3, 3)]
    assert not log.success
    assert log.unmet_goals[0].text.startswith("At the end, a is not on b, although step 4")


def test_a_tower_out_of_reach_is_refused_before_it_starts():
    with pytest.raises(InputError, match="tower of 7"):
        run(" on ".join("abcdefg"))


def test_more_towers_than_places_are_refused_with_the_limit():
    with pytest.raises(InputError, match=r"reaches 18 places.* needs 19 on the table"):
        run("b0 on b1", ", ".join(f"b{number}" for number in range(19)))


def test_eight_blocks_have_room_on_the_table_and_on_a_tray():
    scene = Scene.of_blocks(dict.fromkeys("abcdefgh", "table"), ("tray",))
    spots = layout_for(scene, [Move(block, "table", "tray") for block in scene.on]).spots
    assert min(map(len, spots.values())) >= 8
