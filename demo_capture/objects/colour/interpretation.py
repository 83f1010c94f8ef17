"""Turn the stays of blocks and the tracks of hands into a recording."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from demo_capture.hands.dwells import (
    NUDGE,
    End,
    HandPaths,
    Transfer,
)
from demo_capture.hands.tracking import grasp_path, name_hands
from demo_capture.images import Patch
from demo_capture.known_object import KnownObject
from demo_capture.objects.colour.arrangement import Arrangement
from demo_capture.objects.colour.selection import select_blocks
from demo_capture.objects.colour.stays import Stay, real_stays
from demo_capture.objects.colour.supports import surface_under
from demo_capture.objects.colour.tracker import BlockTracker
from demo_capture.video.footage import Footage
from world_model.doubts import Concern, Doubt
from world_model.motion import Floats, without_jumps
from world_model.ontology import TABLE, Kind
from world_model.progress import Progress
from world_model.recording import ObservedMove, Recording, SceneObject, as_points
from world_model.scene import Place, Relation

_LEAST_WIDTH_HAND_SPANS = 0.3
_COVER_WIDTH = 0.9
"""As a share of the container's, in the first frame."""


def read_footage(
    footage: Footage, known: Sequence[KnownObject] | None, progress: Progress
) -> Recording:
    tracker = BlockTracker(footage, known)
    tracker.run(progress)
    return interpret(tracker)


def interpret(tracker: BlockTracker) -> Recording:
    """What the frames that `tracker` has looked at show."""
    return _Interpretation(tracker).recording()


