"""Each log of the outside data, through the real commands."""

import json

import pytest

from demo2plan import Project
from devtools.tasks.cases import moves_of
from tests.demo2plan.cli.test_plan import is_valid
from tests.scenes import triples


def names(plan):
    return [step.strip("()").split()[0] for step in plan["steps"]]


def hanoi(plan):
    return len(plan["moves"]) == 15 and all(
        m["onto"][0] != "d" or m["object"] < m["onto"] for m in plan["moves"]
    )


RIGHT = {
    "hanoi": hanoi,
    "sorting": lambda p: (
        sorted(moves_of(p)) == ["ball in trunk", "kiwi in basin", "lemon in basin"]
    ),
    "lid": lambda p: moves_of(p) == ["cap on table", "bead in pot", "cap on pot"],
    "drawer": lambda p: (
        [n for n in names(p) if n.startswith(("push", "stack"))]
        == ["push-container-to-open", "stack-in-container", "push-container-to-not-open"]
    ),
    "push": lambda p: [name.split("-")[0] for name in names(p)] == ["reach", "push", "idle"],
    "bridge": lambda p: moves_of(p) == ["span on m n", "flag on span"],
    "lamp": lambda p: sum(name.startswith("touch") for name in names(p)) == 2,
    "wipe": lambda p: sorted(moves_of(p)) == ["rag on desk", "rag on shelf", "rag on table"],
}
REASONS = {
    "hanoi": "d4 (7.2 cm) is not narrower than d1 (4 cm)",
    "sorting": "Nothing you have shown puts a fruit in a bin.",
    "lid": "Nothing you have shown puts a container on a lid.",
}


@pytest.mark.parametrize("task", RIGHT)
def test_one_log_teaches_its_task(data, demo2plan, task):
    goals = json.loads((data / "tasks" / "goals.json").read_text())[task]
    (demo,) = demo2plan("add", data / "tasks" / f"{task}.csv", "--json").json["demos"]
    assert demo["warnings"] == []
    scene = ("--scene", data / "tasks" / f"{task}.scene.json", "--json")
    plan = demo2plan("plan", goals["goal"], *scene).json
    assert RIGHT[task](plan)
    assert is_valid(plan)
    if "no_plan" in goals:
        assert (
            REASONS[task]
            in demo2plan("plan", goals["no_plan"], *scene, status=1).json["explanation"]
        )


def test_all_tasks_share_one_workspace_and_each_can_be_done_as_shown(data, tmp_path):
    project, goals = Project(tmp_path), json.loads((data / "tasks" / "goals.json").read_text())
    for task in RIGHT:
        project.add(data / "tasks" / f"{task}.csv")
    for task in RIGHT:
        assert project.plan(f"@{task}").steps
        assert not project.plan(f"@{task}", f"@{task}").steps
    for task in ("sorting", "lid", "bridge", "lamp", "wipe"):
        plan = project.plan(goals[task]["goal"], data / "tasks" / f"{task}.scene.json")
        assert RIGHT[task](plan.to_json())


EVERY_MOVE = [
    ("red", "blue", "green"),
    ("yellow", "table", "red"),
    ("yellow", "red", "table"),
    ("blue", "table", "table"),
]


@pytest.mark.parametrize(
    ("log", "moves", "warning"),
    [
        ("blocks-7cm", EVERY_MOVE, None),
        ("tilt-3deg", EVERY_MOVE, None),
        ("zero-lost", EVERY_MOVE, None),
        ("flat-discs", [("d1", "d2", "table"), ("d2", "d3", "table"), ("d1", "table", "d2")], None),
        ("cups", [("mid", "table", "big"), ("small", "table", "mid")], "give the sizes"),
        ("bridge-wide", [("lintel", "table", "a")], "across a and b"),
        ("push", [("a", "table", "table")], "only shifts"),
    ],
)
def test_logs_that_trackers_write(data, tmp_path, log, moves, warning):
    demo = Project(tmp_path).add(data / "cases" / "logs" / f"{log}.csv").to_json()
    assert triples(demo["moves"]) == moves
    assert warning in demo["warnings"][0] if warning else not demo["warnings"]
    assert {move["how"] for move in demo["moves"]} == {"push" if log == "push" else "carry"}
