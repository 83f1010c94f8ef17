import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path

import pddl
import pytest
from unified_planning.engines import SequentialPlanValidator, ValidationResultStatus
from unified_planning.io import PDDLReader

from demo_capture.video.io import VideoReader
from tests.scenes import carry_out, triples

pytestmark = pytest.mark.slow


def assert_other_tools_accept(plan, folder):
    assert pddl.parse_problem(plan["problem"]).domain_name == pddl.parse_domain(plan["domain"]).name
    reader = PDDLReader()
    problem = reader.parse_problem(plan["domain"], plan["problem"])
    steps = reader.parse_plan_string(problem, "\n".join(plan["steps"]))
    assert SequentialPlanValidator().validate(problem, steps).status == ValidationResultStatus.VALID
    driver = distribution("up-fast-downward").locate_file("up_fast_downward/downward")
    command = [sys.executable, f"{driver}/fast-downward.py", plan["domain"], plan["problem"]]
    subprocess.run([*command, "--search", "astar(blind())"], cwd=folder, check=True)
    assert f"cost = {plan['cost']} " in (folder / "sas_plan").read_text()


def test_quickstart_builds_a_tower_and_leaves_the_users_workspace_alone(demo2plan):
    outcome = demo2plan("quickstart", "--json")
    result = outcome.json
    assert len(result["domain"]["operators"]) == 8
    assert_other_tools_accept(result["plan"], demo2plan.folder)
    heights = sorted(z for _, _, z in result["run"]["final_poses"].values())
    assert heights == pytest.approx([0.025, 0.075, 0.125, 0.175], abs=0.002)
    with VideoReader(demo2plan.folder / "sample-workspace" / "run.mp4") as video:
        assert video.duration_s > 10
    assert "The robot reached the goal" in Path(result["report"]).read_text()
    assert not demo2plan.workspace.exists()
    assert all(line.endswith("%") for line in outcome.err.splitlines())


def test_a_real_video_teaches_a_tower_that_it_never_shows(demo2plan, data):
    clip = data / "clips" / "longvil_three_moves_stack.mp4"
    (demo,) = demo2plan("add", clip, "--json").json["demos"]
    assert triples(demo["moves"]) == [
        ("green", "table", "table"),
        ("purple", "table", "table"),
        ("red", "table", "blue"),
    ]
    goal = "blue on green on purple on red"
    plan = demo2plan("plan", goal, "--json").json
    assert_other_tools_accept(plan, demo2plan.folder)
    built = carry_out(demo["initial_on"], triples(plan["moves"]))
    assert built == {"blue": "green", "green": "purple", "purple": "red", "red": "table"}
    poses = demo2plan("run", goal, "--json").json["final_poses"]
    assert sorted(poses, key=lambda block: -poses[block][2]) == goal.split(" on ")


def test_a_real_move_along_the_table_teaches_no_tower(demo2plan, data):
    added = demo2plan("add", data / "clips" / "longvil_block_beside.mp4")
    assert "green: table → table" in added.out
    assert demo2plan("plan", "green on red", "--json", status=1).json["status"] == "unsolvable"
    assert not demo2plan("run", "green on red", "--json", status=1).json["success"]


def test_the_viewer_shows_a_run(taught, screen):
    assert taught("run", "a on b", "--gui", "--json", DISPLAY=screen).json["success"]


@pytest.mark.skipif(sys.platform != "linux", reason="only there can a screen be missing")
def test_the_viewer_without_a_screen_suggests_a_video(taught):
    assert "--video" in taught("run", "a on b", "--gui", status=2, DISPLAY="").err
