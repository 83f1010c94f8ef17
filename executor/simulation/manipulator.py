"""What a skill has to work with: the arm, its sensors, and motions that avoid what they see."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

import numpy as np

from executor.interfaces import HinderedError
from executor.motion.grasps import Grasp, grasps, pinches
from executor.motion.ik import Kinematics
from executor.motion.paths import Load, NoPathError, PathPlanner
from executor.motion.poses import TOP_DOWN, UP, Pose, Vector
from executor.motion.trajectories import Trajectory
from executor.simulation.arm import Arm
from executor.simulation.clock import SimulationClock
from executor.simulation.dimensions import BLOCK_SIZE_M, TABLE_TOP_M, WORK_CENTRE_M
from executor.simulation.placements import PlacementLog
from executor.simulation.robots import RobotBody, RobotModel
from executor.simulation.sensors import Sensors
from executor.simulation.world import World
from world_model.scene import Relation

_LONGEST_SETTLING_S, _SETTLING_STEP_S = 4.0, 0.05
_SKIMMING_M = 0.002
"""A held object is shifted this far above its support, so as not to drag that."""
_FEELING_M_S = 0.04


class Manipulator:
    def __init__(
        self, world: World, copy: World, model: RobotModel, sensor_noise_mm: float, seed: int
    ) -> None:
        """`copy` is the same world in another simulation, in which motions are tried."""
        self._world, self.gripper = world, model.gripper
        self.clock = SimulationClock(world.physics)
        kinematics = Kinematics(RobotBody(copy.physics, model))
        tops_m = (world.bounds_m(name)[1, 2] for name in world.bodies)
        height_m = max(*tops_m, TABLE_TOP_M + 3 * BLOCK_SIZE_M) + BLOCK_SIZE_M
        start = Pose(np.array([*WORK_CENTRE_M, height_m]), TOP_DOWN)
        posture = kinematics.solve(start, np.array(model.ready_posture))
        body = RobotBody(world.physics, model)
        self.arm = Arm(body, self.clock, Trajectory.staying(start, posture))
        self.sensors = Sensors(world, copy, self.arm, self.clock, sensor_noise_mm, seed)
        self.planner = PathPlanner(copy, kinematics, self.arm, self.sensors.uncertainty_m)
        self.placements = PlacementLog(self.sensors)
        self.release = Grasp(start, model.gripper.widest_m, 0)
        """Where the held object was to be let go, and how wide the fingers may open there."""

    def settle(self) -> None:
        """Wait until nothing moves, and until the sensors have caught up."""
        for _ in range(round(_LONGEST_SETTLING_S / _SETTLING_STEP_S)):
            if self._world.is_still():
                break
            self.clock.wait(_SETTLING_STEP_S)
        self.clock.wait(self.sensors.lag_s)

    def look(self) -> World:
        """The world as the robot measures it, once that is still."""
        self.settle()
        return self.sensors.seen()

    def load(self, name: str | None) -> Load:
        """An object that moves with the gripper, and all that is in it or on it."""
        places, names = self.sensors.places(), [name] if name else []
        for bearer in names:
            names += (n for n, place in places.items() if place.supports == (bearer,))
        from_gripper, seen = self.arm.pose.inverse(), self.sensors.seen()
        return {carried: from_gripper @ seen.pose(carried) for carried in names}

    def grasps(self, name: str) -> Iterator[Grasp]:
        seen = self.sensors.seen()
        if closure := seen.closures.get(name):
            knob_m = (seen.pose(closure.moving) @ Pose(closure.knob_m, TOP_DOWN)).position_m
            return iter(pinches(knob_m, closure.across, self.gripper))
        return grasps(seen.pose(name), seen.shapes[name], self.gripper, self.sensors.uncertainty_m)

    def move_to(self, pose: Pose) -> None:
        """In a straight line, whatever is in the way."""
        self.arm.follow(self.planner.straight_to(pose))

    def feel_towards(self, pose: Pose) -> None:
        """Slowly, and only until the gripper or its load meets something."""
        held = self._world.bodies.get(self.sensors.held() or "")
        trajectory = self.planner.straight_to(pose)
        self.arm.follow(trajectory, _FEELING_M_S, lambda: self.arm.has_bumped(held))

    def shift(self, offset_m: Vector) -> None:
        """Move the held object from where it was set down. Out of reach, it stays."""
        held = self.sensors.held()
        if held is None or not offset_m.any():
            return
        seen, aim, margin_m = self.look(), self.arm.aim, self.sensors.uncertainty_m
        place, over_m = self.placements.intended, _SKIMMING_M + margin_m
        if place and place.relation == Relation.IN:
            over_m += max(seen.top_m(place.support) - seen.bottom_m(held), 0)
        across = aim.shifted(offset_m * (1, 1, 0))
        end = across.at_height(self.release.pose.position_m[2] + offset_m[2])
        height_m = max(aim.position_m[2] + over_m, end.position_m[2])
        with suppress(NoPathError):
            self.move_to(aim.at_height(height_m))
            self.move_to(across.at_height(height_m))
            self.feel_towards(end.shifted(-margin_m * UP) if not offset_m[2] else end)

    def open_and_rise(self) -> None:
        if self.sensors.held() or self.arm.opening_m < self.release.width_m + _SKIMMING_M:
            self.arm.open_gripper(self.release.opening_m)
        if self.sensors.held():  # It has turned between the fingers.
            self.arm.open_gripper(self.gripper.widest_m)
        self.look()
        with trying("draw back"):
            self.arm.follow(self.planner.upwards({}))


@contextmanager
def trying(action: str) -> Iterator[None]:
    """Say what the robot cannot do, if no path is found for it."""
    try:
        yield
    except NoPathError as error:
        raise HinderedError(f"I cannot {action}: {error}.") from error
