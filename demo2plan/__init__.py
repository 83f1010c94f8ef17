"""Learn a PDDL domain from a video of block stacking, plan with it, and watch a robot build."""

__all__: list[str] = []
