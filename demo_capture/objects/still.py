"""Read one picture of a table: its objects, their kinds, and what bears each."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from demo_capture.hands.detection import HandFinder
from demo_capture.hands.landmarks import hand_mask
from demo_capture.images import Image, Patch
from demo_capture.objects.bearings import standing
from demo_capture.objects.discovery import edges_touched
from demo_capture.objects.layout import Layout, Placement
from demo_capture.objects.looks import Looks, looks_of
from demo_capture.objects.masks import outline_box
from demo_capture.objects.names import colour_of, name_by_looks
from demo_capture.objects.networks.classifier import Hollowness
from demo_capture.objects.networks.models import Models
from demo_capture.objects.regions import Region
from demo_capture.objects.still_regions import whole_regions
from demo_capture.video.io import Frame
from world_model.doubts import Doubt
from world_model.ontology import TABLE
from world_model.tracks import SceneObject

_LEAST_QUALITY, _LEAST_STACKED_QUALITY = 0.72, 0.6
"""The network doubts the blocks of a tower, since a point on one may mean the tower."""
_STACKED_WIDTHS = (0.6, 1.6)
_STALK_AREA = 0.2
"""Beside the thing that it touches, the area of a stalk or a handle."""


class StillReader:
    def __init__(self, frame: Frame, models: Models) -> None:
        self.frame, self._models, self._image = frame, models, frame.image
        with HandFinder() as finder:
            hands = [
                Patch.around(hand_mask([h], frame.image.shape)) for h in finder.find(frame.image)
            ]
        placements = _standing_on_the_table(whole_regions(models, frame.image, hands))
        kept = {p.region for p in placements if not edges_touched(p.patch, frame.image.shape)}
        for placement in reversed(placements):
            kept |= set(placement.bearing.supports if placement.region in kept else ())
        self._placements = [p for p in placements if p.region in kept]
        self.cut_off = len(placements) - len(self._placements)
        self._layout = Layout(self._placements, set(), self._hollowness)
        self.kinds = [self._layout.kind(p.region) for p in self._placements]
        self.patches = [p.patch for p in self._placements]
        self.looks = [_looks(models, self._image, patch) for patch in self.patches]

    def objects(
        self, given: Mapping[int, str], taken: Sequence[str]
    ) -> tuple[list[SceneObject], list[Doubt]]:
        """The objects and the close calls. Those not `given` a name get none that is `taken`."""
        free = [number for number in range(len(self.patches)) if number not in given]
        found = name_by_looks(
            [(self._image, self.patches[n]) for n in free],
            [self.kinds[n] for n in free],
            [*taken, *given.values()],
        )
        named = {**given, **dict(zip(free, found, strict=True))}
        names = {placement.region: named[n] for n, placement in enumerate(self._placements)}
        objects, warnings = [], list[Doubt]()
        for placement, kind in zip(self._placements, self.kinds, strict=True):
            name, scale = names[placement.region], self.frame.scale
            place, close_call = self._layout.place(placement, names)
            left, top, right, bottom = (round(edge * scale) for edge in placement.patch.box)
            centre = (left + right) / 2, (top + bottom) / 2
            item = SceneObject(name, kind, TABLE, centre, (left, top, right, bottom)).at(place)
            objects.append(replace(item, colour=colour_of(self._image, placement.patch)))
            warnings += filter(None, [close_call])
        return objects, warnings

    def _hollowness(self, region: Region) -> Hollowness:
        return self._models.classifier.hollowness(self._image, region.stays[0].patch)


def _standing_on_the_table(regions: Sequence[Region]) -> list[Placement]:
    """Lowest first: what is on the table, and what is on or in that."""
    kept: dict[Region, Placement] = {}
    patches = [region.stays[0].patch for region in regions]
    for region in sorted(regions, key=lambda region: -region.stays[0].patch.bottom):
        patch, bearing = region.stays[0].patch, standing(region, list(kept))
        widths = [support.stays[0].patch.width for support in bearing.supports]
        is_stacked = any(
            _STACKED_WIDTHS[0] < patch.width / width < _STACKED_WIDTHS[1] for width in widths
        )
        is_laid = bool(bearing.footing and bearing.footing.is_on and bearing.footing.shared > 0.8)
        is_stalk = not is_laid and any(
            patch.area < _STALK_AREA * o.area and patch.adjoins(o) and patch.top < o.centre[1]
            for o in patches
        )
        is_plain = region.quality >= (_LEAST_STACKED_QUALITY if is_stacked else _LEAST_QUALITY)
        if (
            is_plain
            and not is_stalk
            and (is_stacked or is_laid or (region.is_grounded and not widths))
        ):
            kept[region] = Placement(region, patch, bearing)
    return list(kept.values())


def looks_in_boxes(
    frame: Frame, objects: Sequence[SceneObject], models: Models
) -> dict[str, Looks]:
    """Of objects whose boxes in a picture are known, such as those of a demonstration."""
    image, found = frame.image, {}
    for item in objects:
        if item.box is not None:
            patch = Patch.of_box(np.divide(item.box, frame.scale).tolist(), image.shape)
            found[item.name] = _looks(models, image, outline_box(models.sam, image, patch))
    return found


def _looks(models: Models, image: Image, patch: Patch) -> Looks:
    return looks_of(image, patch, models.classifier.features(image, patch))
