"""Your own robot: say what it measures, and do each step. This one only pretends to move.

demo2plan run "jar on cup" --robot examples/own_robot.py:Arm
"""

from demo2plan import SkillCall


class Arm:
    senses = ("on-top", "in-hand")

    def __init__(self) -> None:
        self.on = {"cup": "table", "jar": "table"}
        self.held: str | None = None

    def observe(self) -> list[str]:
        """Ask your camera and your gripper here."""
        places = [f"(on-top {thing} {support})" for thing, support in self.on.items()]
        return places + ([f"(in-hand gripper {self.held})"] if self.held else [])

    def perform(self, step: SkillCall) -> None:
        """Drive your arm here, and return once it has stopped."""
        if step.activity == "take":
            self.held = step.object
        elif step.activity == "put":
            del self.on[step.object]
        elif step.activity == "stack" and step.target:
            self.on[step.object] = step.target
        elif step.activity == "idle-motion":
            self.held = None
