"""Turn the things of a clip into tracks, with their supports, whichever tracker found them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from demo_capture.images import Patch
from demo_capture.objects.estimates import with_estimates
from demo_capture.objects.judge.relations import judge
from demo_capture.objects.layout import Layout
from demo_capture.objects.nouns.colours import colour_of
from demo_capture.objects.things import Stay, Thing
from demo_capture.objects.tracking.clip import Clip
from world_model.doubts import Concern, Doubt
from world_model.motion import Floats, without_jumps
from world_model.ontology import TABLE
from world_model.poses import Point
from world_model.predicates.states import OPEN
from world_model.scene import Relation
from world_model.tracks import Rest, SceneObject, StateChange, Tracks, as_points


class Interpretation:
    def __init__(self, clip: Clip, things: Sequence[Thing]) -> None:
        self._clip, self._footage, self._times_s = clip, clip.footage, clip.times_s.tolist()
        self._layout = Layout(things, judge(things, clip.lab, clip.settings), clip.settings)
        self.names = self._layout.names(clip.image, {t: t.known.name for t in things if t.known})

    def tracks(
        self, doubts: Iterable[Doubt] = (), arm_tips: Iterable[Mapping[int, Point]] = ()
    ) -> Tracks:
        clip, things, paths = self._clip, self._layout.things, self._hand_paths(arm_tips)
        # What holds things is the drawer, and not the cabinet that it stands out of.
        outlines = {
            self._object(t): t.part if t.part and t.slide and t.is_open_at(0) else t.patch
            for t in things
        }
        span_px = clip.hand_span if any(clip.hands) else None
        estimated = with_estimates(outlines, span_px, clip.settings)
        objects = dict(zip(things, estimated, strict=True))
        events = [
            StateChange(
                self.names[t],
                OPEN,
                o.is_opened,
                round(float(clip.times_s[[o.first, o.last]].mean()), 3),
            )
            for t in things
            for o in t.openings
        ]
        return Tracks(
            times_s=tuple(round(time_s, 4) for time_s in self._times_s),
            block_width=round(self._block_width_px() * self._footage.scale, 1),
            hands={s: as_points(p * self._footage.scale, decimals=1) for s, p in paths.items()},
            objects=tuple(sorted(objects.values(), key=lambda item: item.name)),
            rests={item.name: tuple(self._rests(thing, item)) for thing, item in objects.items()},
            events=tuple(sorted(events, key=lambda event: event.time_s)),
            doubts=(*(doubt for thing in things for doubt in self._doubts(thing)), *doubts),
        )

    def _hand_paths(self, arm_tips: Iterable[Mapping[int, Point]]) -> dict[str, Floats]:
        """Each hand's path. An arm's tip fills the gaps of the nearest hand, or of a lost one."""
        paths = {side: self._clip.tips[side][:, 0].copy() for side in ("right", "left")}
        unseen_spans = self._clip.settings.hands.unseen_side_spans
        for tips in arm_tips:
            frames, points = list(tips), np.array(list(tips.values()))
            gaps = {
                s: np.hypot(*(path[frames] - points).T) / self._clip.hand_span
                for s, path in paths.items()
            }
            side = min(gaps, key=lambda side: np.nan_to_num(gaps[side], nan=unseen_spans).mean())
            is_lost = np.isnan(gaps[side])[:, None]
            paths[side][frames] = np.where(is_lost, points, paths[side][frames])
        seen = sorted(side for side, path in paths.items() if not np.isnan(path).all())
        return {side: without_jumps(self._clip.times_s, paths[side]) for side in seen}

    def _block_width_px(self) -> float:
        """The unit of distance: a block's width, unless a hand's jitter would dwarf that."""
        things, span = self._layout.things, self._clip.hand_span
        sizes = [min(t.patch.size, span) for t in [t for t in things if t.is_moved] or things]
        least_px = self._clip.settings.identity.least_unit_spans * span
        return max(float(np.median(sizes or 1)), least_px)

    def _object(self, thing: Thing) -> SceneObject:
        starts_open = bool(thing.openings) and not thing.openings[0].is_opened
        patch = thing.opened if thing.opened and starts_open else thing.patch
        centre = self._footage.centre_in_source(patch)
        if thing.known:
            item = thing.known.at(centre)
        else:
            name, box = self.names[thing], self._footage.box_in_source(patch)
            item = SceneObject(name, self._layout.kinds[thing], TABLE, centre, box)
            item = item.at(self._layout.place(thing.stays[0], self.names))
        seen = thing.seen.patch
        if seen.mask.all():  # A box that the user drew, whose corners show the table.
            seen = Patch.of_box(
                np.add(seen.box, (*seen.centre, *seen.centre)) / 2, self._clip.shape
            )
        return replace(
            item,
            words=tuple(sorted({*item.words, OPEN})) if starts_open else item.words,
            colour=colour_of(self._clip.image(thing.seen.frame), seen),
            slide=thing.slide,
        )

    def _doubts(self, thing: Thing) -> Iterator[Doubt]:
        name, first, last = self.names[thing], thing.stays[0], thing.stays[-1]
        if not thing.known and first.hand_at:
            place = self._layout.place(first, self.names)
            seen_s = self._times_s[thing.stays[1].since]
            yield Doubt(Concern.FIRST_SEEN_LATE, name, place=place, details=(seen_s,))
        elif not thing.known and (close_call := self._layout.close_call(first, self.names)):
            yield close_call
        if last.gone_by is not None:
            yield Doubt(Concern.NOT_PUT_DOWN, name, self._times_s[last.gone_by])

    def _rests(self, thing: Thing, item: SceneObject) -> Iterator[Rest]:
        settings = self._clip.settings.identity
        times_s = self._times_s
        rest = Rest(0.0, 0.0, item.position, item.place, box=item.box)
        for old, new in pairwise(thing.stays):
            yield replace(rest, end_s=max(times_s[old.until or 0], rest.start_s))
            place = rest.place if new.rode_on else self._layout.place(new, self.names)
            left_s, came_s = times_s[old.gone_by or new.since], times_s[new.since]
            rest = Rest(
                came_s,
                came_s,
                self._footage.centre_in_source(new.patch),
                place,
                box=self._footage.box_in_source(new.patch),
                rise=0.0 if new.has_slid and place == rest.place else None,
                unseen_s=(
                    min(left_s + settings.lift_s, came_s - settings.least_carry_s),
                    min(times_s[new.came_after], came_s - settings.landing_s),
                ),
                doubts=tuple(self._landing_doubts(new, item.name)),
            )
        yield replace(rest, end_s=times_s[-1])

    def _landing_doubts(self, stay: Stay, name: str) -> Iterator[Doubt]:
        place, time_s = self._layout.place(stay, self.names), self._times_s[stay.since]
        if stay.hand_at and place.relation != Relation.IN:
            yield Doubt(Concern.OUT_OF_SIGHT, name, time_s, place)
        elif close_call := self._layout.close_call(stay, self.names):
            yield replace(close_call, time_s=time_s)
        if stay.concern:
            yield Doubt(stay.concern, name, time_s)
