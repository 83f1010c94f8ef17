"""Synthetic track logs of tasks beyond cubes, each with a new scene and what a plan must do."""
