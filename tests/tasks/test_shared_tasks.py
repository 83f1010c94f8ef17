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


def test_all_tasks_and_cubes_share_one_workspace_and_each_keeps_its_rules(data, tmp_path):
    project, goals = Project(tmp_path), json.loads((data / "tasks" / "goals.json").read_text())
    project.add_all([*(data / "tasks" / f"{t}.csv" for t in RIGHT), data / "tracks/every-move.csv"])
    for task, is_right in RIGHT.items():
        again = project.plan(f"@{task}")
        assert again.moves == project.demos(task)[0].moves
        assert not project.plan(f"@{task}", f"@{task}").steps
        scene = data / "tasks" / f"{task}.scene.json"
        assert is_right(project.plan(goals[task]["goal"], scene).to_json())
        if "no_plan" in goals[task]:
            assert REASONS[task] in project.plan(goals[task]["no_plan"], scene).explanation
    assert project.plan("a on b on c", "c on a, b").optimal


def in_order(*texts):
    return lambda plan: [line[5:] for line in str(plan).splitlines() if line[0] == " "] == [*texts]


def refused(words):
    return lambda plan: plan.status == "unsolvable" and words in plan.explanation


def assuming(is_right, words):
    return lambda plan: is_right(plan) and words in plan.assumptions[0]


def moves(count):
    return lambda plan: len(plan.moves) == count


HANOI, SIXTY = "d1 on d2 on d3 on d4 on away", "lid drawer sorting bridge every-move"
HARD_CASES = [
    (
        "drawer egg-in-tub",
        "@drawer",
        None,
        in_order("open drawer", "spoon into drawer", "shut drawer"),
    ),
    ("drawer egg-in-tub", "@egg-in-tub", None, in_order("egg into tub")),
    (
        "drawer lid",
        "bead in locker",
        "locker",
        assuming(in_order("open locker", "bead into locker"), "locker must first be made open"),
    ),
    ("hanoi every-move", HANOI, "hanoi", moves(15)),
    ("sorting drawer", "kiwi in trunk", "sorting", refused("puts a fruit in a bin")),
    ("inspect ball-in-crate", "bad1 in greenbin", "@inspect:start", refused("a faulty in a stock")),
    ("inspect inspect-slip", "bad1 in greenbin", "@inspect:start", refused("a faulty in a stock")),
    ("hanoi-close", "@hanoi-close", None, moves(7)),
    ("hanoi", "a on b on c on pc", "hanoi-close", moves(7)),
    (
        "order-1 order-2 order-3",
        "@order-1",
        None,
        in_order("pcb into housing", "cell into housing", "cover onto housing"),
    ),
    ("kit", "all part in slot1", "@kit:start", refused("slot1 (7 x 7 x 3 cm) has no room")),
    (
        "nesting lid",
        "pea in mug, mug in vat, cap on vat",
        "nesting",
        lambda plan: [move.block for move in plan.moves][2:] == ["cap"],
    ),
    ("bridge", "beam on m and n", "uneven", refused("m at 10 cm and of n at 5 cm")),
    (
        "bridge every-move",
        "beam on m and n",
        "uneven",
        in_order("m onto the table", "beam onto m and n"),
    ),
    pytest.param(SIXTY, "sixty", "sixty", moves(60), marks=pytest.mark.slow),
    pytest.param(
        "lid",
        "sixty-no-plan",
        "sixty-no-plan",
        refused("out of a container"),
        marks=pytest.mark.slow,
    ),
]


@pytest.mark.parametrize(("shown", "goal", "scene", "is_right"), HARD_CASES)
def test_rules_and_physics_hold_in_the_hard_cases(data, tmp_path, shown, goal, scene, is_right):
    def found(name):
        paths = (data / folder / name for folder in ("cases/rules", "tasks", "tracks"))
        return next(path for path in paths if path.exists())

    project = Project(tmp_path)
    project.add_all([found(f"{name}.csv") for name in shown.split()])
    goal = found(f"{goal}.goal.txt").read_text() if goal.startswith("sixty") else goal
    scene = scene if scene is None or "@" in scene else found(f"{scene}.scene.json")
    assert is_right(project.plan(goal, scene))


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


@pytest.mark.parametrize(
    ("log", "goal", "told"),
    [
        ("lay-table", "@lay-table", "3. knife onto mat, right of plate"),
        ("tray", "a, b and c on tray", "A plan of 3 moves"),
        ("pour", "cup is full", "fill cup, by using jug on it"),
        ("two-hand-carry", "crate on shelf", "A plan of 1 move"),
    ],
)
def test_a_log_of_positions_uses_or_two_hands_teaches_its_task(data, demo2plan, log, goal, told):
    assert not demo2plan("add", data / "cases" / "logs" / f"{log}.csv").err
    assert told in demo2plan("plan", goal, "--scene", f"@{log}:start").out
