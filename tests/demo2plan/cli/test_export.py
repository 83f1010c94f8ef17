"""Exports, given to the tools that they are for."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from py_trees.common import Status
from unified_planning.engines import ValidationResultStatus
from unified_planning.io import PDDLReader
from unified_planning.shortcuts import PlanValidator, get_environment

from demo2plan import Project
from devtools.performance import Performance
from devtools.scripts import Script, ScriptedMove
from devtools.tasks.cases import TASKS
from devtools.tasks.trials import write_case
from devtools.track_recording import write_track_log
from examples.own_robot import Arm
from tests.planner.plansys2_forms import assert_plansys2_reads

SUSSMAN = ("a on b on c", "--scene", "c on a, b")


def is_valid(folder):
    get_environment().credits_stream = None
    reader = PDDLReader()
    problem = reader.parse_problem(
        *(str(folder / f"{name}.pddl") for name in ("domain", "problem"))
    )
    plan = reader.parse_plan(problem, str(folder / "plan.txt"))
    with PlanValidator(problem_kind=problem.kind, plan_kind=plan.kind) as validator:
        return validator.validate(problem, plan).status == ValidationResultStatus.VALID


def pyperplan(folder):
    """It is GPL, so it is run and not imported."""
    command = [sys.executable, "-m", "pyperplan", "domain.pddl", "problem.pddl"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return folder / "problem.pddl.soln"


def test_the_compact_domain_is_kept_beside_the_full_one(taught):
    shown = taught("domain", "--compact", "--json").json
    assert [o["name"] for o in shown["operators"]] == ["pick-up", "unstack", "put-down", "stack"]
    assert "; Put the block ?top on the block ?below." in Path(shown["path"]).read_text()
    for _ in range(2):
        taught("correct", "moves", "--move", "1", "--drop")
    assert Path(shown["path"]).read_text() == Project(taught.workspace).compact_domain().pddl


def test_pyperplan_solves_strips_and_the_robot_follows_its_plan(taught):
    paths = taught("export", "strips", *SUSSMAN, "-o", "out", "--json").json["paths"]
    assert [Path(path).name for path in paths] == ["domain.pddl", "problem.pddl", "plan.txt"]
    solution = pyperplan(taught.folder / "out")
    assert len(solution.read_text().splitlines()) == 6
    run = taught("run", *SUSSMAN, "--plan", solution, "--json").json
    assert (run["success"], len(run["steps"])) == (True, 15)
    solution.write_text("(pick-up a)\n")
    assert "needs (clear a)" in taught("run", *SUSSMAN, "--plan", solution, status=2).err


@pytest.mark.slow
@pytest.mark.parametrize("name", TASKS)
def test_every_form_of_every_task_is_valid(name, tmp_path):
    case, project = write_case(TASKS[name], 0, tmp_path), Project(tmp_path / "workspace")
    project.add(tmp_path / "shown.csv", facts=case.facts_shown)
    task = {"goal": case.goal, "scene": tmp_path / "scene.json", "facts": case.facts}
    plan = project.plan(**task)
    for form in ("compact", "strips", "plansys2"):
        project.export(form, tmp_path / form, plan)
        assert is_valid(tmp_path / form)
        assert project.plan(**task, steps=tmp_path / form / "plan.txt").moves == plan.moves
    assert_plansys2_reads(tmp_path / "plansys2")
    if name != "packing":  # Breadth-first search takes minutes over that one.
        assert project.plan(**task, steps=pyperplan(tmp_path / "strips")).status == "solved"


def test_plansys2_has_the_demonstrated_durations_and_no_negative_condition(taught):
    taught("export", "plansys2", *SUSSMAN, "-o", "out")
    folder, (demo,) = taught.folder / "out", taught("demos", "--json").json["demos"]
    problem = PDDLReader().parse_problem(str(folder / "domain.pddl"), str(folder / "problem.pddl"))
    assert not problem.kind.has_negative_conditions()
    assert is_valid(folder)
    total_s = sum(float(action.duration.lower.constant_value()) for action in problem.actions)
    assert 2 * total_s == pytest.approx(demo["segments"][-1]["end_s"], rel=0.25)
    commands = (folder / "commands.txt").read_text().splitlines()
    assert {"set instance a block", "set predicate (on_top c a)"} < set(commands)
    assert commands[-1] == "set goal (and (on_top a b) (on_top b c) (hand_empty gripper))"


def test_a_behaviour_tree_checks_each_step_and_declares_its_nodes(taught):
    taught("export", "behaviour-tree", "a on b", "-o", "out")
    root = ElementTree.parse(taught.folder / "out" / "tree.xml").getroot()
    ports = {node.get("ID"): {p.get("name") for p in node} for node in root.find("TreeNodesModel")}
    for leaf in (node for node in root.find("BehaviorTree").iter() if len(node) == 0):
        assert leaf.attrib.keys() - {"ID"} == ports[leaf.get("ID")]
    needs, action, effects = root.find("BehaviorTree/Sequence")[3]
    assert (action.get("activity"), action.get("target")) == ("stack", "b")
    assert needs.find("Condition[@atom='(clear b)']") is not None
    assert effects.find("Inverter/Condition[@atom='(clear b)']") is not None


def ticked(tree):
    while tree.status in (Status.INVALID, Status.RUNNING):
        tree.tick_once()
    return tree.status


def test_a_py_trees_tree_builds_a_tower_and_stops_at_a_drop(taught):
    class Clumsy(Arm):
        def perform(self, step):
            super().perform(step)
            if step.activity == "put":
                self.held, self.on[step.object] = None, "table"

    arm, project = Arm(), Project(taught.workspace)
    arm.on = {"a": "b", "b": "table", "c": "table"}
    assert ticked(project.plan("c on b on a", robot=arm).to_py_trees(arm)) == Status.SUCCESS
    assert arm.on == {"c": "b", "b": "a", "a": "table"}
    tree = project.plan("jar on cup").to_py_trees(Clumsy())
    assert ticked(tree) == Status.FAILURE
    assert tree.tip().feedback_message == "jar stands on something"


def test_what_cannot_be_exported_is_said(taught):
    before = taught.domain
    assert "is a workspace" in taught("export", "strips", "-o", "workspace", status=2).err
    assert "needs a goal" in taught("export", "behavior-tree", "-o", "out", status=2).err
    assert "Use compact, strips" in taught("export", "rosplan", "-o", "out", status=2).err
    taught("export", "compact", "a on b", "-o", "out")
    outcome = taught("export", "compact", "a on tray", "--surface", "tray", "-o", "out", status=1)
    assert "plan.txt was there before" in outcome.err
    assert taught.domain == before


def test_each_plans_folder_has_its_plan(taught):
    found = taught("plan", *SUSSMAN, "--json").json
    assert Path(found["plan_file"]).read_text().splitlines() == found["steps"]
    assert is_valid(Path(found["plan_file"]).parent)


def test_one_tower_of_a_goal_on_another_is_told(taught):
    task = ("green on red, yellow on blue", "--scene", "red on green on blue on yellow")
    outcome = taught("plan", *task, "--json")
    ends = {move["object"]: move["onto"] for move in outcome.json["moves"]}
    is_joined = ends["red"] != "table" or ends["blue"] != "table"
    assert ("on table" in outcome.err) == is_joined
    assert 'add "b on table"' in taught("plan", "a on b, c on d", "--scene", "b on c on d, a").err
    assert "on table" not in taught("plan", "a on b, c on d").err


def test_evaluate_tells_what_each_demonstration_solves_alone(taught):
    script = Script(
        {"x": "table", "y": "table"},
        {"x": (-0.1, 0), "y": (0.1, 0)},
        (ScriptedMove("right", "x", "y"),),
    )
    write_track_log(Performance(script), taught.folder / "one.csv")
    taught("add", "one.csv")
    result = taught("evaluate", "--json").json
    scores = [(demo["name"], demo["solved"], demo["of"]) for demo in result["demos"]]
    assert scores == [("moves", 4, 4), ("one", 4, 4)]
    assert [list(demo["goals"])[-1] for demo in result["demos"]] == ["@one", "@moves"]
    assert (result["together"]["solved"], result["together"]["of"]) == (5, 5)
    told = taught("evaluate", "a on table", "--scene", "a on b").out
    assert 'one            0 of 1  "a on table"' in told


@pytest.mark.skipif(not shutil.which("unshare") or os.geteuid(), reason="needs root, to mount")
def test_plan_and_domain_work_on_a_read_only_workspace(taught):
    (taught.workspace / "domain.pddl").write_text(taught.domain + "; mine\n")
    script = (
        'mount --bind -o ro workspace workspace && ! touch workspace/x && "$0" -m demo2plan domain '
        '&& "$0" -m demo2plan domain --compact && "$0" -m demo2plan plan "a on b" --json > out.json'
    )
    command = ["unshare", "--mount", "sh", "-c", script, sys.executable]
    done = subprocess.run(command, cwd=taught.folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert is_valid(Path(json.loads((taught.folder / "out.json").read_text())["plan_file"]).parent)
