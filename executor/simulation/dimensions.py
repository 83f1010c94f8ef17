"""The simulated room. Metres in the robot's frame: x ahead, y to its left, z up from the floor."""

BLOCK_SIZE_M = 0.05
"""The side of a cube, which is what a block of unknown size is."""
BLOCK_MASS_KG = 0.1
TABLE_TOP_M = 0.40
"""Low, because TIAGo's wrist cannot point the fingers down from much below the shoulder."""
TABLE_NEAR_EDGE_M = 0.18
TABLE_SIZE_M = (0.72, 1.3, 0.03)
WORK_CENTRE_M = (0.57, 0.0)
"""The middle of the arm's reach. Towers gather here, so that they fall within it."""
MAX_TOWER_BLOCKS = 6
MAX_TOWER_M = 0.315
"""Six cubes on a tray."""
WALL_M = 0.005
"""The thickness of a container's walls and floor."""
