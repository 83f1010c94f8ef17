"""Outline what may be an object, in one picture."""
