"""The simulated robots: their description files, and what motion planning must know of each."""

from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from executor.motion.poses import Pose
from executor.simulation.dimensions import TABLE_TOP_M
from executor.simulation.physics import Physics


@dataclass(frozen=True)
class Gripper:
    """Two parallel fingers. The grasp point lies between their pads."""

    finger_joints: tuple[str, str]
    palm_joint: str
    grasp_joint: str
    widest_m: float
    fingertip_m: float
    """How far the tips reach past the grasp point."""
    finger_thickness_m: float
    room_m: float
    """The gap that it needs between a thing and a taller neighbour."""
    lane_m: float
    """The width that it sweeps when it pushes, as low as the tops of other things."""
    turn: Rotation = field(default_factory=Rotation.identity)
    """From the grasp link's frame to one in which the fingers close along x and point along z."""


@dataclass(frozen=True)
class RobotModel:
    package: str
    urdf: str
    base_m: tuple[float, float, float]
    arm_joints: tuple[str, ...]
    gripper: Gripper
    ready_posture: tuple[float, ...]
    """Solutions are drawn towards it, so that the arm never winds itself up."""
    shoulder_m: tuple[float, float]
    arm_length_m: float
    """From the shoulder to the wrist, when straight."""
    wrist_to_grasp_m: float
    high_torso_m: float | None = None
    """Set if the first joint lifts a torso: the height at which the elbow can fold most."""
    upper_limits: tuple[tuple[str, float], ...] = ()
    """Tighter than the description's."""
    self_collisions: tuple[tuple[str, str], ...] = ()
    """Joints whose links can meet."""
    head_joints: tuple[str, ...] = ()
    """Pan and tilt."""


_TIAGO_FOREARM = ("arm_3", "arm_4", "arm_5", "arm_6", "palm", "left_finger", "right_finger")

TIAGO = RobotModel(
    "executor.simulation",
    "tiago.urdf",
    base_m=(0, 0, 0),
    arm_joints=("torso_lift", *(f"arm_{number}" for number in range(1, 8))),
    gripper=Gripper(
        ("left_finger", "right_finger"),
        "palm",
        "grasp_point",
        widest_m=0.089,
        fingertip_m=0.015,
        finger_thickness_m=0.01,
        room_m=0.056,
        lane_m=0.07,
    ),
    # The torso is high because, near the body, the elbow cannot fold enough for the wrist to pass
    # the shoulder's height.
    ready_posture=(0.33, 0.8, 0.3, -1.1, 1.9, 0.1, -1.1, -0.4),
    shoulder_m=(0.093, 0.014),
    arm_length_m=0.745,
    wrist_to_grasp_m=0.2816,
    high_torso_m=0.335,
    upper_limits=(("arm_2", 0.75),),  # Any higher, and the elbow can meet the head.
    self_collisions=tuple(("torso_lift", joint) for joint in _TIAGO_FOREARM),
    head_joints=("head_pan", "head_tilt"),
)
PANDA = RobotModel(
    "pybullet_data",
    "franka_panda/panda.urdf",
    base_m=(0.08, 0, TABLE_TOP_M),
    arm_joints=tuple(f"panda_joint{number}" for number in range(1, 8)),
    gripper=Gripper(
        ("panda_finger_joint1", "panda_finger_joint2"),
        "panda_hand_joint",
        "panda_grasptarget_hand",
        widest_m=0.079,
        fingertip_m=0.009,
        finger_thickness_m=0.016,
        room_m=0.085,
        lane_m=0.21,
        turn=Rotation.from_euler("z", -90, degrees=True),
    ),
    ready_posture=(0.0, -0.1, 0.0, -2.1, 0.0, 2.0, 0.785),
    shoulder_m=(0.08, 0.0),
    arm_length_m=0.81,
    wrist_to_grasp_m=0.212,
)
MODELS = {"tiago": TIAGO, "panda": PANDA}


@dataclass(frozen=True)
class Joint:
    """A joint and its child link. Units are radians and N m, or metres and newtons."""

    index: int
    lower: float
    upper: float
    max_effort: float
    max_speed: float


class RobotBody:
    """A model loaded into one simulation."""

    def __init__(self, physics: Physics, model: RobotModel) -> None:
        self.physics, self.model = physics, model
        self.id: int = physics.loadURDF(
            str(Path(str(files(model.package)), model.urdf)),
            model.base_m,
            useFixedBase=True,
            flags=physics.URDF_USE_INERTIA_FROM_FILE,
        )
        rows = (physics.getJointInfo(self.id, n) for n in range(physics.getNumJoints(self.id)))
        self.joints = {row[1].decode(): Joint(row[0], *row[8:12]) for row in rows}
        self.arm = [self.joints[name] for name in model.arm_joints]
        self.fingers = [self.joints[name] for name in model.gripper.finger_joints]
        self.grasp_link = self.joints[model.gripper.grasp_joint].index

    def gripper_pose(self) -> Pose:
        state = self.physics.getLinkState(self.id, self.grasp_link, computeForwardKinematics=True)
        return Pose(np.array(state[4]), Rotation.from_quat(state[5]) * self.model.gripper.turn)

    def set_opening(self, opening_m: float) -> None:
        for finger in self.fingers:
            self.physics.resetJointState(self.id, finger.index, opening_m / 2)