class _Interpretation:
    def __init__(self, tracker: BlockTracker) -> None:
        self._tracker = tracker
        self._footage, self._scale = tracker.footage, tracker.footage.scale
        self._times_s = tracker.footage.times_s[: tracker.frames_done]
        self._hands = name_hands(self._times_s, tracker.footage.hands[: tracker.frames_done])
        self._stays = real_stays(tracker.places.stays)
        self._known = tracker.known or ()
        self._surfaces = [
            (item.name, tracker.patch_of(item)) for item in self._known if item.kind != Kind.BLOCK
        ]
        blocks = [item for item in self._known if item.kind == Kind.BLOCK]
        numbers = {item.name: number for number, item in enumerate(blocks)}
        given = {numbers[item.name]: numbers.get(item.on) for item in blocks}
        self._stated = {numbers[item.name]: item for item in blocks}
        self._footings = Arrangement(tracker, self._stays, given).footings
        self._names = {n: str(n) for n in range(len(tracker.first_patches))}
        self._names |= {number: name for name, number in numbers.items()}
        self._doubts: list[Doubt] = []

    def recording(self) -> Recording:
        paths = {side: path for side in ("left", "right") if (path := self._path(side)) is not None}
        if not self._known:
            hand_paths = HandPaths(np.array(self._times_s), paths, self._block_width())
            trial = {block: list(self._moves(block, hand_paths)) for block in self._names}
            self._names = select_blocks(self._tracker, self._footings, trial)
            self._doubts.clear()
        hand_paths = HandPaths(np.array(self._times_s), paths, self._block_width())
        objects = tuple(self._objects())
        moves = [move for block in self._names for move in self._moves(block, hand_paths)]
        return Recording(
            times_s=tuple(round(time_s, 4) for time_s in self._times_s),
            block_width=round(self._block_width(), 1),
            hands={side: as_points(path, decimals=1) for side, path in paths.items()},
            objects=objects,
            moves=tuple(sorted(moves, key=lambda move: move.release_s)),
            doubts=tuple(self._doubts),
        )

    def _block_width(self) -> float:
        """The unit of distance: a block's width, unless a hand's jitter would dwarf that."""
        sizes = [self._tracker.first_patches[block].size for block in self._names]
        spans = [hand.span for hands in self._hands for hand in hands.values()]
        pixels = max(np.median(sizes or 1), _LEAST_WIDTH_HAND_SPANS * np.median(spans or 1))
        return float(pixels) * self._scale

    def _path(self, side: str) -> Floats | None:
        path = grasp_path(self._hands, side)
        return (
            None
            if np.isnan(path).all()
            else without_jumps(np.array(self._times_s), path) * self._scale
        )

    def _objects(self) -> Iterator[SceneObject]:
        for item in self._known:
            yield item.at(self._footage.centre_in_source(self._tracker.patch_of(item)))
        for block, name in () if self._known else self._names.items():
            patch, stay = self._tracker.first_patches[block], self._stays[block]
            self._doubt(stay)
            on = self._support(stay)
            yield SceneObject(
                name,
                Kind.BLOCK,
                on,
                self._footage.centre_in_source(patch),
                self._footage.box_in_source(patch),
            )

    def _moves(self, block: int, hand_paths: HandPaths) -> Iterator[ObservedMove]:
        name = self._names[block]
        stays = [stay for stay in self._stays if stay.block == block]
        for old, new in pairwise(stays):
            transfer = self._transfer(old, new)
            shift = math.dist(old.patch.centre, new.patch.centre) / old.patch.size
            on_a_block = self._footings[new].below is not None
            if transfer.source == transfer.onto and (shift < NUDGE or on_a_block):
                continue
            move = hand_paths.move(transfer)
            if move is None:
                self._doubts.append(Doubt(Concern.UNHANDED, name, self._times_s[new.since]))
            else:
                self._doubt(new, move.release_s)
                yield self._in_or_on(move)
        last = stays[-1]
        if last.missing and last.vacated is not None and not self._covered(last):
            self._doubts.append(Doubt(Concern.NOT_PUT_DOWN, name, self._times_s[last.vacated]))

    def _in_or_on(self, move: ObservedMove) -> ObservedMove:
        """Colours cannot tell in from on. A cover is as wide as its container, or began on one."""
        known = {item.name: item for item in self._known}
        if move.onto not in known or known[move.onto].kind != Kind.CONTAINER:
            return move
        thing, container = known[move.block], known[move.onto]
        began_on_one = (
            thing.relation == Relation.ON
            and thing.on in known
            and known[thing.on].kind == Kind.CONTAINER
        )
        is_wider = thing.box[2] - thing.box[0] > _COVER_WIDTH * (
            container.box[2] - container.box[0]
        )
        return move if began_on_one or is_wider else replace(move, relation=Relation.IN)

    def _covered(self, stay: Stay) -> bool:
        others = (other for other in self._tracker.places.current if other.since > stay.since)
        return any(other.patch.adjoins(stay.patch) for other in others)

    def _transfer(self, old: Stay, new: Stay) -> Transfer:
        times_s = self._times_s
        arrived_s = times_s[new.since]
        left_s = times_s[old.vacated or old.until or new.since]
        seen_s = min(times_s[old.last_seen], left_s)
        earliest_s = max(seen_s - 0.6, times_s[old.since])
        return Transfer(
            self._names[old.block],
            self._support(old),
            self._support(new),
            self._end(old.patch, earliest_s, min(left_s + 0.1, arrived_s - 0.3)),
            self._end(new.patch, min(left_s, arrived_s - 0.5), arrived_s),
            self._footage.box_in_source(new.patch),
        )

    def _support(self, stay: Stay) -> str:
        if stay.since == 0 and stay.block in self._stated:
            return self._stated[stay.block].on
        below = self._footings[stay].below
        if below is not None and below in self._names:
            return self._names[below]
        return surface_under(stay.patch, self._surfaces) or TABLE

    def _doubt(self, stay: Stay, release_s: float = 0.0) -> None:
        footing, name = self._footings[stay], self._names[stay.block]
        if stay.cut_short:
            self._doubts.append(Doubt(Concern.CUT_SHORT, name, release_s))
        if footing.rival is not None and footing.rival in self._names:
            rival = "behind" if footing.rival == footing.below else "on", self._names[footing.rival]
            time_s, place = release_s if stay.since else 0.0, Place(self._support(stay))
            self._doubts.append(Doubt(Concern.CLOSE_CALL, name, time_s, place, rivals=(rival,)))

    def _end(self, patch: Patch, earliest_s: float, latest_s: float) -> End:
        radius = max(patch.width, patch.height) / 2 * self._scale
        return End(self._footage.centre_in_source(patch), radius, earliest_s, latest_s)
