"""Scenes from photos, with each object under the name that it already has elsewhere."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from demo2plan.workspace.naming import recognised, with_kinds
from demo2plan.workspace.sources import is_track_log
from demo2plan.workspace.store import Workspace
from demo_capture.annotations import as_entry
from demo_capture.objects.descriptors import Descriptor, pair_up
from demo_capture.objects.networks.models import Models
from demo_capture.objects.settings import Settings
from demo_capture.objects.still import StillReader, descriptors_in_boxes
from demo_capture.photo import open_photo
from demo_capture.video.exposure import well_lit
from demo_capture.video.footage import FRAMES_PER_S
from demo_capture.video.io import Frame, VideoReader
from world_model.doubts import Concern, Doubt
from world_model.english import counted
from world_model.errors import InputError
from world_model.progress import Progress
from world_model.recording import History, Recording
from world_model.scene import Scene
from world_model.tracks import SceneObject

_AS_SHOWN = 0.8
_AS_IN_THE_SCENE = 0.6
"""The least likeness to the scene's objects. It is lower, since a goal is about them."""
_MOST_DEMOS = 12


@dataclass(frozen=True)
class SeenScene:
    frame: Frame
    objects: tuple[SceneObject, ...]
    descriptors: Mapping[SceneObject, Descriptor]
    doubts: tuple[Doubt, ...]

    @property
    def entries(self) -> list[dict[str, object]]:
        return [as_entry(item) for item in self.objects]

    @property
    def scene(self) -> Scene:
        return History(objects=self.objects, moves=()).first_scene


class PhotoReader:
    def __init__(
        self, workspace: Workspace, models_folder: Path | None, progress: Progress
    ) -> None:
        self._workspace, self._progress = workspace, progress
        self._models, self._settings = Models(models_folder, progress), Settings()

    def read_file(self, path: Path, scene: SeenScene | None = None) -> SeenScene:
        return self.read(open_photo(path), str(path), scene)

    def read(self, frame: Frame, source: str, scene: SeenScene | None = None) -> SeenScene:
        """Objects are named as in `scene` or, without one, as in the demonstrations."""
        self._progress("Finding objects", 0)
        reader = StillReader(frame, self._models, self._settings)
        if not reader.descriptors:
            raise InputError(
                f"No object was found on a table in {source}. Take the photo from above at a "
                "slant, in good light, with the table filling most of it."
            )
        earlier, least = (
            (scene.descriptors, _AS_IN_THE_SCENE) if scene else (self._shown, _AS_SHOWN)
        )
        known = {item.name: descriptor for item, descriptor in earlier.items()}
        given = pair_up(
            dict(enumerate(reader.descriptors)), known, least, self._settings.descriptors
        )
        objects, close_calls = reader.objects(given, list(known) if scene else [])
        self._progress("Finding objects", 1)
        doubts = [replace(doubt, photo=source) for doubt in close_calls]
        if reader.cut_off:
            cut_off = counted(reader.cut_off, "thing")
            doubts.append(Doubt(Concern.CUT_OFF, details=(source, cut_off)))
        seen = Recording(
            times_s=(),
            block_width=1,
            hands={},
            objects=tuple(objects),
            moves=(),
            doubts=tuple(doubts),
        )
        picture = frame.image, frame.scale
        taken = {*given.values(), *known} - {
            o.name for n, o in enumerate(objects) if n not in given
        }
        # What it matches is of the same kind, though an empty bowl looks like no container.
        matches = {item.name: item for item in earlier if item.name in given.values()}
        seen = with_kinds(seen, {name: item.kind for name, item in matches.items()})
        seen = recognised(seen, picture, self._models, taken)
        objects = [replace(o, noun=matches.get(o.name, o).noun) for o in seen.objects]
        by_name = tuple(sorted(objects, key=lambda item: item.name))
        return SeenScene(
            frame, by_name, dict(zip(objects, reader.descriptors, strict=True)), seen.doubts
        )

    @cached_property
    def _shown(self) -> dict[SceneObject, Descriptor]:
        """Each name as the first frame of one demonstration shows it."""
        found: dict[SceneObject, Descriptor] = {}
        looked_at = 0
        for demo in self._workspace.demos():
            path = self._workspace.folder(demo.name) / demo.source
            names = {item.name for item in found}
            new = [o for o in demo.demonstration.objects if o.box and o.name not in names]
            if new and not is_track_log(path) and path.is_file() and looked_at < _MOST_DEMOS:
                with VideoReader(path) as video:
                    first = next(well_lit(video.frames(FRAMES_PER_S)))
                descriptors = descriptors_in_boxes(first, new, self._models, self._settings)
                found |= {item: descriptors[item.name] for item in new}
                looked_at += 1
        return found
