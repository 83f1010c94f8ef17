"""Turn carries, openings and bearings into a recording."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from demo_capture.hands.dwells import HandPaths
from demo_capture.hands.tracking import grasp_path
from demo_capture.objects.layout import Layout, Placement
from demo_capture.objects.names import name_by_looks
from demo_capture.objects.regions import Opening, Region
from demo_capture.objects.tracking.clip import Clip
from demo_capture.objects.tracking.timing import before_shutting, is_slide, supports_first, timed
from demo_capture.objects.tracking.trails import Carry
from world_model.doubts import Concern, Doubt
from world_model.motion import without_jumps
from world_model.ontology import TABLE
from world_model.recording import (
    ObservedMove,
    Recording,
    SceneObject,
    StateChange,
    Touch,
    as_points,
)
from world_model.scene import Manner, Move, Place, Relation

OPEN = "open"
_LEAST_WIDTH_HAND_SPANS = 0.3


class Interpretation:
    def __init__(
        self,
        clip: Clip,
        starts: dict[Region, Placement],
        landings: dict[Carry, Placement],
        layout: Layout,
    ) -> None:
        self._clip, self._starts, self._landings, self._layout = clip, starts, landings, layout
        self._scale, self._times_s = clip.footage.scale, clip.times_s
        self._kinds = {region: layout.kind(region) for region in starts}
        firsts = [region.stays[0] for region in starts]
        found = name_by_looks(
            [(clip.image(stay.seen), stay.patch) for stay in firsts], list(self._kinds.values())
        )
        self.names = {r: r.known.name if r.known else n for r, n in zip(starts, found, strict=True)}
        self._doubts: list[Doubt] = []

    def recording(self) -> Recording:
        clip = self._clip
        sides = [side for side in ("left", "right") if any(side in hands for hands in clip.hands)]
        paths = {
            s: without_jumps(self._times_s, grasp_path(clip.hands, s)) * self._scale for s in sides
        }
        width = self._block_width()
        objects = {region: self._object(region) for region in self._starts}
        moves = list(self._moves(HandPaths(self._times_s, paths, width), objects))
        opened = [(self.names[r], opening) for r in self._starts for opening in r.openings]
        opened.sort(key=lambda pair: pair[1].end)
        times_s = [round(float(time_s), 4) for time_s in self._times_s]
        return Recording(
            times_s=tuple(times_s),
            block_width=round(width, 1),
            hands={side: as_points(path, decimals=1) for side, path in paths.items()},
            objects=tuple(sorted(objects.values(), key=lambda item: item.name)),
            moves=tuple(sorted(supports_first(moves), key=lambda move: move.release_s)),
            touches=tuple(Touch(n, o.hand, times_s[o.start], times_s[o.end]) for n, o in opened),
            events=tuple(StateChange(n, OPEN, o.is_opened, self._moment_s(o)) for n, o in opened),
            doubts=tuple(self._doubts),
        )

    def _moment_s(self, opening: Opening) -> float:
        return round(float(self._times_s[[opening.start, opening.end]].mean()), 3)

    def _block_width(self) -> float:
        """The unit of distance: a block's width, unless a hand's jitter would dwarf that."""
        blocks = [c.region for c in self._landings] or list(self._starts)
        sizes = [min(region.stays[0].patch.size, self._clip.hand_span) for region in blocks]
        least = _LEAST_WIDTH_HAND_SPANS * self._clip.hand_span
        return max(float(np.median(sizes or 1)), least) * self._scale

    def _object(self, region: Region) -> SceneObject:
        stay, name = region.stays[0], self.names[region]
        if region.known:
            item = region.known.at(self._clip.footage.centre_in_source(stay.patch))
        else:
            item = SceneObject(
                name,
                self._kinds[region],
                TABLE,
                self._clip.footage.centre_in_source(stay.patch),
                self._clip.footage.box_in_source(stay.patch),
            )
            item = item.at(self._place(self._starts[region], 0.0))
            if stay.seen > 0 and stay.is_hidden:
                seen_s = float(self._times_s[stay.seen])
                late = Doubt(Concern.FIRST_SEEN_LATE, name, place=item.place, details=(seen_s,))
                self._doubts.append(late)
        if region.openings and not region.openings[0].is_opened:
            item = replace(item, words=tuple(sorted({*item.words, OPEN})))
        return item

    def _moves(
        self, paths: HandPaths, objects: dict[Region, SceneObject]
    ) -> Iterator[ObservedMove]:
        places = {region: item.place for region, item in objects.items()}
        for carry, landing in self._landings.items():
            name, source = self.names[carry.region], places[carry.region]
            left_s, is_hidden = float(self._times_s[carry.start]), carry.destination.is_hidden
            if carry.trail.rests_from is None and not is_hidden:
                self._doubts.append(Doubt(Concern.NOT_PUT_DOWN, name, left_s))
                continue
            move = timed(carry, self._clip, paths, Move(name, source.support, source.support))
            if move is None:
                self._doubts.append(Doubt(Concern.UNHANDED, name, left_s))
                continue
            openings = (o for support in landing.bearing.supports for o in support.openings)
            move = before_shutting(move, (self._moment_s(o) for o in openings if not o.is_opened))
            places[carry.region] = place = self._place(landing, move.release_s)
            if is_hidden and place.relation != Relation.IN:
                self._doubts.append(Doubt(Concern.OUT_OF_SIGHT, name, move.release_s, place))
            elif not carry.trail.is_let_go and not is_hidden:
                self._doubts.append(Doubt(Concern.CUT_SHORT, name, move.release_s))
            slides = place == source and place.relation == Relation.ON and is_slide(carry)
            yield replace(move.to(place), how=Manner.PUSH if slides else Manner.CARRY)

    def _place(self, placement: Placement, time_s: float) -> Place:
        place, close_call = self._layout.place(placement, self.names)
        if close_call:
            self._doubts.append(replace(close_call, time_s=time_s))
        return place
