"""The simulated table is laid as it was seen, and no guess keeps the robot from a task."""

import random
from dataclasses import replace

import numpy as np
import pytest

from demo2plan import Project
from devtools.tasks.demonstrator import Demonstrator
from devtools.tasks.robot_scenes import animation_of, poses_of
from executor.faults import NO_FAULTS
from executor.interfaces import Mission
from executor.simulation.simulator import Simulator
from tests.executor.running import KINDS
from tests.planner.planning import plan
from tests.scenes import parse_task
from world_model.ontology import Entity, Estimate
from world_model.scene import Place

CUBE_M = (0.03, 0.032, 0.028)


def run_as_seen(goal, scene, seen, robot="tiago", surfaces=()):
    task = parse_task(goal, scene, surfaces)
    entities = {
        name: replace(entity, estimate=Estimate(*seen[name], is_round=False))
        for name, entity in task.scene.entities.items()
    }
    pictured = replace(task.scene, entities=entities)
    mission = Mission(pictured, task.initial, task.goal, plan(KINDS, task).steps, None)
    return Simulator(robot).run(mission, NO_FAULTS)


@pytest.mark.parametrize("side", [1, -1])
def test_things_keep_their_proportions_and_their_sides(side):
    seen = {
        "red": (CUBE_M, (-0.15 * side, 0)),
        "blue": ((0.06, 0.03, 0.03), (0, 0)),
        "green": (CUBE_M, (0.15 * side, 0)),
    }
    log = run_as_seen("red on blue", "red, blue, green", seen)
    assert log.success
    assert log.sizes_m["red"] == log.sizes_m["green"] == (0.05, 0.05, 0.05)
    assert log.sizes_m["blue"] == pytest.approx((0.05, 0.1, 0.05), abs=0.002)
    leftward_m = log.final_centres_m["blue"][1] - log.final_centres_m["green"][1]
    assert side * leftward_m > 0.15


def logged(folder, **spots_m):
    """`a` is put on `b`. The spots are to the right and away, and `c` is a rod that points away."""
    hand = Demonstrator(random.Random(0))
    for name, spot_m in spots_m.items():
        hand.add(Entity(name, size_m=(0.03, 0.1 if name == "c" else 0.03, 0.03)), at=spot_m)
    hand.carry("a", Place("b"))
    project = Project(folder / "workspace")
    project.add(hand.write(folder / "shown.csv"))
    run = project.run("@shown")
    assert (run.success, run.warnings) == (True, ())
    first = {name: poses_of(animation_of(run), name)[0] for name in spots_m}
    return {name: np.array([-y, x, *rest]) for name, (x, y, *rest) in first.items()}


def test_a_logs_things_stand_and_lie_as_they_were_measured(tmp_path):
    first = logged(tmp_path, a=(1.0, 0.3), b=(1.13, 0.41), c=(0.7, 0.45))
    assert first["b"][:2] - first["a"][:2] == pytest.approx((0.13, 0.11), abs=0.003)
    assert first["c"][:2] - first["a"][:2] == pytest.approx((-0.3, 0.15), abs=0.003)
    assert abs(first["c"][5]) == pytest.approx(0.707, abs=0.01), "a quarter turn"


def test_a_table_is_drawn_together_only_along_the_side_that_is_too_long(tmp_path):
    first = logged(tmp_path, a=(0, 0.2), b=(0.2, 1.0), c=(-0.15, 0.6))
    right_m, away_m = first["b"][:2] - first["a"][:2]
    assert right_m == pytest.approx(0.2, abs=0.02)
    assert 0.25 < away_m < 0.33
    assert first["c"][1] - first["a"][1] == pytest.approx(away_m / 2, abs=0.02)


def test_a_tower_that_would_be_too_tall_as_seen_is_built_of_cubes_and_that_is_said():
    names = ["a", "b", "c", "d"]
    seen = {name: ((0.05, 0.05, 0.1), (0.1 * n, 0)) for n, name in enumerate(names)}
    log = run_as_seen(" on ".join(names), ", ".join(names), seen)
    assert log.success
    assert set(log.sizes_m.values()) == {(0.05, 0.05, 0.05)}
    assert "do not suit the robot" in " ".join(log.notes)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_things_of_any_looks_are_stacked(seed):
    rng, names = np.random.default_rng(seed), ["a", "b", "c", "d"]
    seen = {
        name: (tuple(np.exp(rng.normal(-3, 0.5, 3))), tuple(rng.uniform(-0.3, 0.3, 2)))
        for name in (*names, "tray")
    }
    goal = "{} on {} on {}, {} on tray".format(*rng.permutation(names))
    scene = "{} on {}, {}, {}".format(*rng.permutation(names))
    log = run_as_seen(goal, scene, seen, ("tiago", "panda")[seed % 2], ["tray"])
    assert (log.success, log.incidents) == (True, ())
