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
from world_model.recording import Box, ObservedMove, Recording, SceneObject, StateChange
from world_model.scene import Manner, Place, Relation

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


def read_by_colour(
    clip: Clip,
    outlined: Recording,
    names: Mapping[Region, str],
    regions: Sequence[Region],
    layout: Layout,
    progress: Progress,
) -> Recording | None:
    """None unless it accounts for all that `outlined` has. `regions` are the first frame's."""
    called = {name: region for region, name in names.items()}
    if any(_is_beyond_colour(move, called, layout) for move in outlined.moves):
        return None
    tracker, image = BlockTracker(clip.footage, None), clip.image(0)
    contrasts = contrast_with_ground(image, tracker.first_patches)
    plain = [
        p for p, c in zip(tracker.first_patches, contrasts, strict=True) if c > PLAINLY_A_BLOCK
    ]
    used = {name for move in outlined.moves for name in (move.block, move.source, move.onto)}
    used |= {event.block for event in outlined.events}
    used -= set(outlined.first_scene.surfaces)
    handled = [region.stays[0].patch for region, name in names.items() if name in used]
    if not plain or not _are_covered(handled, plain):
        return None
    tracker.run(progress)
    painted = interpret(tracker)
    boxes = {item.name: _patch(item.box, clip) for item in painted.objects}
    acting = {name for move in painted.moves for name in (move.block, move.source, move.onto)}
    if not (
        painted.moves
        and _are_covered(handled, list(boxes.values()))
        and all(any(_overlap(own, other) for other in painted.moves) for own in outlined.moves)
        and all(any(_explains(move, event) for move in painted.moves) for event in outlined.events)
        and all(_is_outlined(boxes[name], plain, regions) for name in acting - {TABLE})
    ):
        return None
    return _with_the_rest(painted, boxes, clip, outlined, names, regions, layout)


def _is_beyond_colour(move: ObservedMove, regions: Mapping[str, Region], layout: Layout) -> bool:
    """A bridge, or a thing in another. But a block whose outline was cut short also seems sunk."""
    if move.relation != Relation.IN:
        return move.also_onto is not None
    thing, around = (regions[name].stays[0].whole.hull for name in (move.block, move.onto))
    return layout.is_hollow(regions[move.onto]) or around.width > _ROOMY_WIDTHS * thing.width


def _are_covered(patches: Sequence[Patch], blocks: Sequence[Patch]) -> bool:
    cover = Patch.union([block.grown(2) for block in blocks])
    return all(patch.share_in(cover) > _PAINTED for patch in patches)


def _overlap(one: ObservedMove, other: ObservedMove) -> bool:
    return one.grasp_s < other.release_s and other.grasp_s < one.release_s


def _explains(move: ObservedMove, event: StateChange) -> bool:
    """A tower that gains or loses a block seems to be opened or shut."""
    is_meanwhile = (
        move.grasp_s - _AROUND_A_MOVE_S < event.time_s < move.release_s + _AROUND_A_MOVE_S
    )
    return is_meanwhile and {move.source, move.onto} != {TABLE}


def _is_outlined(box: Patch, plain: Sequence[Patch], regions: Sequence[Region]) -> bool:
    """Whether it is a plain block that the network also sees, and no part of a motley thing."""
    block = max(plain, key=box.likeness)
    outlines = [r.stays[0].patch for r in regions if r.is_whole]
    around = [patch for patch in outlines if block.share_in(patch) > _OUTLINED]
    alike = [patch for patch in around if patch.area < _MOST_OUTLINE_AREAS * block.area]
    is_seen = any(max(block.share_in(p), p.share_in(block)) > _OUTLINED for p in outlines)
    return block.share_in(box) > _PAINTED and is_seen and _are_covered(alike, plain)


def _with_the_rest(
    painted: Recording,
    boxes: Mapping[str, Patch],
    clip: Clip,
    outlined: Recording,
    names: Mapping[Region, str],
    regions: Sequence[Region],
    layout: Layout,
) -> Recording | None:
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
    landings = [bearer(move.box, move.onto) for move in painted.moves]
    trays = dict.fromkeys(region for region in (*starts.values(), *landings) if region)
    if any(
        tray.stays[0].whole.hull.area < _TRAY_AREAS * largest or layout.is_hollow(tray)
        for tray in trays
    ):
        return None
    if any(region.openings for region in others):
        return None
    kinds = outlined.first_scene.kinds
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
    on, moves = {item.name: item.on for item in objects}, []
    for move, tray in zip(painted.moves, landings, strict=True):
        source, onto = on[move.block], called[tray] if tray else move.onto
        slides = source == onto and any(
            own.how == Manner.PUSH and _overlap(own, move) for own in outlined.moves
        )
        moves.append(
            replace(move, source=source, onto=onto, how=Manner.PUSH if slides else move.how)
        )
        on[move.block] = onto
    ordered = tuple(sorted(objects, key=lambda item: item.name))
    return replace(painted, objects=ordered, moves=tuple(moves))


def _patch(box: Box | None, clip: Clip) -> Patch:
    return Patch.of_box(np.divide(box or (0, 0, 1, 1), clip.footage.scale).tolist(), clip.shape)
