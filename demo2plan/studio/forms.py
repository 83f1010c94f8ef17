"""What the pages send, and the command-line options that it stands for."""

from collections.abc import Iterable
from typing import Any

from pydantic import BaseModel


def options(**values: str | bool | Iterable[str]) -> list[str]:
    """Each is one word, so that no text can pass for another option. Blanks are left out."""
    words = []
    for name, value in values.items():
        flag = f"--{name.replace('_', '-')}"
        if isinstance(value, bool):
            words += [flag] * value
        else:
            texts = [value] if isinstance(value, str) else value
            words += [f"{flag}={text.strip()}" for text in texts if text.strip()]
    return words


class TaskForm(BaseModel):
    goal: str = ""
    scene: str = ""
    surfaces: str = ""
    facts: str = ""

    def task_options(self) -> list[str]:
        surfaces, facts = self.surfaces.split(","), self.facts.split(",")
        return options(scene=self.scene, surface=surfaces, fact=facts)


class PlanForm(TaskForm):
    optimal: bool = False


class RunForm(TaskForm):
    faults: list[str] = []
    noise: float = 0
    seed: int = 0
    recover: bool = True
    prevent: bool = True
    film: bool = True


class AskForm(BaseModel):
    question: str


class CorrectForm(BaseModel):
    move: str = ""
    onto: str = ""
    drop: bool = False
    insert: str = ""
    at: str = ""
    start: str = ""
    old: str = ""
    new: str = ""
    surface: str = ""
    undo: bool = False

    def correct_options(self) -> list[str]:
        given = self.model_dump(exclude={"old", "new"}) | ({"onto": ""} if self.drop else {})
        return options(**given, rename=f"{self.old}={self.new}" if self.old else "")


class BoxesForm(BaseModel):
    objects: list[dict[str, Any]]
    """As in an objects file, whose reader checks them."""
