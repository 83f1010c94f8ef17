"""A user's robot that gives only poses, and puts each thing exactly where it is told to."""

import math

import pytest

from demo2plan import Demo2PlanError, Project
from devtools.tasks.robot_cases import CASES, case_of, taught


class Obedient:
    senses = ("poses", "in-hand")

    def __init__(self, at):
        self.at, self.held = dict(at), None

    def observe(self):
        return [f"(in-hand gripper {self.held})"] * bool(self.held)

    def poses(self):
        return self.at

    def perform(self, step):
        self.held = step.object if step.activity in ("take", "put", "stack") else None
        if step.activity == "put":
            self.at[step.object] = (*step.position[:2], 0.6)
        elif step.activity in ("stack", "push"):
            self.at[step.object] = step.position


def laid_out(objects):
    """In a row, far apart."""
    at, sizes = {}, {item["name"]: item["size"] for item in objects}
    waiting = list(enumerate(objects))
    for number, item in waiting:
        below, inside, half_m = item.get("on", "table"), item.get("in"), item["size"][2] / 2
        if (inside or below) not in (*at, "table"):
            waiting.append((number, item))
        elif inside:
            at[item["name"]] = (*at[inside][:2], 0.005 + half_m)
        elif below == "table":
            at[item["name"]] = (0.5, 0.45 * number, half_m)
        else:
            at[item["name"]] = (*at[below][:2], at[below][2] + sizes[below][2] / 2 + half_m)
    return at


@pytest.mark.parametrize("task", CASES)
def test_going_where_it_is_told_does_each_task_with_nothing_in_another_things_place(task, tmp_path):
    project = Project(taught(task, tmp_path))
    for seed in range(3):
        case = case_of(task, seed)
        robot = Obedient(laid_out(case.objects))
        if task == "bridge":
            scene = case.write(tmp_path / "scene.json")
            assert "cm apart" in project.plan(case.goal, scene, robot=robot).explanation
            ((_, _, one, other),) = (wanted for wanted in case.wanted if wanted[3:])
            ahead, left, up = robot.at[one]
            robot.at[other] = (ahead, left - case.sizes_m[one][0] - 0.02, up)
        run = project.run(case.goal, case.write(tmp_path / "scene.json"), robot=robot)
        assert (run.success, run.failures) == (True, ())
        solid = [item for item in case.objects if item.get("kind", "block") == "block"]
        for one, other in ((a, b) for a in solid for b in solid if a["name"] < b["name"]):
            ahead, left, up = (
                a - b for a, b in zip(robot.at[one["name"]], robot.at[other["name"]], strict=True)
            )
            sides = zip((left, ahead, up), one["size"], other["size"], strict=True)
            assert any(abs(apart) > (a + b) / 2 - 0.001 for apart, a, b in sides)


def test_with_no_scene_the_poses_show_it(taught):
    robot = Obedient({"cup": (0.5, 0, 0.025), "jar": (0.5, 0.2, 0.025), "lid": (0.5, 0, 0.075)})
    robot.at["ghost"] = (math.nan,) * 3
    run = Project(taught.workspace).run("jar on cup", robot=robot)
    assert (run.success, run.failures) == (True, ())
    assert [move.block for move in run.plan.moves] == ["lid", "jar"]
    assert robot.at["jar"] == (0.5, 0, 0.075)


def test_poses_that_fit_no_cubes_ask_for_sizes(taught):
    with pytest.raises(Demo2PlanError, match=r"vase rests on nothing.*scene file"):
        Project(taught.workspace).run(
            "jar on vase", robot=Obedient({"vase": (0.5, 0, 0.1), "jar": (0.5, 0.2, 0.025)})
        )
