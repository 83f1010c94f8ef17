"""A user's robot, through the public interface."""

import json
import math
import threading
from pathlib import Path

import pytest

from demo2plan import Demo2PlanError, Project
from examples.own_robot import Arm

EXAMPLE = Path(__file__).parents[2] / "examples" / "own_robot.py"
CLUMSY = """
import sys
sys.modules["pybullet"] = None
sys.path.append({folder!r})
from own_robot import Arm

class Clumsy(Arm):
    drops = 1
    def perform(self, step):
        print("doing", step)
        super().perform(step)
        if step.activity == "put" and self.drops:
            self.drops, self.held, self.on[step.object] = 0, None, "table"
"""


@pytest.fixture
def project(taught):
    return Project(taught.workspace)


def told(run):
    return [(failure.kind, failure.condition, failure.step) for failure in run.failures]


def test_the_scene_is_what_it_observes_and_each_step_is_described(project):
    class Noting(Arm):
        def perform(self, step):
            steps.append((step.activity, step.object, step.target))
            assert str(step) == f"({step.step.name} {' '.join(step.arguments)})"
            super().perform(step)

    arm, steps = Noting(), []
    arm.on["cup"] = "jar"
    run = project.run("jar on cup", robot=arm)
    assert (run.success, run.failures, run.warnings) == (True, (), ())
    assert arm.on == {"cup": "table", "jar": "cup"}
    assert steps[2:5] == [
        ("put", "cup", None),
        ("stack", "cup", "table"),
        ("idle-motion", "cup", "table"),
    ]


def test_a_drop_is_told_mended_and_can_be_asked_about_without_pybullet(taught):
    (taught.folder / "mine.py").write_text(CLUMSY.format(folder=str(EXAMPLE.parent)))
    outcome = taught("run", "jar on cup", "--robot", "mine:Clumsy", "--json")
    (failure,) = outcome.json["failures"]
    assert (failure["condition"], failure["step"]) == ("(in-hand gripper jar)", 4)
    assert (outcome.json["success"], outcome.json["replans"]) == (True, 1)
    assert "doing (take gripper jar)" in outcome.err
    assert "I plan again" in taught("ask", "When do you plan again?").out
    assert "no stored poses" in taught("film", "run.mp4", status=2).err


def test_one_that_lifts_as_it_takes_and_lets_go_as_it_stacks_has_no_failure(project):
    class Brisk(Arm):
        def perform(self, step):
            if step.activity == "take":
                self.held = step.object
                del self.on[step.object]
            elif step.activity == "stack":
                self.held, self.on[step.object] = None, step.target

    run = project.run("jar on cup", robot=Brisk())
    assert (run.success, run.failures) == (True, ())


def test_one_that_does_nothing_is_not_believed(project):
    class Lazy(Arm):
        def perform(self, step):
            pass

    run = project.run("jar on cup", robot=Lazy())
    assert told(run)[0] == ("effect", "(in-hand gripper jar)", 2)
    assert not run.success


def test_what_it_cannot_sense_is_taken_on_trust_and_said_to_be(project):
    class Blind:
        senses = ()

        def observe(self):
            return []

        def perform(self, step):
            pass

    run = project.run("jar on cup", robot=Blind())
    assert run.success
    assert "does not measure" in run.warnings[0]
    assert "on-top" in run.to_json()["trusted"]


def test_a_thing_that_it_no_longer_reports_is_gone(project):
    class Robbed(Arm):
        def perform(self, step):
            self.on.pop("cup", None)
            super().perform(step)

    assert "cup is gone, and the goal needs it" in str(project.run("jar on cup", robot=Robbed()))


@pytest.mark.parametrize(("jams", "success"), [(1, True), (math.inf, False)])
def test_an_exception_is_that_steps_failure(project, jams, success):
    class Jamming(Arm):
        count = 0

        def perform(self, step):
            if step.activity == "stack" and self.count < jams:
                self.count += 1
                raise TimeoutError("the wrist is jammed")
            super().perform(step)

    run = project.run("jar on cup", robot=Jamming())
    assert told(run)[0] == ("effect", "(on-top jar cup)", 4)
    assert run.failures[0].text.startswith(
        "Step 4, stack jar on cup, failed. The robot's perform() raised TimeoutError: the wrist "
        "is jammed (test_own_robot.py, line "
    )
    assert run.success == json.loads(run.record.read_text())["success"] == success


def test_one_that_hangs_is_left_and_asked_nothing_more(project):
    class Hanging(Arm):
        def perform(self, step):
            if step.activity == "idle-motion":
                calls.clear()
                freed.wait()
            super().perform(step)

        def observe(self):
            calls.append("observe")
            return super().observe()

    calls, freed = [], threading.Event()
    run = project.run("jar on cup", robot=Hanging(), step_timeout_s=1)
    freed.set()
    assert (run.success, calls, run.failures[0].step) == (False, [], 5)
    assert "did not return within 1 s" in json.loads(run.record.read_text())["stopped"]


@pytest.mark.parametrize("from_step", [0, 2])
@pytest.mark.parametrize(
    ("report", "complaint"),
    [
        (None, "returned None"),
        ("(on-top cup table)", "should give a list"),
        ([42], "42, which is no atom"),
        (["(on-top cup table))"], "which is no atom"),
        (["(on-top cup)"], "not of the form"),
        (["(flying cup)"], "not among its senses"),
        (["(on-top cup jar)", "(on-top jar cup)"], "round in a circle"),
        (["(on-top table cup)"], "cannot be"),
        (["(on-top cup table)", "(on-top cup jar)"], "also has cup elsewhere"),
        (iter(lambda: "(on-top cup table)", None), "over 100,000 atoms"),
    ],
)
def test_nonsense_stops_the_run_and_is_quoted_in_its_record(project, report, complaint, from_step):
    class Raving(Arm):
        steps = 0

        def observe(self):
            return report if self.steps >= from_step else super().observe()

        def perform(self, step):
            self.steps += 1
            super().perform(step)

    arm = Raving()
    run = project.run("jar on cup", robot=arm)
    assert (run.success, arm.steps) == (False, from_step)
    assert complaint in json.loads(run.record.read_text())["failures"][0]["text"]


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"robot": object()}, "has no `senses`"),
        ({"robot": Arm}, "is a class"),
        ({"robot": "ur5"}, "Give tiago, panda"),
        ({"robot": "no_such_module:Arm"}, "No module named"),
        ({"robot": "arm.py"}, "Name the robot's class too, as in arm.py:CLASS"),
        ({"robot": f"{EXAMPLE}:Leg"}, "has no Leg"),
        ({"robot": Arm(), "faults": "slip:jar"}, "need a simulated robot"),
    ],
)
def test_what_is_no_robot_is_refused(project, options, complaint):
    with pytest.raises(Demo2PlanError, match=complaint):
        project.run("jar on cup", **options)


def test_an_operator_that_is_renamed_keeps_its_skill(taught, project):
    (taught.workspace / "domain.pddl").write_text(
        taught.domain.replace("(:action take ", "(:action grab ")
    )
    run = project.run("jar on cup", robot=Arm())
    assert "(grab gripper jar)" in run.plan.steps
    assert (run.success, run.failures) == (True, ())


def test_a_goal_is_not_reached_while_the_gripper_keeps_hold(project):
    class Clinging(Arm):
        def perform(self, step):
            if step.activity != "idle-motion":
                super().perform(step)

    assert "missed the goal: the gripper holds jar" in str(
        project.run("jar on cup", robot=Clinging())
    )
