"""Turn the stays of blocks and the paths of hands into tracks."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from demo_capture.hands.tracking import grasp_path, name_hands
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
from world_model.scene import Place, Relation
from world_model.tracks import Rest, SceneObject, Tracks, as_points

_LEAST_WIDTH_HAND_SPANS = 0.3
_JITTER = 0.6
"""Of a block's size. A patch that shifts less on the same support has not moved."""
_COVER_WIDTH = 0.9
"""As a share of the container's, in the first frame."""


def read_footage(
    footage: Footage, known: Sequence[KnownObject] | None, progress: Progress
) -> Tracks:
    tracker = BlockTracker(footage, known)
    tracker.run(progress)
    return interpret(tracker)


def interpret(tracker: BlockTracker) -> Tracks:
    """What the frames that `tracker` has looked at show."""
    return _Interpretation(tracker).tracks()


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

    def tracks(self) -> Tracks:
        paths = {side: path for side in ("left", "right") if (path := self._path(side)) is not None}
        if not self._known:
            trial = self._tracks(paths)
            rests = {block: trial.rests[name] for block, name in self._names.items()}
            self._names = select_blocks(self._tracker, self._footings, rests, trial)
        return self._tracks(paths)

    def _tracks(self, paths: dict[str, Floats]) -> Tracks:
        return Tracks(
            times_s=tuple(round(time_s, 4) for time_s in self._times_s),
            block_width=round(self._block_width(), 1),
            hands={side: as_points(path, decimals=1) for side, path in paths.items()},
            objects=tuple(self._objects()),
            rests={name: self._rests(block) for block, name in self._names.items()},
            doubts=tuple(self._doubts()),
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
            on = self._support(stay)
            yield SceneObject(
                name,
                Kind.BLOCK,
                on,
                self._footage.centre_in_source(patch),
                self._footage.box_in_source(patch),
            )

    def _rests(self, block: int) -> tuple[Rest, ...]:
        times_s, stays = self._times_s, [stay for stay in self._stays if stay.block == block]
        rests = [self._rest(stays[0])]
        for old, new in pairwise(stays):
            shift = math.dist(old.patch.centre, new.patch.centre) / old.patch.size
            is_on_a_block = self._footings[new].below is not None
            if self._support(old) == self._support(new) and (shift < _JITTER or is_on_a_block):
                rests[-1] = replace(rests[-1], end_s=self._rest(new).end_s)
                continue
            left_s, came_s = times_s[old.vacated or old.until or new.since], times_s[new.since]
            rests[-1] = replace(rests[-1], end_s=min(rests[-1].end_s, left_s))
            unseen_s = min(left_s + 0.1, came_s - 0.3), min(left_s, came_s - 0.5)
            doubts = tuple(self._doubts_about(new))
            rests.append(replace(self._rest(new), unseen_s=unseen_s, doubts=doubts))
        return tuple(rests)

    def _rest(self, stay: Stay) -> Rest:
        footage, support = self._footage, self._support(stay)
        return Rest(
            self._times_s[stay.since],
            self._times_s[max(stay.last_seen, stay.since)],
            footage.centre_in_source(stay.patch),
            Place(support, self._relation(self._names[stay.block], support)),
            box=footage.box_in_source(stay.patch),
        )

    def _relation(self, name: str, support: str) -> Relation:
        """Colours cannot tell in from on. A cover is as wide as its container, or began on one."""
        known = {item.name: item for item in self._known}
        if support not in known or known[support].kind != Kind.CONTAINER:
            return Relation.ON
        thing, container = known[name], known[support]
        began_on_one = (
            thing.relation == Relation.ON
            and thing.on in known
            and known[thing.on].kind == Kind.CONTAINER
        )
        is_wider = thing.box[2] - thing.box[0] > _COVER_WIDTH * (
            container.box[2] - container.box[0]
        )
        return Relation.ON if began_on_one or is_wider else Relation.IN

    def _doubts(self) -> Iterator[Doubt]:
        for block, name in self._names.items():
            yield from () if self._known else self._doubts_about(self._stays[block])
            last = next(stay for stay in reversed(self._stays) if stay.block == block)
            if last.missing and last.vacated is not None and not self._covered(last):
                yield Doubt(Concern.NOT_PUT_DOWN, name, self._times_s[last.vacated])

    def _covered(self, stay: Stay) -> bool:
        others = (other for other in self._tracker.places.current if other.since > stay.since)
        return any(other.patch.adjoins(stay.patch) for other in others)

    def _support(self, stay: Stay) -> str:
        if stay.since == 0 and stay.block in self._stated:
            return self._stated[stay.block].on
        below = self._footings[stay].below
        if below is not None and below in self._names:
            return self._names[below]
        return surface_under(stay.patch, self._surfaces) or TABLE

    def _doubts_about(self, stay: Stay) -> Iterator[Doubt]:
        footing, name = self._footings[stay], self._names[stay.block]
        time_s = self._times_s[stay.since] if stay.since else 0.0
        if stay.cut_short:
            yield Doubt(Concern.CUT_SHORT, name, time_s)
        if footing.rival is not None and footing.rival in self._names:
            rival = "behind" if footing.rival == footing.below else "on", self._names[footing.rival]
            yield Doubt(
                Concern.CLOSE_CALL, name, time_s, Place(self._support(stay)), rivals=(rival,)
            )
