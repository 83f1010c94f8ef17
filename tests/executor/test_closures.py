"""Drawers and hinged lids move by the fingers, and whether they are open is measured."""

import random
from functools import wraps
from typing import ClassVar

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from demo2plan import Project, Simulator
from devtools.tasks.robot_cases import RobotCase, lies
from devtools.tasks.robot_scenes import TRIALS, animation_of, poses_of, travel_of
from examples.drawer import DrawerRobot
from executor.motion.poses import Pose
from executor.simulation import bodies
from executor.simulation.shapes import slab
from executor.skills import SKILLS
from world_model.colours import NAMED_COLOURS

slow = pytest.mark.slow
STOWED = "pen in {0}, {0} is shut"


def scene_of(folder, *objects):
    return RobotCase([{"name": "pen"}, *objects], []).write(folder / "scene.json")


def test_a_drawer_slides_out_and_back_with_what_is_put_in(shown):
    run = shown("drawer").run(STOWED.format("locker"))
    assert (run.success, run.failures, run.trusted, run.warnings) == (True, (), (), ())
    travel_cm = travel_of(animation_of(run), "locker")
    assert travel_cm.max() > 10
    assert travel_cm[-1] < 0.2
    assert run.final_poses["pen"][:2] == pytest.approx(run.final_poses["locker"][:2], abs=0.01)


@slow
@pytest.mark.parametrize("options", [{"robot": "panda"}, {"sensor_noise_mm": 2}], ids=str)
@pytest.mark.parametrize("kind", TRIALS)
def test_each_kind_of_scene_is_done_with_no_failure(shown, tmp_path, kind, options):
    trial = TRIALS[kind](random.Random(1))
    run = trial.run(shown(trial.task), tmp_path, **options)
    assert (run.success, run.failures, run.warnings) == (True, (), ())
    assert trial.is_done(run)


@slow
@pytest.mark.parametrize("name", ["locker", "chest", "jar"])
def test_a_thing_is_put_into_one_that_begins_open(shown, tmp_path, name):
    container = {"name": name, "kind": "container", "state": ["open"]}
    scene = scene_of(tmp_path, container, {"name": "nut", "in": name})
    run = shown("drawer").run(f"{STOWED.format(name)}, nut in {name}", scene)
    assert (run.success, run.failures, run.trusted) == (True, (), ())
    assert travel_of(animation_of(run), name)[-1] > (10 if name == "locker" else 90)


@slow
@pytest.mark.parametrize("name", ["locker", "chest"])
def test_an_opening_that_is_undone_is_told_and_made_again(shown, name):
    run = shown("drawer").run(STOWED.format(name), faults=f"undo:{name}")
    (failure,) = run.failures
    assert (failure.condition, failure.established_by) == (f"(open {name})", 2)
    assert run.success


@slow
@pytest.mark.parametrize("name", ["locker", "chest"])
def test_one_that_is_stuck_is_not_taken_to_be_open(shown, monkeypatch, name):
    monkeypatch.setattr(bodies, "_SLIDE_FRICTION_N", 1000)
    monkeypatch.setattr(bodies, "_HINGE_FRICTION_N_M", 1000)
    run = shown("drawer").run(STOWED.format(name), recover=False)
    assert (run.success, run.failures[0].condition) == (False, f"(open {name})")


@slow
def test_a_drawer_is_not_pulled_into_an_obstacle(shown):
    class Obstructed(Simulator):
        def furnish(self, world, scene):
            at_m = world.centre_m("locker") - (0.17, 0.05, 0)
            world.add("post", slab((0.02, 0.02, 0.06), (0, 0, 0)), Pose(at_m, Rotation.identity()))

    run = shown("drawer").run(STOWED.format("locker"), robot=Obstructed())
    assert not run.success
    assert run.stopped == "I cannot open locker: post is in the way."


@slow
@pytest.mark.parametrize("name", ["locker", "chest"])
def test_one_that_is_taken_away_goes_whole(shown, name):
    run = shown("drawer").run(STOWED.format(name), faults=f"remove:{name}")
    assert f"{name} is gone" in run.failures[0].text
    animation = animation_of(run)
    (fixture,) = (body.name for body in animation.bodies if body.owner == name)
    assert np.allclose(poses_of(animation, fixture)[-1], poses_of(animation, name)[-1], atol=1e-3)


@slow
@pytest.mark.parametrize(
    ("more", "reason"),
    [
        ({"on": "shelf"}, "it does not stay on the table"),
        ({"size": [0.62, 0.56, 0.05]}, "no room to work a drawer or lid for locker"),
    ],
)
def test_where_there_can_be_no_mechanism_the_word_is_trusted_and_that_is_said(
    shown, tmp_path, more, reason
):
    shelf = [{"name": "shelf", "kind": "surface"}] * ("on" in more)
    scene = scene_of(tmp_path, {"name": "locker", "kind": "container", **more}, *shelf)
    run = shown("drawer").run(STOWED.format("locker"), scene)
    assert (run.success, run.failures, run.trusted) == (True, (), ("open",))
    assert reason in " ".join(run.warnings)


@slow
@pytest.mark.parametrize("says_what_it_wraps", [True, False])
def test_a_push_of_the_users_own_is_not_expected_to_work_a_drawer(shown, says_what_it_wraps):
    def push(robot, step):
        SKILLS["push"](robot, step)

    class Own(Simulator):
        skills: ClassVar = {
            **SKILLS,
            "push": wraps(SKILLS["push"])(push) if says_what_it_wraps else push,
        }

    run = shown("drawer").run(STOWED.format("locker"), robot=Own())
    assert (run.success, run.trusted) == (True, () if says_what_it_wraps else ("open",))


@slow
def test_a_subclass_with_a_drawer_of_its_own_keeps_it(shown):
    project = shown("drawer")
    opened = project.run("pen in locker", robot=DrawerRobot())
    shut = project.run(STOWED.format("locker"), robot=DrawerRobot())
    assert (opened.failures, shut.failures, shut.warnings) == ((), (), ())
    for name in ("pen", "locker"):
        assert opened.final_poses[name][1] - shut.final_poses[name][1] > 0.1


@slow
def test_a_filmed_drawer_is_shut_on_a_yellow_banana(data, tmp_path):
    project = Project(tmp_path / "workspace")
    project.add(data / "clips" / "more" / "longvil_banana_in_drawer.mp4", name="clip")
    run = project.run("@clip")
    assert (run.success, run.failures, run.warnings) == (True, (), ())
    animation = animation_of(run)
    (holder,) = (body.owner for body in animation.bodies if body.owner)
    first_m, *_, last_m = poses_of(animation, holder)[:, :3]
    assert first_m[1] - last_m[1] > 0.15, "it is shut to the right, as in the clip"
    assert lies(run.final_poses, run.sizes_m, "banana", "in", holder)
    (banana,) = (body for body in animation.bodies if body.name == "banana")
    assert (banana.solids[0].colour, banana.solids[0].is_round) == (NAMED_COLOURS["yellow"], True)
