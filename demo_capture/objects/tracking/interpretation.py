"""Turn carries, openings and bearings into tracks."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from demo_capture.hands.tracking import grasp_path
from demo_capture.objects.layout import Layout, Placement
from demo_capture.objects.names import colour_of, name_by_looks
from demo_capture.objects.regions import Opening, Region
from demo_capture.objects.tracking.clip import Clip
from demo_capture.objects.tracking.trails import Carry
from world_model.doubts import Concern, Doubt
from world_model.motion import without_jumps
from world_model.ontology import TABLE
from world_model.scene import Relation
from world_model.tracks import Rest, SceneObject, StateChange, Tracks, as_points

OPEN = "open"
_LEAST_WIDTH_HAND_SPANS = 0.3
_DWELL_S = 0.6
"""How long before an object is first seen at rest it may have come."""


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

    def tracks(self) -> Tracks:
        clip = self._clip
        sides = [side for side in ("left", "right") if any(side in hands for hands in clip.hands)]
        paths = {
            s: without_jumps(self._times_s, grasp_path(clip.hands, s)) * self._scale for s in sides
        }
        width = self._block_width()
        objects = {region: self._object(region) for region in self._starts}
        rests = {item.name: tuple(self._rests(region, item)) for region, item in objects.items()}
        opened = [(self.names[r], opening) for r in self._starts for opening in r.openings]
        opened.sort(key=lambda pair: pair[1].end)
        times_s = [round(float(time_s), 4) for time_s in self._times_s]
        return Tracks(
            times_s=tuple(times_s),
            block_width=round(width, 1),
            hands={side: as_points(path, decimals=1) for side, path in paths.items()},
            objects=tuple(sorted(objects.values(), key=lambda item: item.name)),
            rests=rests,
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
            place, close_call = self._layout.place(self._starts[region], self.names)
            item = item.at(place)
            self._doubts += filter(None, [close_call])
            if stay.seen > 0 and stay.is_hidden:
                seen_s = float(self._times_s[stay.seen])
                late = Doubt(Concern.FIRST_SEEN_LATE, name, place=item.place, details=(seen_s,))
                self._doubts.append(late)
        if region.openings and not region.openings[0].is_opened:
            item = replace(item, words=tuple(sorted({*item.words, OPEN})))
        return replace(item, colour=colour_of(self._clip.image(stay.seen), stay.patch))

    def _rests(self, region: Region, item: SceneObject) -> Iterator[Rest]:
        rest = Rest(0.0, 0.0, item.position, item.place, box=item.box)
        for carry in (carry for carry in self._landings if carry.region is region):
            left_s = float(self._times_s[carry.start])
            if carry.trail.rests_from is None and not carry.destination.is_hidden:
                self._doubts.append(Doubt(Concern.NOT_PUT_DOWN, item.name, left_s))
            else:
                yield replace(rest, end_s=max(left_s, rest.start_s))
                rest = self._landing(carry, rest)
        yield replace(rest, end_s=max(float(self._times_s[-1]), rest.start_s))

    def _landing(self, carry: Carry, before: Rest) -> Rest:
        footage, times_s, landed = self._clip.footage, self._times_s.tolist(), carry.destination
        origin, trail, name = carry.origin.patch, carry.trail, self.names[carry.region]
        away = (
            s
            for s in trail.sightings
            if math.dist(s.patch.centre, origin.centre) > 0.3 * origin.size
        )
        left_s, rests_s = times_s[next(away, trail.last).index], times_s[carry.end]
        free_s = max(times_s[carry.let_go_by or landed.seen], rests_s + 0.4 * landed.is_hidden)
        neared_s = max(left_s, rests_s - _DWELL_S) if trail.is_let_go else rests_s - 0.2
        place, close_call = self._layout.place(self._landings[carry], self.names)
        doubts = [close_call] if close_call else []
        if landed.is_hidden and place.relation != Relation.IN:
            doubts.append(Doubt(Concern.OUT_OF_SIGHT, name, place=place))
        elif not trail.is_let_go and not landed.is_hidden:
            doubts.append(Doubt(Concern.CUT_SHORT, name))
        slides = place == before.place and place.relation == Relation.ON and _keeps_low(carry)
        return Rest(
            free_s,
            free_s,
            footage.centre_in_source(landed.patch),
            place,
            box=footage.box_in_source(landed.patch),
            way=tuple(
                (times_s[s.index], *footage.centre_in_source(s.patch)) for s in trail.sightings
            ),
            rise=0.0 if slides else None,
            unseen_s=(min(left_s, free_s - 0.3), min(neared_s, free_s)),
            doubts=tuple(replace(doubt, time_s=free_s) for doubt in doubts),
        )


def _keeps_low(carry: Carry) -> bool:
    """Its foot keeps to a straight line across the picture, which a lift would leave."""
    sightings = [s for s in carry.trail.sightings if s.index <= carry.end]
    feet = np.array([(s.patch.centre[0], s.patch.bottom) for s in sightings])
    way = feet[-1] - feet[0]
    length = float(np.linalg.norm(way))
    if abs(way[0]) < 0.5 * length or not length:
        return False
    along = (feet - feet[0]) @ way / length**2
    heights = ((feet - feet[0]) @ (way[1], -way[0])) / length * np.sign(way[0])
    midway = (along > 0.15) & (along < 0.85)
    return bool(
        midway.sum() >= 2
        and np.median(np.abs(heights[midway])) < min(0.04 * length, 0.08 * carry.origin.patch.size)
    )
