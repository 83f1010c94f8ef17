"""The one vocabulary: the words learned from a demonstration are those that judge the robot."""
