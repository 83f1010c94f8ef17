"""Pose, solve and run a task in a workspace's domain."""
