"""Random problems, students' plans, and plans of fewest moves."""

import re
import subprocess
import sys
import venv
from pathlib import Path

import pytest

import install
from demo2plan import Demo2PlanError, Project
from devtools.tasks.robot_cases import taught as shown_once
from tests.tasks.showing import hand_with, scene_file, show
from world_model.scene import Place

SUSSMAN = "a on b on c", "c on a, b"
BEST = "(unstack c a)\n(put-down c)\n(pick-up b)\n(stack b c)\n(pick-up a)\n(stack a b)\n"


def verdict(project, text, task=SUSSMAN, **options):
    (path := project.workspace.with_name("mine.txt")).write_text(text)
    return project.validate(path, *task, **options)


@pytest.mark.parametrize(
    ("text", "step", "condition", "told"),
    [
        ("(pick-up a)\n", 1, "(clear a)", "something is on a"),
        ("(unstack c a)\n(pick-up b)\n", 2, "(hand-empty)", "the gripper is not empty"),
        ("(unstack c a)\n(putdown c)\n", 2, None, "The domain has (put-down ?"),
        ("(unstack c)\n", 1, None, "The domain has (unstack ?"),
        ("(unstack c d)\n", 1, None, "d is not in the scene"),
        (BEST.removesuffix("(stack a b)\n"), None, "(on-top a b)", "a is not on b"),
        ("", None, "(on-top a b)", "a is not on b"),
        ("(reach gripper c)\n(reach gripper b)\n", 2, "(hand-idle gripper)", "Step 2"),
    ],
)
def test_an_invalid_plan_is_told_by_its_step_and_condition(taught, text, step, condition, told):
    found = verdict(Project(taught.workspace), text)
    assert (found.valid, found.step, found.condition, found.cost) == (False, step, condition, None)
    assert told in str(found)


def test_a_valid_plan_is_compared_with_the_best(taught):
    (taught.folder / "mine.txt").write_text(
        "(pick-up b)\n(stack b c)\n(unstack b c)\n(put-down b)\n" + BEST
    )
    task = "mine.txt", SUSSMAN[0], "--scene", SUSSMAN[1], "--json"
    found, best = taught("validate", *task).json, taught("plan", *task[1:], "--optimal").json
    assert found["valid"]
    assert found["cost"] > found["best_cost"] == best["cost"]
    counted = taught("validate", *task, "--fewest-moves").json
    assert (counted["cost"], counted["best_cost"]) == (5, 3)
    assert not taught("validate", "mine.txt", "c on a", "--json", status=1).json["valid"]
    assert (
        verdict(Project(taught.workspace), Path(best["plan_file"]).read_text()).cost == best["cost"]
    )


def test_a_plan_against_the_physics_is_invalid_at_its_own_step(tmp_path):
    project = Project(shown_once("sorting", tmp_path))

    def task(size_m):
        fruit = {"name": "melon", "type": "fruit", "size": [size_m] * 3}
        dish = {"name": "bowl", "type": "dish", "size": [0.1, 0.1, 0.05]}
        return "melon in bowl", scene_file(tmp_path, [fruit, dish])

    project.export("compact", tmp_path / "out", *task(0.05))
    found = project.validate(tmp_path / "out" / "plan.txt", *task(0.2))
    assert (found.valid, found.step, found.best_cost) == (False, 2, None)
    assert "does not fit" in str(found)


def test_the_fewest_moves_may_cost_more(tmp_path):
    hand = hand_with(*"wxy")
    for support in ("x", "y", "table"):
        hand.carry("w", Place(support))
    project, _ = show(tmp_path, hand)
    head, name, rest = project.domain().pddl.partition("(:action stack-on-table")
    dear = re.sub(r"\(total-cost\) \d+", "(total-cost) 9000", rest, count=1)
    project.edit_domain(head + name + dear)
    # With the table so dear, x waits on a block, and must move again when that is needed.
    task = "a on b, x on a", "x on y on a, b, c"
    cheapest, fewest = (project.plan(*task, fewest_moves=choice) for choice in (False, True))
    assert (len(fewest.moves), fewest.cost, fewest.optimal) == (4, 4, True)
    assert len(cheapest.moves) > 4
    assert (
        cheapest.cost < 9000 < verdict(project, (fewest.folder / "plan.txt").read_text(), task).cost
    )
    project.export("compact", tmp_path / "out", fewest)
    files = (tmp_path / "out" / name for name in ("domain.pddl", "problem.pddl"))
    assert project.solve(*files, optimal=True).cost == 4


def test_random_problems_differ_and_another_planner_solves_them(taught):
    options = "--random", 4, "--objects", 4, "--seed", 1, "--json"
    paths = list(map(Path, taught("export", "strips", "-o", "sheet", *options).json["paths"]))
    assert [path.name for path in paths[:3]] == ["domain.pddl", "problem-01.pddl", "plan-01.txt"]
    problems = [path.read_text() for path in paths[1::2]]
    assert len(set(problems)) == 4
    for problem, plan in zip(paths[1::2], paths[2::2], strict=True):
        subprocess.run(
            [sys.executable, "-m", "pyperplan", paths[0], problem], check=True, capture_output=True
        )
        shortest = problem.with_suffix(".pddl.soln").read_text().splitlines()
        assert 0 < len(shortest) <= len(plan.read_text().splitlines())
    again = taught("export", "strips", "-o", "sheet", "--random", 3, *options[2:])
    assert [Path(path).read_text() for path in again.json["paths"][1::2]] == problems[:3]
    assert "problem-04.pddl was there before" in again.err


@pytest.mark.parametrize("task", ["hanoi", "sorting", "lid", "bridge", "push"])
def test_random_problems_of_any_task_have_valid_plans(task, tmp_path):
    from unified_planning.io import PDDLReader
    from unified_planning.shortcuts import PlanValidator

    project = Project(shown_once(task, tmp_path))
    paths = {
        path.stem: path
        for path in project.export("strips", tmp_path / "out", random=2, objects=4).paths
    }
    for number in ("01", "02"):
        domain = paths.get("domain") or paths[f"domain-{number}"]
        problem = PDDLReader().parse_problem(domain, paths[f"problem-{number}"])
        plan = PDDLReader().parse_plan(problem, paths[f"plan-{number}"])
        assert plan.actions
        assert PlanValidator(name="sequential_plan_validator").validate(problem, plan)


def test_too_many_problems_of_too_few_objects_are_refused(taught):
    with pytest.raises(Demo2PlanError, match=r"Only \d+ different problems"):
        Project(taught.workspace).export("compact", taught.folder / "out", random=60, objects=2)


def test_a_task_with_no_cubes_is_not_judged_by_towers(taught, tmp_path):
    sorting = Project(shown_once("sorting", tmp_path / "sorting"))
    assert sorting.evaluate().alone == {"shown": {"@shown": True}}
    project = Project(taught.workspace)
    project.add(tmp_path / "sorting" / "shown.csv")
    alone = project.evaluate().alone
    assert (alone["shown"], alone["moves"]["a on b"]) == ({"@shown": True}, True)


def test_the_installer_notices_that_the_clone_has_moved(tmp_path, monkeypatch):
    venv.create(tmp_path / "first" / ".venv")
    monkeypatch.setattr(install, "VENV", tmp_path / "first" / ".venv")
    assert not install._has_moved()
    monkeypatch.setattr(install, "VENV", (tmp_path / "first").rename(tmp_path / "second") / ".venv")
    assert install._has_moved()
