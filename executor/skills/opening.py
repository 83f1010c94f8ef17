"""Open or shut a drawer or a hinged lid: pinch its knob, and follow the way that the knob goes."""

import math

import numpy as np

from executor.motion.grasps import Grasp
from executor.motion.poses import Pose
from executor.motion.trajectories import Trajectory
from executor.simulation.manipulator import Manipulator, trying
from executor.simulation.shapes import KNOB_M

_STRIDE_M = 0.01
_WORKING_M_S = 0.12
_EASED_M = 0.002
"""Wider than the knob. The fingers then touch it, and no longer hold it."""
_LEAVING_M = 0.012


def set_open(robot: Manipulator, name: str, *, is_to_be_open: bool) -> None:
    """The open fingers are around the knob."""
    with trying(f"{'open' if is_to_be_open else 'shut'} {name}"):
        trajectory = _along_the_joint(robot, name, float(is_to_be_open))
    robot.arm.close_gripper()
    robot.arm.follow(trajectory, _WORKING_M_S)
    robot.arm.open_gripper(KNOB_M + _EASED_M)
    robot.release = Grasp(robot.arm.aim, KNOB_M + _LEAVING_M, KNOB_M + _EASED_M)


def _along_the_joint(robot: Manipulator, name: str, end_share: float) -> Trajectory:
    """Raises `NoPathError` if the gripper, or what it moves, would meet something."""
    seen, aim = robot.look(), robot.arm.aim
    closure, start_share = seen.closures[name], seen.opened(name)
    fixed, from_moving = seen.pose(closure.fixed), seen.pose(closure.moving).inverse()
    riders = robot.load(name) if closure.slides else [closure.moving]
    on_board = {rider: from_moving @ seen.pose(rider) for rider in riders}
    start_m = closure.knob_at_m(start_share)
    strides = math.ceil(math.dist(start_m, closure.knob_at_m(end_share)) / _STRIDE_M)
    line = Trajectory.staying(aim, robot.arm.last.postures[-1])
    poses, postures = [aim], [line.postures[-1]]
    for share in np.linspace(start_share, end_share, strides + 1)[1:]:
        pose = aim.shifted(fixed.rotation.apply(closure.knob_at_m(share) - start_m))
        line = robot.planner.straight_to(pose, after=line)
        in_hand: Pose = pose.inverse() @ fixed @ closure.motion(share)
        load = {rider: in_hand @ own for rider, own in on_board.items()}
        robot.planner.check(Trajectory((aim, pose), line.postures[[0, -1]]), KNOB_M, load)
        poses.append(pose)
        postures.append(line.postures[-1])
    return Trajectory(tuple(poses), np.array(postures))
