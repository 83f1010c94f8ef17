"""A table and a robot in PyBullet."""
