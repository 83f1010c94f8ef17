import math

import pytest

from executor.simulation import disturbances
from explainer.failures import report, reports
from tests.executor.running import failures, run
from tests.planner.test_edited_domains import edited

pytestmark = pytest.mark.slow


def test_a_slip_is_told_by_the_step_that_needs_the_block_and_is_mended():
    log = run("a on b", None, "slip:a")
    assert report(log.incidents[0]).text == (
        "Step 4, stack a on b, needs (in-hand gripper a): I am not holding a. Step 2, take a, had "
        "made it true; it stopped being true during step 3, lift a. In that step, a slipped from "
        "my gripper and fell 8 cm. I see that a is on the table."
    )
    assert (log.success, log.replans) == (True, 1)


def test_a_knock_waits_for_a_block_that_is_parked_to_be_stacked():
    log = run("a on b on c", "a on b, c", "knock:a")
    assert failures(log) == [("goal", "(on-top a b)", 15, 14)]
    assert log.success


def test_a_block_that_is_knocked_off_a_tray_is_put_back():
    log = run("a on tray", None, "knock:a", surfaces=["tray"])
    assert failures(log) == [("goal", "(on-top a tray)", 5, 4)]
    assert log.final_centres_m["a"][2] == pytest.approx(0.035, abs=0.002)


def test_a_small_offset_is_to_the_robots_right_and_away_and_is_no_failure():
    log = run("a on b", None, "offset:a:1.5,0.8,1")
    (ax, ay, _), (bx, by, _) = log.final_centres_m["a"], log.final_centres_m["b"]
    assert (ax - bx, ay - by) == pytest.approx((0.008, -0.015), abs=0.002)
    assert not log.incidents


def test_a_tower_that_topples_is_blamed_on_its_lowest_fall_and_is_rebuilt():
    log = run("a on b on c", None, "offset:b:0,-1.9,0", "offset:a:0,-1.9,0")
    assert failures(log)[0] == ("goal", "(on-top b c)", 10, 4)
    assert log.success


@pytest.mark.parametrize(("goal", "offset"), [("a on b", "0,-10,12"), ("a on b on c", "0,-10,0")])
def test_a_block_that_is_dropped_near_the_body_is_fetched(goal, offset):
    log = run(goal, None, f"offset:a:{offset}")
    assert (log.success, log.replans) == (True, 1)


def test_a_block_that_is_gone_stops_the_run_only_if_the_goal_needs_it():
    log = run("a on b", None, "remove:b")
    assert failures(log) == [("precondition", "(resting b)", 4, None)]
    assert log.stopped == "b is gone, and the goal needs it."
    log = run("a on b", "a on c on d, b", "remove:c")
    assert failures(log) == [("precondition", "(on-top a c)", 3, None)]
    assert log.success


def test_a_block_on_the_floor_stops_the_run(monkeypatch):
    monkeypatch.setattr(disturbances, "_PUSH_M_S", 4.0)
    log = run("a on b", None, "knock:a", seed=1)
    assert log.final_centres_m["a"][2] < -0.3
    assert log.stopped == "a has fallen off the table, and the goal needs it."


def test_recovery_makes_no_move_that_was_never_shown():
    log = run("a on c", "a on b, c", "slip:a", kinds=(("block", "block"),))
    assert not log.success
    assert "Nothing you have shown takes a block off the table" in log.stopped
    assert "record a move of a from the table onto" in log.stopped


def test_a_block_that_is_held_beside_its_support_is_set_down_by_learned_steps():
    log = run("a on b", noise_cm=2, seed=23)
    assert failures(log)[0] == ("effect", "(on-top a b)", 4, 4)
    assert log.steps[4].step.name == "stack-on-block"
    assert log.success


def test_the_robot_gives_up_when_the_same_thing_keeps_failing():
    log = run("a on b", None, *["knock:a"] * 4)
    assert (log.success, log.replans, log.unstruck) == (False, 2, ("a is knocked off",))
    assert "3 times" in log.stopped


def test_noise_has_the_spread_that_was_asked_for():
    poses = run("a on b, c on d, e on f", noise_cm=0.4, seed=1).final_centres_m
    errors_m = [math.dist(poses[top][:2], poses[below][:2]) for top, below in ("ab", "cd", "ef")]
    assert 0.002 < math.hypot(*errors_m) / math.sqrt(6) < 0.008


def test_a_domain_that_forgets_clear_is_told_what_then_goes_wrong():
    log = run(
        "c on b",
        "a on b, c",
        domain=edited(("      (clear ?below)\n      (clear ?top)", "      (clear ?top)")),
    )
    assert [report(incident).text for incident in log.incidents] == [
        "Step 4, stack c on b, was to give (on-top c b): c is not on b. I see that c is "
        "still in my gripper and a is on b. I cannot set c on b: a is in the way."
    ]
    assert log.stopped == "I cannot set c on b: a is in the way."
    assert log.final_centres_m["a"][2] == pytest.approx(0.075, abs=0.001)


def test_a_block_that_is_held_beside_its_support_is_not_said_to_have_fallen():
    (incident,) = run("c on d", noise_cm=3, seed=2, recover=False).incidents
    assert report(incident).text.endswith(
        "I see that c is still in my gripper. It missed because c was held 7.0 cm too far away at "
        "step 4."
    )


def test_a_step_that_a_new_plan_replaces_is_named_and_not_numbered():
    (told,) = reports(run("a on b", None, "slip:a"))
    assert told.text.startswith("I had still to stack a on b, which needs (in-hand gripper a)")
    assert told.step == 4
