"""The simulated robots on tasks beyond cubes. Poses judge them, and not their own monitor."""

import json
from dataclasses import replace

import pytest

from demo2plan import Demo2PlanError
from devtools.tasks.robot_cases import CASES, RobotCase, case_of, lies
from devtools.tasks.robot_scenes import animation_of

slow = pytest.mark.slow
BOX = RobotCase(
    [
        {"name": "pot", "kind": "container", "size": [0.14, 0.14, 0.08]},
        {"name": "cap", "type": "lid", "size": [0.15, 0.15, 0.015], "on": "pot"},
        {"name": "bead", "type": "piece", "size": [0.04, 0.04, 0.04]},
    ],
    [("bead", "in", "pot"), ("cap", "on", "pot")],
)


def run_case(project, case, folder, **options):
    return project.run(case.goal, case.write(folder / "scene.json"), **options)


def resized(case, **sizes_m):
    objects = [item | {"size": sizes_m.get(item["name"], item["size"])} for item in case.objects]
    return replace(case, objects=objects)


@slow
@pytest.mark.parametrize("options", [{"robot": "panda"}, {"sensor_noise_mm": 2}], ids=str)
@pytest.mark.parametrize("task", CASES)
def test_each_task_is_done_with_no_failure(shown, tmp_path, task, options):
    case = case_of(task, 1)
    run = run_case(shown(task), case, tmp_path, **options)
    assert (run.success, run.failures) == (True, ())
    assert case.is_done(run.final_poses)
    assert run.final_poses.keys() == case.sizes_m.keys()


def test_a_lid_that_is_back_on_is_told_by_the_step_that_needs_the_box_open(shown, tmp_path):
    run = run_case(shown("lid"), BOX, tmp_path, faults="undo:cap")
    (failure,) = run.failures
    assert failure.text.endswith(
        "I had still to put bead in pot, which needs (clear pot): something is on pot."
    )
    assert BOX.is_done(run.final_poses)


@slow
def test_a_thing_that_misses_its_box_is_told_with_the_cause(shown, tmp_path):
    run = run_case(shown("lid"), BOX, tmp_path, faults="offset:bead:0,-12,0")
    (failure,) = run.failures
    assert (failure.condition, failure.established_by) == ("(inside bead pot)", 9)
    assert failure.text.endswith("It missed because bead was let go 12.0 cm too near at step 10.")
    assert BOX.is_done(run.final_poses)


@slow
def test_a_box_is_packed_and_carried_with_its_contents(shown, tmp_path):
    objects = [{"name": name, "type": "brick"} for name in "pq"]
    objects += [{"name": "u", "type": "plank", "on": ["p", "q"]}]
    objects += [{"name": "chest", "kind": "container"}, {"name": "rack", "kind": "surface"}]
    scene = RobotCase(objects, []).write(tmp_path / "scene.json")
    run = shown("packing").run("u in chest, p in chest, chest on rack", scene)
    sizes_m = run.to_json()["sizes"]
    assert run.failures == ()
    assert lies(run.final_poses, sizes_m, "chest", "on", "rack")
    assert all(lies(run.final_poses, sizes_m, name, "in", "chest") for name in "up")


@slow
def test_a_pier_is_set_down_where_the_bridge_will_need_it(taught, shown):
    taught("add", shown("bridge").workspace.parent / "shown.csv")
    result = taught(
        "run", "deck on p and q, q on table", "--scene", "q on r, p, deck", "--json"
    ).json
    assert result["failures"] == []
    assert lies(result["final_poses"], result["sizes"], "deck", "on", "p", "q")


def test_a_touch_is_felt_and_its_state_word_is_taken_on_trust(shown):
    project = shown("lamp")
    run = project.run(project.plan("torch is lit", types="torch=light"))
    assert (run.success, run.failures) == (True, ())
    assert run.warnings == (
        "Warning: The simulator cannot measure lit, so that is taken on trust.",
    )
    assert "(pressing gripper torch)" in json.loads(run.record.read_text())["steps"][1]["after"]
    (torch,) = (body for body in animation_of(run).bodies if body.name == "torch")
    frames = [int(20 * time_s) for time_s in (run.steps[1].start_s, run.steps[1].end_s)]
    assert list(map(torch.label_at, frames)) == ["torch", "torch: lit"]


@slow
def test_a_container_with_no_room_for_a_post_is_carried_by_its_rim(shown, tmp_path):
    objects = [
        {"name": "chest", "kind": "container", "size": [0.12, 0.12, 0.05]},
        {"name": "p", "type": "brick", "size": [0.04] * 3, "in": "chest"},
        {"name": "rack", "kind": "surface", "size": [0.2, 0.2, 0.03]},
    ]
    case = RobotCase(objects, [("chest", "on", "rack"), ("p", "in", "chest")])
    run = run_case(shown("packing"), case, tmp_path)
    assert run.failures == ()
    assert case.is_done(run.final_poses)


@slow
def test_a_bridge_that_is_off_centre_but_on_both_piers_is_a_bridge(shown):
    run = shown("bridge").run("deck on p and q", faults="offset:deck:4,0,0")
    assert (run.success, run.failures) == (True, ())


def test_a_position_at_the_tables_very_edge_is_refused(shown, tmp_path):
    objects = [
        item | {"position_m": [0.9, 0]} if item["name"] == "bead" else item for item in BOX.objects
    ]
    with pytest.raises(Demo2PlanError, match="so near its edge"):
        run_case(shown("lid"), RobotCase(objects, [("cap", "on", "pot")]), tmp_path)


def test_given_positions_are_kept(shown, tmp_path):
    objects = [
        item | {"position_m": [0.6, y]}
        for item, y in zip(BOX.objects, (0.2, 0.2, -0.1), strict=True)
    ]
    run = run_case(shown("lid"), RobotCase(objects, [("cap", "on", "pot")]), tmp_path)
    assert run.final_poses["cap"] == pytest.approx((0.6, 0.2, 0.0875), abs=0.001)
    assert run.final_poses["bead"] == pytest.approx((0.6, -0.1, 0.02), abs=0.001)


@pytest.mark.parametrize(
    ("sizes_m", "complaint"),
    [
        ({"bead": [0.135, 0.135, 0.04]}, "bead is too large to go into pot"),
        ({"bead": [0.04, 0.04, 0.079]}, "bead is too tall for pot"),
        ({"pot": [1.0, 1.0, 0.1], "cap": [1.1, 1.1, 0.01]}, "no room"),
    ],
)
def test_sizes_that_leave_the_simulator_no_room_are_refused(shown, tmp_path, sizes_m, complaint):
    with pytest.raises(Demo2PlanError, match=complaint):
        run_case(shown("lid"), resized(BOX, **sizes_m), tmp_path)
