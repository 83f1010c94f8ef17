"""Read the video again by colour, if the networks find that only plain blocks are handled.

Outlines run together where blocks are stacked, and a block can be lost under the fingers. Paint
tells them apart, but cannot say whether a thing is one plain block. So the networks decide whether
colour may be believed, and supply the trays and the other objects.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from demo_capture.images import Patch
from demo_capture.objects.colour.interpretation import interpret
from demo_capture.objects.colour.proposals import PLAINLY_A_BLOCK, contrast_with_ground
from demo_capture.objects.colour.supports import surface_under
from demo_capture.objects.colour.tracker import BlockTracker
from demo_capture.objects.layout import Layout
from demo_capture.objects.names import name_by_looks
from demo_capture.objects.regions import Region
from demo_capture.objects.tracking.clip import Clip
from world_model.ontology import TABLE, Kind
from world_model.progress import Progress
from world_model.scene import Place, Relation
from world_model.tracks import Box, Rest, SceneObject, StateChange, Tracks

_PAINTED = 0.8
"""Of an object's outline, the share that plain blocks must cover."""
_OUTLINED = 0.6
"""Of a block, the share that an outline of about its size must cover."""
_MOST_OUTLINE_AREAS = 6
_AROUND_A_MOVE_S = 0.6
_ROOMY_WIDTHS = 1.5
"""Beside a thing that is in it. A tower is no wider than its blocks."""
_TRAY_AREAS = 2.2
"""Beside the box of the largest block."""
_Leg = tuple[str, Rest, Rest]


def read_by_colour(
    clip: Clip,
    outlined: Tracks,
    names: Mapping[Region, str],
    regions: Sequence[Region],
    layout: Layout,
    progress: Progress,
) -> Tracks | None:
    """None unless it accounts for all that `outlined` has. `regions` are the first frame's."""
    called = {name: region for region, name in names.items()}
    legs = list(outlined.legs())
    if any(_is_beyond_colour(name, new.place or Place(), called, layout) for name, _, new in legs):
        return None
    tracker, image = BlockTracker(clip.footage, None), clip.image(0)
    contrasts = contrast_with_ground(image, tracker.first_patches)
    plain = [
        p for p, c in zip(tracker.first_patches, contrasts, strict=True) if c > PLAINLY_A_BLOCK
    ]
    used = _acting(outlined) | {event.block for event in outlined.events}
    used -= {item.name for item in outlined.objects if item.kind == Kind.SURFACE}
    handled = [region.stays[0].patch for region, name in names.items() if name in used]
    if not plain or not _are_covered(handled, plain):
        return None
    tracker.run(progress)
    painted = interpret(tracker)
    boxes = {item.name: _patch(item.box, clip) for item in painted.objects}
    own = list(painted.legs())
    if not (
        own
        and _are_covered(handled, list(boxes.values()))
        and all(any(_overlap(leg, other) for other in own) for leg in legs)
        and all(any(_explains(leg, event) for leg in own) for event in outlined.events)
        and all(_is_outlined(boxes[name], plain, regions) for name in _acting(painted) - {TABLE})
    ):
        return None
    return _with_the_rest(painted, boxes, clip, outlined, names, regions, layout)


def _acting(tracks: Tracks) -> set[str]:
    """What changes its place, and its supports."""
    ends = ((name, rest.place or Place()) for name, *rests in tracks.legs() for rest in rests)
    return {each for name, place in ends for each in (name, place.support)}


def _is_beyond_colour(
    name: str, place: Place, regions: Mapping[str, Region], layout: Layout
) -> bool:
    """A bridge, or a thing in another. But a block whose outline was cut short also seems sunk."""
    if place.relation != Relation.IN:
        return place.also_on is not None
    thing, around = (regions[each].stays[0].whole.hull for each in (name, place.support))
    return layout.is_hollow(regions[place.support]) or around.width > _ROOMY_WIDTHS * thing.width


def _are_covered(patches: Sequence[Patch], blocks: Sequence[Patch]) -> bool:
    cover = Patch.union([block.grown(2) for block in blocks])
    return all(patch.share_in(cover) > _PAINTED for patch in patches)


def _overlap(one: _Leg, other: _Leg) -> bool:
    return one[1].end_s < other[2].start_s and other[1].end_s < one[2].start_s


