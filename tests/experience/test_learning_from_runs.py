"""A robot that has two ways to do a thing, and is bad at one."""

import csv
import json
import shutil
from pathlib import Path

import pytest
from distributed import LocalCluster

from demo2plan import Demo2PlanError, Project
from devtools.weak_robots import Defect, WeakRobot, teach
from examples.own_robot import Arm
from tests.tasks.showing import scene_file

NO_PUSH = """
from own_robot import Arm

class NoPush(Arm):
    name = "../Lab arm"
    def __init__(self):
        self.on, self.held = {"red": "table", "blue": "table"}, None
    def perform(self, step):
        if step.activity == "push":
            raise RuntimeError("cannot push")
        super().perform(step)
"""


class Pretender(Arm):
    """It drops what `drops` is true of, and raises if `raises` is true of a step."""

    def __init__(self, on, drops=lambda name: False, raises=lambda step, on: False):
        self.on, self.held, self.drops, self.raises = dict(on), None, drops, raises

    def perform(self, step):
        if self.raises(step, self.on):
            raise RuntimeError("no")
        if step.activity == "push":
            self.on[step.object] = step.target
        elif step.activity == "put" and self.drops(step.object):
            self.held = None
        else:
            super().perform(step)


@pytest.fixture(scope="module")
def _carrying(tmp_path_factory):
    return teach(Defect("wide"), tmp_path_factory.mktemp("carrying")).workspace


@pytest.fixture
def carrying(_carrying, tmp_path):
    """It has been shown a push onto a mat once, and a carry twice."""
    return Project(shutil.copytree(_carrying, tmp_path / "workspace"))


def onto_the_mat(project, width_m, goal="box on mat", limit_m=0.07, **options):
    objects = [
        {"name": "box", "size": [width_m, width_m, 0.04]},
        {"name": "mat", "kind": "surface"},
    ]
    robot = Pretender({"box": "table"}, drops=lambda _: width_m > limit_m)
    return project.run(goal, scene_file(project.workspace.parent, objects), robot=robot, **options)


def learn_of_wide_things(project):
    widths_m = [0.04 + n / 500 for n in range(12)] + [0.08, 0.09, 0.085, 0.075]
    return [onto_the_mat(project, width_m, experience=False) for width_m in widths_m]


@pytest.mark.slow
def test_a_robot_whose_push_raises_carries_in_its_first_run_and_then_stops_pushing(data, demo2plan):
    shutil.copy(Path(__file__).parents[2] / "examples" / "own_robot.py", demo2plan.folder)
    (demo2plan.folder / "mine.py").write_text(NO_PUSH)
    demo2plan("add", data / "cases" / "logs" / "push-or-carry.csv")
    shown, run = demo2plan.domain, ("run", "red on mat, blue on mat", "--robot", "mine.py:NoPush")
    first, second = (demo2plan(*run, "--json").json for _ in range(2))
    assert (first["success"], len(first["failures"]), second["failures"]) == (True, 2, [])
    assert "2 of 2 tries to push" in second["plan"]["experience"][0]
    found = demo2plan("experience", "--json").json
    assert found["steps"][0] == {
        "operator": "push-from-table-on-surface",
        "tries": 2,
        "failures": 2,
    }
    assert (found["rules"], demo2plan.domain) == ([], shown)
    assert Path(found["domain"]).parent == demo2plan.workspace / "experience"

    def pushes(*options):
        return "push" in str(demo2plan("plan", "red on mat", *options, "--json").json["steps"])

    assert [pushes(), pushes("--robot", "tiago"), pushes("--robot", "../lab ARM")] == [1, 1, 0]
    assert demo2plan(*run, "--no-experience", "--json").json["failures"]
    assert "is kept in" in demo2plan("experience", "--robot", "mine.py:NoPush", "--forget").out
    assert pushes("--robot", "mine.py:NoPush")


