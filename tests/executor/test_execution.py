import math
import statistics

import pytest

from executor.simulation import shapes
from executor.simulation.simulator import Simulator
from tests.executor.audit import Audit
from tests.executor.running import failures, run
from world_model.errors import InputError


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
    monkeypatch.setattr(shapes, "_MASS_RANGE_KG", (30.0, 30.0))
    log = run("a on b", recover=False)
    assert failures(log)[0][1:] in [("(in-hand gripper a)", 4, 2), ("(not (on-top a table))", 3, 3)]
    assert not log.success
    assert [(str(g.condition), g.established_by) for g in log.unmet_goals] == [("(on-top a b)", 4)]


def test_a_tower_out_of_reach_is_refused_before_it_starts():
    with pytest.raises(InputError, match="tower of 7"):
        run(" on ".join("abcdefg"))


def test_more_towers_than_places_are_refused():
    with pytest.raises(InputError, match="no room for the 120 places"):
        run("b0 on b1", ", ".join(f"b{number}" for number in range(120)))


@pytest.mark.slow
def test_eighteen_cubes_have_room_on_the_table():
    assert not run("b16 on b17", ", ".join(f"b{number}" for number in range(18))).incidents


@pytest.mark.slow
def test_eight_blocks_have_room_on_the_table_and_on_a_tray():
    log = run(", ".join(f"{block} on tray" for block in "abcdefgh"), surfaces=["tray"])
    assert (log.success, log.incidents) == (True, ())


def test_the_panda_builds_a_tower_and_mends_a_slip():
    log = run("a on b on c", "b on a, c", "slip:a", simulator=Simulator("panda"))
    assert [condition for _, condition, *_ in failures(log)] == ["(in-hand gripper a)"]
    assert_tower(log, "abc")


def test_sensor_noise_is_in_what_is_measured_and_causes_no_failure():
    log = run("a on b on c", sensor_noise_mm=2, seed=3)
    assert not log.incidents
    (_, y, _), (_, below_y, _) = (log.final_centres_m[block] for block in "ab")
    assert 0.002 < abs(log.releases[-1][-1].right_cm - 100 * (below_y - y)) < 0.4
