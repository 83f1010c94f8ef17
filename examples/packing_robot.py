"""The tutorial's robot. It prints each motion, and keeps its own idea of where things are.

demo2plan run "plum in tub, top on tub" --robot examples/packing_robot.py:Packer -w lunch
"""

from demo2plan import SkillCall


class Packer:
    senses = ("on-top", "inside", "in-hand")

    def __init__(self) -> None:
        self.places = {
            "tub": ("on-top", "table"),
            "top": ("on-top", "tub"),
            "plum": ("on-top", "table"),
        }
        self.held: str | None = None

    def observe(self) -> list[str]:
        """Replace this with what your camera and your gripper report."""
        atoms = [f"({word} {name} {support})" for name, (word, support) in self.places.items()]
        return atoms + ([f"(in-hand gripper {self.held})"] if self.held else [])

    def perform(self, step: SkillCall) -> None:
        """Replace each branch with a motion of your arm."""
        print(f"Arm: {step.english}")
        if step.activity == "take":
            self.held = step.object
        elif step.activity == "put":
            del self.places[step.object]
        elif step.activity == "stack" and step.place:
            word = "inside" if step.place.relation == "in" else "on-top"
            self.places[step.object] = word, step.place.support
        elif step.activity == "idle-motion":
            self.held = None