def test_with_no_other_way_a_step_is_tried_three_times(taught):
    run = Project(taught.workspace).run(
        "a on b", robot=Pretender({"a": "table", "b": "table"}, bool)
    )
    assert (len(run.failures), run.stopped) == (3, "The same step has gone wrong 3 times.")


def test_a_skill_that_keeps_failing_is_given_up_for_all_objects(tmp_path):
    project, on = teach(Defect("skill", "push"), tmp_path), dict.fromkeys("abcdef", "table")
    robot = Pretender(on, raises=lambda step, _: step.activity == "push")
    run = project.run(", ".join(f"{name} on mat" for name in on), robot=robot)
    assert (run.success, len(run.failures)) == (True, 2)


def test_drops_of_wide_things_become_a_precondition_of_that_robot(carrying, tmp_path):
    runs = learn_of_wide_things(carrying)
    assert all(run.success for run in runs)
    assert "I have learned a rule. I do not lift things wider than 7 cm." in str(
        [r.experience_changes for r in runs]
    )
    wide, narrow = onto_the_mat(carrying, 0.095), onto_the_mat(carrying, 0.05)
    assert [run.plan.moves[0].how for run in (wide, narrow)] == ["push", "carry"]
    assert not wide.failures
    assert "4 of 4 things wider than 7 cm, and none of 12 others" in str(wide.plan)

    folder = tmp_path / "exported"
    scene = scene_file(tmp_path, [{"name": "box", "size": [0.09, 0.09, 0.04]}])
    found = carrying.plan("box on mat", scene, robot="Pretender")
    carrying.export("strips", folder, found)
    solved = carrying.solve(folder / "domain.pddl", folder / "problem.pddl").to_json()
    assert "width-over-70-mm" in (folder / "domain.pddl").read_text()
    assert "push" in str(solved["steps"])
    assert (
        carrying.solve(carrying.experience().path, found.problem_path).to_json()["cost"]
        == found.cost
    )


def test_a_mended_robot_ends_its_rule(carrying):
    learn_of_wide_things(carrying)
    runs = [onto_the_mat(carrying, 0.09, limit_m=1, experience=False) for _ in range(3)]
    assert runs[-1].experience_changes == (
        "This rule has ended: I do not lift things wider than 7 cm.",
    )
    assert onto_the_mat(carrying, 0.09, limit_m=1).plan.moves[0].how == "carry"


@pytest.mark.slow
def test_the_table_of_tries_gives_the_causal_learner_the_same_cause(carrying, tmp_path):
    for _ in range(2):
        learn_of_wide_things(carrying)
    carrying.experience(output=tmp_path / "tries.csv")
    rows = list(csv.DictReader((tmp_path / "tries.csv").open()))
    assert {row["skill"] for row in rows if row["success"] == "0"} == {"put"}
    causes = str(carrying.learn_causes(tmp_path / "tries.csv", "success", "tries"))
    assert "width_cm" in causes or "depth_cm" in causes


def test_a_robot_that_fails_high_up_builds_low_or_says_why_it_cannot(taught):
    project = Project(taught.workspace)

    def robot(on):
        def is_high(step, on):
            return step.activity == "stack" and on.get(step.target, "table") != "table"

        return Pretender(on, raises=is_high)

    for _ in range(7):
        project.run("c on b on a", robot=robot(dict.fromkeys("abc", "table")), experience=False)
    (rule,) = project.experience().rules
    assert rule.text == "I do not set down things that go onto a tower 2 or more high."
    run = project.run("c on b", robot=robot({"a": "table", "b": "a", "c": "table"}))
    assert (run.success, run.failures, [move.block for move in run.plan.moves]) == (
        True,
        (),
        ["b", "c"],
    )
    refusal = taught("plan", "x on y on z", "--robot", "pretender", status=1).out
    assert f"has me set down x. {project.experience().rules[0]} To have it try" in refusal
    assert project.plan("x on y on z").steps


