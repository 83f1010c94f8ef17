"""What was seen in a photo."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from demo2plan.results.base import Result, as_warnings
from world_model.english import counted
from world_model.ontology import Kind

if TYPE_CHECKING:
    from demo2plan.requests.photos import SeenScene


class PhotoScene(Result):
    """`path` is the scene file, and `picture` shows each object's box and name."""

    def __init__(self, seen: "SeenScene", path: Path, picture: Path) -> None:
        self.seen = seen
        self.objects: tuple[str, ...] = tuple(item.name for item in seen.objects)
        self.path: Path = path
        self.picture: Path = picture
        self.warnings: tuple[str, ...] = as_warnings(seen.doubts)

    def to_json(self) -> dict[str, object]:
        return {
            "objects": self.seen.entries,
            "warnings": list(map(str, self.seen.doubts)),
            "path": str(self.path),
            "picture": str(self.picture),
        }

    def _lines(self) -> Iterable[str]:
        scene = self.seen.scene
        yield f"Found {counted(len(self.objects), 'object')}: {scene}."
        for name in scene.of_kind(Kind.SURFACE):
            yield f"{name} is a surface, which carries many."
