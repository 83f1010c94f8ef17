"""A goal and its circumstances, as a user gives them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from world_model.goal import Goal
from world_model.scene import Scene

_PHOTO_SUFFIXES = (".jpg", ".jpeg", ".png", ".heic", ".heif", ".webp", ".bmp", ".tif", ".tiff")


@dataclass(frozen=True)
class Question:
    goal: str
    scene: str | None = None
    surfaces: Sequence[str] = ()
    facts: Sequence[str] = ()
    containers: Sequence[str] = ()
    types: Sequence[str] = ()
    is_complete: bool = False
    """Whether it says all that is known of its objects, so that demonstrations add nothing."""
    on_table: bool = False
    """Whether the goal's towers stand on the table, where it does not say."""
    goal_photo: str | None = None
    """The photo that the goal's text was read from, which may have missed an object."""

    @property
    def files(self) -> tuple[str, ...]:
        texts = (text.strip() for text in (self.goal, self.scene) if text and is_file(text))
        return tuple(str(Path(text).expanduser().resolve()) for text in texts)

    def in_words(self, goal: Goal, scene: Scene) -> str:
        """The goal as it was typed, unless that only names a demonstration or a photo."""
        is_named = self.goal.strip().startswith("@") or is_file(self.goal)
        return goal.text(scene.entities) if goal.names and is_named else self.goal.strip()


def is_photo(text: str | None) -> bool:
    return text is not None and text.strip().lower().endswith(_PHOTO_SUFFIXES)


def is_file(text: str) -> bool:
    return is_photo(text) or text.strip().lower().endswith(".json")
