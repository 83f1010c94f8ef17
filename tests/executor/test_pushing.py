"""Several things pushed onto one mat, and a push that only a new plan asks for."""

import pytest

from devtools.tasks.robot_cases import RobotCase, thing
from devtools.weak_robots import Defect, WeakRobot, teach

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("robot", ["tiago", "panda"])
def test_each_push_finds_a_lane_past_those_before_it(robot, tmp_path):
    names = ["a", "b", "c"]
    objects = [
        thing("mat", 0.3, 0.25, 0.002, kind="surface"),
        thing("d", 0.06, 0.06, 0.04, on="mat"),
    ]
    case = RobotCase(
        [*objects, *(thing(n, 0.05, 0.05, 0.05) for n in names)], [(n, "on", "mat") for n in names]
    )
    run = teach(Defect("skill", "push"), tmp_path).run(
        case.goal, case.write(tmp_path / "s.json"), robot=robot
    )
    assert [move.how for move in run.plan.moves] == ["push"] * 3
    assert not run.failures
    assert case.is_done(run.final_poses)


def test_a_simulated_robot_that_drops_a_thing_twice_pushes_it(tmp_path):
    flaw = Defect("wide", "put", 0.04)
    run = teach(flaw, tmp_path).run("a on mat", robot=WeakRobot(flaw))
    assert (run.success, len(run.failures)) == (True, 2)
    assert run.steps[-2].action.startswith("(push")
