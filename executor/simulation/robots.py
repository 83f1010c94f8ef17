"""Load the robot's description, and look up its joints by name."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from executor.physics import Physics
from executor.poses import Pose

ARM_JOINTS = ("torso_lift", *(f"arm_{number}" for number in range(1, 8)))
"""The joints that place the gripper."""
FINGER_JOINTS = ("left_finger", "right_finger")


@dataclass(frozen=True)
class Joint:
    """A joint and its child link. Units are radians and N m, or metres and newtons."""

    index: int
    lower: float
    upper: float
    max_effort: float
    max_speed: float


def load_robot(physics: Physics) -> tuple[int, dict[str, Joint]]:
    body = physics.loadURDF(
        str(Path(__file__).with_name("tiago.urdf")),
        useFixedBase=True,
        flags=physics.URDF_USE_INERTIA_FROM_FILE,
    )
    rows = (physics.getJointInfo(body, index) for index in range(physics.getNumJoints(body)))
    return body, {row[1].decode(): Joint(row[0], *row[8:12]) for row in rows}


def link_pose(physics: Physics, body: int, link: int) -> Pose:
    state = physics.getLinkState(body, link, computeForwardKinematics=True)
    return Pose(np.array(state[4]), Rotation.from_quat(state[5]))