def _explains(leg: _Leg, event: StateChange) -> bool:
    """A tower that gains or loses a block seems to be opened or shut."""
    _, old, new = leg
    is_meanwhile = old.end_s - _AROUND_A_MOVE_S < event.time_s < new.start_s + _AROUND_A_MOVE_S
    return is_meanwhile and {old.place, new.place} != {Place()}


def _is_outlined(box: Patch, plain: Sequence[Patch], regions: Sequence[Region]) -> bool:
    """Whether it is a plain block that the network also sees, and no part of a motley thing."""
    block = max(plain, key=box.likeness)
    outlines = [r.stays[0].patch for r in regions if r.is_whole]
    around = [patch for patch in outlines if block.share_in(patch) > _OUTLINED]
    alike = [patch for patch in around if patch.area < _MOST_OUTLINE_AREAS * block.area]
    is_seen = any(max(block.share_in(p), p.share_in(block)) > _OUTLINED for p in outlines)
    return block.share_in(box) > _PAINTED and is_seen and _are_covered(alike, plain)


def _with_the_rest(
    painted: Tracks,
    boxes: Mapping[str, Patch],
    clip: Clip,
    outlined: Tracks,
    names: Mapping[Region, str],
    regions: Sequence[Region],
    layout: Layout,
) -> Tracks | None:
    """With the objects that are no plain blocks. None if a block rests on one that is no tray."""
    cover, largest = Patch.union(list(boxes.values())), max(b.area for b in boxes.values())
    things = dict.fromkeys(
        [*names, *(r for r in regions if r.is_whole and r.is_grounded and r.lost is None)]
    )
    others = [r for r in things if not r.is_object and r.stays[0].patch.share_in(cover) < 0.5]
    outlines = [(str(n), region.stays[0].whole.hull) for n, region in enumerate(others)]

    def bearer(box: Box | None, support: str) -> Region | None:
        number = surface_under(_patch(box, clip), outlines) if support == TABLE else None
        return None if number is None else others[int(number)]

    starts = {item.name: bearer(item.box, item.on) for item in painted.objects}
    landings = {new: bearer(new.box, (new.place or Place()).support) for *_, new in painted.legs()}
    trays = dict.fromkeys(region for region in (*starts.values(), *landings.values()) if region)
    if any(
        tray.stays[0].whole.hull.area < _TRAY_AREAS * largest or layout.is_hollow(tray)
        for tray in trays
    ):
        return None
    if any(region.openings for region in others):
        return None
    kinds = {item.name: item.kind for item in outlined.objects}
    kept = {r: kinds[names[r]] for r in others if r in names} | dict.fromkeys(trays, Kind.SURFACE)
    views = [(clip.image(0), region.stays[0].patch) for region in kept]
    called = dict(zip(kept, name_by_looks(views, list(kept.values()), list(boxes)), strict=True))
    renamed = {TABLE: TABLE} | {names[r]: name for r, name in called.items() if r in names}
    places = {item.name: item.place for item in outlined.objects}
    objects = [
        item.at(Place(called[r])) if (r := starts[item.name]) else item for item in painted.objects
    ]
    for region, name in called.items():
        place = Place() if region in trays else places[names[region]]
        if not renamed.keys() >= set(place.supports):
            return None
        patch, footage = region.stays[0].patch, clip.footage
        where = footage.centre_in_source(patch), footage.box_in_source(patch)
        objects.append(SceneObject(name, kept[region], TABLE, *where).at(place.renamed(renamed)))
    rests = {
        o.name: [replace(painted.rests[o.name][0], place=o.place)]
        for o in objects
        if o.name in boxes
    }
    for leg in painted.legs():
        name, _, new = leg
        place = Place(called[tray]) if (tray := landings[new]) else new.place or Place()
        rises = (own[2].rise for own in outlined.legs() if _overlap(own, leg))
        slides = place == rests[name][-1].place and 0 in rises
        rests[name].append(replace(new, place=place, rise=0.0 if slides else None))
    ordered = tuple(sorted(objects, key=lambda item: item.name))
    return replace(
        painted, objects=ordered, rests={name: tuple(own) for name, own in rests.items()}
    )


def _patch(box: Box | None, clip: Clip) -> Patch:
    return Patch.of_box(np.divide(box or (0, 0, 1, 1), clip.footage.scale).tolist(), clip.shape)