def test_a_state_can_become_a_precondition(carrying):
    def run(is_wet, **options):
        robot = Pretender({"box": "table"}, drops=lambda _: is_wet)
        scene = "box on table" + ", box is wet" * is_wet
        return carrying.run("box on mat", scene, robot=robot, **options)

    for number in range(16):
        run(number % 3 == 0, experience=False)
    assert "(not (wet ?" in carrying.experience().pddl
    assert [run(is_wet).plan.moves[0].how for is_wet in (True, False)] == ["push", "carry"]


def test_a_thing_that_is_taken_away_is_not_the_robots_failure(carrying):
    class Robbed(Pretender):
        def perform(self, step):
            self.on.pop("box", None)

    assert not carrying.run("box on mat", robot=Robbed({"box": "table"})).success
    assert carrying.experience().failures == 0


def test_a_damaged_record_is_named_and_can_be_forgotten(carrying):
    onto_the_mat(carrying, 0.05)
    (path := carrying.workspace / "experience" / "pretender.json").write_text("{")
    with pytest.raises(Demo2PlanError, match=f"{path} is damaged"):
        onto_the_mat(carrying, 0.05)
    carrying.experience(forget=True)
    assert onto_the_mat(carrying, 0.05).success


@pytest.mark.slow
def test_injected_faults_teach_nothing(taught):
    taught("run", "red on blue", "--fault", "slip:red")
    taught("run", "red on blue", "--noise", "0.1")
    assert taught("experience", "--json").json["steps"] == []
    taught("run", "red on blue")
    assert {(s["tries"], s["failures"]) for s in taught("experience", "--json").json["steps"]} == {
        (1, 0)
    }


@pytest.mark.slow
def test_practice_names_a_weakness_that_acts_in_the_physics(tmp_path):
    defect = Defect("tower", "idle-motion", 1)
    (rule,) = teach(defect, tmp_path).practise(20, robot=WeakRobot(defect), jobs=2).rules
    assert defect.is_named_by(rule)


@pytest.mark.slow
def test_practice_is_the_same_on_any_number_of_cores_and_new_each_time(taught):
    def tries(*options):
        taught("practise", "--runs", 3, "--seed", 5, *options)
        attempts = json.loads((taught.workspace / "experience" / "tiago.json").read_text())[
            "attempts"
        ]
        return [attempt["circumstances"] for attempt in attempts]

    first = tries("--jobs", 1)
    taught("experience", "--forget")
    assert tries("--jobs", 2) == first
    taught("experience", "--forget")
    with LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None) as cluster:
        assert tries("--scheduler", cluster.scheduler_address) == first
        assert cluster.scheduler.n_tasks > 0
    assert tries()[len(first) :] != first


CLUMSY_AT_FIRST = """
from demo2plan import Simulator

class Clumsy(Simulator):
    def __init__(self):
        super().__init__()
        self.reaches = 0
        self.skills = {**Simulator.skills, "reach": self.reach}
    def reach(self, robot, step):
        self.reaches += 1
        if self.reaches == 1:
            raise RuntimeError("not awake")
        Simulator.skills["reach"](robot, step)
"""


@pytest.mark.slow
def test_a_simulator_of_ones_own_may_raise_and_keeps_its_state_on_each_core(taught):
    (taught.folder / "mine.py").write_text(CLUMSY_AT_FIRST)
    found = taught("practise", "--runs", 5, "--jobs", 2, "--robot", "mine.py:Clumsy", "--json").json
    assert found["robot"] == "Clumsy"
    assert sum(step["failures"] for step in found["steps"]) in (1, 2)
    run = taught("run", "red on blue", "--robot", "mine.py:Clumsy").out
    assert "RuntimeError: not awake (mine.py, line 12)" in run


def test_practice_needs_a_simulated_robot(carrying):
    with pytest.raises(Demo2PlanError, match="needs a simulated robot"):
        carrying.practise(robot=Arm())
