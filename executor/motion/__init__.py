"""Inverse kinematics, grasps, collision checks and paths, for any arm with a parallel gripper."""
