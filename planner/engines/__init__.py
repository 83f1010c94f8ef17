"""Planners that run as child processes."""
