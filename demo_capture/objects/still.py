"""Read one picture of a table: its objects, their kinds, and what bears each."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from demo_capture.hands.detection import HandFinder
from demo_capture.hands.landmarks import hand_mask
from demo_capture.images import Image, Patch
from demo_capture.objects.appearance import to_lab
from demo_capture.objects.descriptors import Descriptor, descriptor_of
from demo_capture.objects.estimates import with_estimates
from demo_capture.objects.judge.history import Verdict
from demo_capture.objects.judge.relations import judge
from demo_capture.objects.layout import Layout
from demo_capture.objects.networks.models import Models
from demo_capture.objects.nouns.colours import colour_of
from demo_capture.objects.nouns.recognition import holds_things
from demo_capture.objects.outlines.masks import Outliner
from demo_capture.objects.outlines.photos import things_in_a_photo
from demo_capture.objects.settings import Settings
from demo_capture.objects.things import Stay, Thing
from demo_capture.video.io import Frame
from world_model.doubts import Doubt
from world_model.ontology import TABLE
from world_model.tracks import SceneObject


class StillReader:
    def __init__(self, frame: Frame, models: Models, settings: Settings) -> None:
        self._frame, image, outliner = frame, frame.image, Outliner(models.sam, settings)
        self._settings = settings
        with HandFinder() as finder:
            self._hands = finder.find(image)
        hands = [Patch.around(hand_mask([hand], image.shape)) for hand in self._hands]
        is_hollow = partial(holds_things, models, image, settings=settings.nouns)
        things = things_in_a_photo(outliner, image, hands, is_hollow)
        verdicts = judge(things, lambda _: to_lab(image), settings)
        standing = _standing_on_the_table(things, verdicts, settings)
        for thing in standing:
            thing.is_bystander = not thing.patch.edges_touched(image.shape, settings.edge_px)
        self._layout = Layout(
            standing, judge(standing, lambda _: to_lab(image), settings), settings
        )
        self.cut_off = len(standing) - len(self._layout.things)
        self.descriptors = [
            _descriptor(outliner, image, thing.patch) for thing in self._layout.things
        ]

    def objects(
        self, given: Mapping[int, str], taken: Sequence[str]
    ) -> tuple[list[SceneObject], list[Doubt]]:
        """The objects and the close calls. Those not `given` a name get none that is `taken`."""
        layout, image, scale = self._layout, self._frame.image, self._frame.scale
        names = layout.names(lambda _: image, {layout.things[n]: given[n] for n in given}, taken)
        objects = {}
        for thing in layout.things:
            left, top, right, bottom = box = thing.patch.box_times(scale)
            centre = (left + right) / 2, (top + bottom) / 2
            item = SceneObject(names[thing], layout.kinds[thing], TABLE, centre, box)
            item = item.at(layout.place(thing.stays[0], names))
            objects[replace(item, colour=colour_of(image, thing.patch))] = thing.patch
        close_calls = (layout.close_call(thing.stays[0], names) for thing in layout.things)
        span_px = max((hand.span for hand in self._hands), default=None)
        return with_estimates(objects, span_px, self._settings), list(filter(None, close_calls))


def _standing_on_the_table(
    things: Sequence[Thing], verdicts: Mapping[Stay, Verdict], settings: Settings
) -> list[Thing]:
    """And what is on or in those. The network doubts a block of a tower, as it may be a part."""
    kept: dict[Stay, Thing] = {}
    least, most = settings.photos.least_tower_widths, settings.discovery.most_stacked_widths
    for thing in sorted(things, key=lambda thing: -thing.patch.bottom):
        patch, supports = thing.patch, verdicts[thing.stays[0]].supports
        is_borne = bool(supports) and all(support in kept for support in supports)
        is_stacked = is_borne and any(least < patch.width / s.patch.width < most for s in supports)
        foot = patch.lowest(settings.discovery.foot_heights)
        is_stalk = any(
            patch.area < settings.photos.stalk_share * other.area
            and patch.adjoins(other)
            and patch.top < other.centre[1]
            and not (is_borne and foot.share_in(other.hull) > settings.photos.borne_foot_share)
            for other in (other.patch for other in things)
        )
        is_plain = is_stacked or thing.quality >= settings.photos.least_lone_quality
        if is_plain and not is_stalk and (is_borne or thing.is_on_table):
            kept[thing.stays[0]] = thing
    return list(kept.values())


def descriptors_in_boxes(
    frame: Frame, objects: Sequence[SceneObject], models: Models, settings: Settings
) -> dict[str, Descriptor]:
    """Of objects whose boxes in a picture are known, such as those of a demonstration."""
    image, outliner = frame.image, Outliner(models.sam, settings)
    boxes = {o.name: np.divide(o.box, frame.scale) for o in objects if o.box}
    return {
        name: _descriptor(outliner, image, outliner.in_box(image, Patch.of_box(box, image.shape)))
        for name, box in boxes.items()
    }


def _descriptor(outliner: Outliner, image: Image, patch: Patch) -> Descriptor:
    settings = outliner.settings.descriptors
    window = outliner.window_around(patch, image.shape, closeness=settings.closeness)
    features = outliner.sam.embed(image, window.box, (1, 1)).features_of(patch)
    return descriptor_of(image, patch, features, settings)
