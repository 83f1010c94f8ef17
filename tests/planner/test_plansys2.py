"""The PlanSys2 export keeps to what that system reads, and still means the same."""

import json

import pytest

from demo2plan import Project
from tests.demo2plan.cli.test_export import is_valid
from tests.planner.plansys2_forms import assert_plansys2_reads
from tests.tasks.showing import hand_with, show
from world_model.ontology import Entity
from world_model.scene import Place


def exported(project, folder, goal, scene=None):
    plan = project.plan(goal, scene)
    project.export("plansys2", folder, plan)
    assert_plansys2_reads(folder)
    assert is_valid(folder)
    assert project.plan(goal, scene, steps=folder / "plan.txt").moves == plan.moves
    return (folder / "domain.pddl").read_text()


@pytest.mark.parametrize(
    ("goal", "scene"),
    [
        ("a on b on c", "c on a, b"),
        ("a not on b, c is clear", "a on b, d on c"),
        ("a on b or c", "a, d on b, c"),
    ],
)
def test_cubes_load_whole(taught, goal, scene):
    exported(Project(taught.workspace), taught.folder / "out", goal, scene)


def test_names_that_would_clash_stay_apart_and_are_listed(taught):
    goal = "a-1 on a_1 on reassigned on on_top"
    domain = exported(Project(taught.workspace), taught.folder / "out", goal)
    heading = " ".join(domain.partition("(define")[0].replace(";", "").split())
    for change in ("a_1_2 is a-1", "reas_signed is reassigned", "on_top_2 is on-top"):
        assert change in heading
    assert "(on_top_2 a_1_2 a_1)" in (taught.folder / "out" / "problem.pddl").read_text()


def test_a_position_of_three_objects_loads_whole(tmp_path):
    spots = {"a": (0.3, 0.2), "b": (-0.07, 0.5), "c": (0.07, 0.5)}
    hand = hand_with(*((Entity(name), None, spot) for name, spot in spots.items()))
    hand.carry("a", Place(), at=(0, 0.5))
    exported(show(tmp_path, hand)[0], tmp_path / "out", "x-1 between y and z")


@pytest.mark.slow
def test_each_task_loads_whole_from_a_workspace_of_all(taught, data):
    project, folder = Project(taught.workspace), data / "tasks"
    goals = json.loads((folder / "goals.json").read_text())
    for name in goals:
        project.add(folder / f"{name}.csv")
    for name, case in goals.items():
        exported(project, taught.folder / name, case["goal"], folder / f"{name}.scene.json")
    # Types are now facts, and must still keep a kiwi out of the toys' trunk.
    facts = (taught.folder / "sorting" / "commands.txt").read_text()
    assert "(is_fruit kiwi)" in facts
    assert "(is_toy kiwi)" not in facts
    assert "(at start (is_toy ?" in (taught.folder / "sorting" / "domain.pddl").read_text()


def test_a_bridge_is_let_go_of_as_a_bridge_though_one_support_was_shown_more_often(tmp_path):
    plank = Entity("plank", size_m=(0.2, 0.05, 0.02))
    piers = [
        (Entity(n, size_m=(0.05,) * 3), None, (x, 0.5)) for n, x in (("m", -0.07), ("n", 0.07))
    ]
    hand = hand_with(plank, *piers, "a", "b")
    hand.carry("plank", Place("m", also_on="n"))
    hand.carry("a", Place("plank"))
    hand.carry("b", Place("a"))
    project, _ = show(tmp_path, hand)
    steps = project.plan("a on plank on m and n", "@shown:start").steps
    assert "idle-motion-off-block-and-block" in str(steps[4])
    exported(project, tmp_path / "out", "a on plank on m and n", "@shown:start")
