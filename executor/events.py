"""Find the events of one step in what was measured during it."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from world_model.events import MISHAPS, ON_THE_FLOOR, Event, EventKind
from world_model.logic import Literal
from world_model.ontology import GRIPPER, Activity
from world_model.predicates.hand import IN_HAND, PRESSING
from world_model.predicates.states import is_class_word
from world_model.predicates.support import ON_TOP
from world_model.predicates.vocabulary import PREDICATES
from world_model.run_log import Loss, Percept
from world_model.scene import Place, Relation, places_in
from world_model.skill_call import SkillCall

Point = tuple[float, float, float]
Centres = Mapping[str, Point]

TRACKING_PERIOD_S = 0.02
"""A fall from one cube's height takes 0.1 s."""
_LEAST_FALL_M, _LEAST_SHIFT_M, _STIRRED_M = 0.012, 0.02, 0.002
_GRAVITY_M_S2, _JOLT_M_S = 9.81, 0.6


@dataclass(frozen=True)
class Interval:
    """A step, or with no `call` the time after it in which the robot draws back."""

    step: int
    call: SkillCall | None
    percepts: Sequence[tuple[float, Percept]]
    track: Sequence[tuple[float, Centres]]
    """Each with its time in seconds. A robot that gives no poses has no track."""
    measured: Collection[str]

    @property
    def is_watched(self) -> bool:
        """Whether there are poses between the percepts. Without, a fall looks like any move."""
        return len(self.track) > len(self.percepts)

    @cached_property
    def places(self) -> list[dict[str, Place]]:
        return [places_in(percept.state) for _, percept in self.percepts]

    def events(self, earlier: Sequence[Event]) -> list[Event]:
        names = {*self.places[0], *self.places[-1], self.percepts[0][1].held or ""} - {""}
        found = [e for name in sorted(names) for e in _Object(self, name).events(earlier)]
        found += [*self._contacts(found), *self._changes()]
        timed = (replace(e, time_s=round(e.time_s, 3), is_after_step=not self.call) for e in found)
        return sorted(timed, key=lambda event: event.time_s)

    def _contacts(self, found: Sequence[Event]) -> Iterator[Event]:
        """Touch events. Brushing an object while grasping or releasing it does not count."""
        call, seen = self.call, {e.object for e in found if e.kind not in MISHAPS}
        is_meant = call is not None and call.activity in (Activity.PUSH, Activity.TOUCH)
        own = {call.object: call.activity} if call else {}
        if not is_meant:
            seen.update(own, _in_contact(self.percepts[0][1]))
        for time_s, percept in self.percepts:
            for name in sorted(_in_contact(percept) - seen):
                seen.add(name)
                touch = Event(time_s, self.step, EventKind.TOUCH, name, word=own.get(name, ""))
                yield replace(touch, is_measured=PRESSING.name in self.measured)

    def _changes(self) -> Iterator[Event]:
        before, (end_s, after) = self.percepts[0][1], self.percepts[-1]
        for atom in sorted(before.state ^ after.state):
            word, (name, *more) = atom.predicate, atom.arguments or ("", "")
            if not (more or word in PREDICATES or is_class_word(word) or name in after.lost):
                call, value = self.call, atom in after.state
                is_own = call is not None and Literal(atom, value) in call.step.effects
                yield Event(
                    end_s,
                    self.step,
                    EventKind.SET_STATE if is_own else EventKind.CHANGE,
                    name,
                    word=word,
                    value=value,
                    other=call.object if is_own and call and call.object != name else None,
                    is_measured=word in self.measured,
                )


class _Object:
    """Finds one object's events in an interval. All is at rest at both ends of the interval."""

    def __init__(self, interval: Interval, name: str) -> None:
        self._interval, self._name, call = interval, name, interval.call
        self._call = call if call and call.object == name else None
        self._times_s = [time_s for time_s, _ in interval.percepts]
        self._held = [percept.held == name for _, percept in interval.percepts]
        self._places = [places.get(name) for places in interval.places]
        self._loss = interval.percepts[-1][1].lost.get(name)
        self._start, self._end = self._places[0], self._places[-1]
        if self._loss == Loss.FALLEN:
            self._end = ON_THE_FLOOR
        self._track = [(time_s, at[name]) for time_s, at in interval.track if name in at]

    def events(self, earlier: Sequence[Event]) -> list[Event]:
        found = list(self._handling(earlier))
        if self._loss == Loss.GONE:
            lost_s = next(t for t, percept in self._interval.percepts if self._name in percept.lost)
            return [*found, self._event(lost_s, EventKind.LOSS, self._start)]
        return found if self._held[-1] else [*found, *self._free_motion({e.kind for e in found})]

    def _event(
        self,
        time_s: float,
        kind: EventKind,
        source: Place | None = None,
        place: Place | None = None,
    ) -> Event:
        sense = IN_HAND if kind in (EventKind.GRASP, EventKind.RELEASE) else ON_TOP
        event = Event(time_s, self._interval.step, kind, self._name, source, place)
        return replace(event, is_measured=sense.name in self._interval.measured)

    def _handling(self, earlier: Sequence[Event]) -> Iterator[Event]:
        call, held, start, end = self._call, self._held, self._start, self._end
        is_letting_go = not self._interval.call or bool(
            call and Literal(IN_HAND(GRIPPER, self._name), False) in call.step.effects
        )
        is_placed = bool(call and end and end == call.place and not is_letting_go)
        if held[-1] and not held[0]:
            yield self._event(self._times_s[held.index(True)], EventKind.GRASP, start)
        if not (held[0] or held[-1]):
            return
        last = max(index for index, is_held in enumerate(held) if is_held)
        aloft = [i for i, place in enumerate(self._places) if held[i] and place != start]
        if start and aloft and not is_letting_go and (end != start or is_placed or not held[-1]):
            earlier = [self._event(self._times_s[aloft[0]], EventKind.LIFT, start)]
            yield earlier[0]
        if is_placed or (held[-1] and end and end != start and not is_letting_go):
            lifts = (e for e in earlier[::-1] if (e.kind, e.object) == (EventKind.LIFT, self._name))
            source = start or next((lift.source for lift in lifts), None)
            yield self._arrival(self._times_s[last], EventKind.PLACE, source)
        if held[-1]:
            return
        if not (is_letting_go or is_placed):
            yield self._event(self._times_s[last], EventKind.SLIP, None, end)
            return
        released = self._event(self._times_s[last], EventKind.RELEASE, None, self._places[last])
        way = [at for time_s, at in self._track if time_s <= self._times_s[last]]
        way_m = math.dist(way[0], way[-1]) if way else 0
        yield replace(released, distance_m=round(way_m, 4) if way_m > _STIRRED_M else None)
        if call and call.place and call.place not in (end, self._places[last]):
            yield self._event(self._times_s[last], EventKind.MISS, call.place, end)

    def _arrival(self, time_s: float, kind: EventKind, source: Place | None) -> Event:
        among = self._call.among if self._call else None
        position = among if among in self._interval.percepts[-1][1].state else None
        return replace(self._event(time_s, kind, source, self._end), position=position)

    def _free_motion(self, kinds: Collection[EventKind]) -> Iterator[Event]:
        """The object's events while it was not carried. `kinds` are those of its handling."""
        start, end, track = self._start, self._end, self._free_track
        # Where the gripper does not fit into a container, things are meant to be dropped there.
        is_dropped_in = kinds and start and start == end and start.relation == Relation.IN
        if EventKind.PLACE in kinds or (is_dropped_in and EventKind.SLIP not in kinds):
            return
        way_m = math.dist(track[0][1], track[-1][1]) if track else 0.0
        # Noise can change a place.
        is_moved = start != end and (way_m > _STIRRED_M or not self._interval.is_watched)
        is_shifted = is_moved or way_m > _LEAST_SHIFT_M
        is_pushed = self._call is not None and self._call.activity == Activity.PUSH
        if is_pushed and is_shifted:
            push = self._arrival(self._times_s[-1], EventKind.PUSH, start)
            yield replace(push, distance_m=round(way_m, 4) or None)
        begun_s = _first_stir_s(track) or self._times_s[-1]
        if fall := self._fall(begun_s, has_slipped=EventKind.SLIP in kinds):
            yield fall
        elif not is_moved and (call := self._interval.call) and call.object in self._carriers():
            if self._track and math.dist(self._track[0][1], self._track[-1][1]) > _LEAST_SHIFT_M:
                yield replace(self._event(self._times_s[-1], EventKind.RIDE), other=call.object)
        elif is_shifted and not is_pushed and set(kinds) <= {EventKind.RELEASE}:
            shift = self._event(begun_s, EventKind.SHIFT, start, end)
            is_seen_free = not kinds or len(self._times_s) > 2
            yield replace(shift, distance_m=round(way_m, 4) or None, is_measured=is_seen_free)

    def _fall(self, time_s: float, *, has_slipped: bool) -> Event | None:
        fall = self._event(time_s, EventKind.FALL, None if has_slipped else self._start, self._end)
        if self._end == ON_THE_FLOOR:
            return fall
        track = self._free_track
        if self._interval.is_watched:
            drop_m = round(_drop_m(track), 4)
            # If the moment of its release was not seen, the arm may have lowered it.
            is_free = len(self._times_s) > 2 or not self._held[0] or _is_ever_falling(track)
            return replace(fall, distance_m=drop_m) if drop_m > _LEAST_FALL_M and is_free else None
        is_lower = self._end is not None and self._level(-1) < self._level(0)
        if track[1:]:
            is_lower = track[0][1][2] - track[-1][1][2] > _LEAST_FALL_M
        return replace(fall, is_measured=False) if is_lower or has_slipped else None

    @cached_property
    def _free_track(self) -> list[tuple[float, Point]]:
        """Its track since it, or anything beneath it, was last seen to be held."""
        carried_s = (
            time_s
            for (time_s, percept), places in zip(
                self._interval.percepts, self._interval.places, strict=True
            )
            if percept.held in (self._name, *_beneath(self._name, places))
        )
        free_s = max(carried_s, default=0.0)
        return [(time_s, at) for time_s, at in self._track if time_s >= free_s]

    def _carriers(self) -> list[str]:
        return list(_beneath(self._name, self._interval.places[0]))

    def _level(self, index: int) -> int:
        """How many things it stands on. The table and surfaces do not count."""
        places = self._interval.places[index]
        stack = (self._name, *_beneath(self._name, places))
        return sum(
            places[name].relation == Relation.ON and places[name].support in places
            for name in stack
            if name in places
        )


def _in_contact(percept: Percept) -> set[str]:
    return {a.arguments[1] for a in percept.state if a.predicate in (PRESSING.name, IN_HAND.name)}


def _beneath(name: str, places: Mapping[str, Place]) -> Iterator[str]:
    for _ in places:
        if name not in places:
            return
        name = places[name].support
        yield name


def _first_stir_s(track: Sequence[tuple[float, Point]]) -> float | None:
    return next((t for t, at in track if math.dist(at, track[0][1]) > _STIRRED_M), None)


def _is_ever_falling(track: Sequence[tuple[float, Point]]) -> bool:
    """Whether it gains downward speed faster than an arm would give it."""
    speeds = [(b_s, (a[2] - b[2]) / (b_s - a_s)) for (a_s, a), (b_s, b) in pairwise(track)]
    gains = ((b - max(a, 0)) / (b_s - a_s) for (a_s, a), (b_s, b) in pairwise(speeds))
    return max(gains, default=0) > _GRAVITY_M_S2 / 3


def _drop_m(track: Sequence[tuple[float, Point]]) -> float:
    """How far it ends below its highest point, ignoring jumps that are too fast for a fall."""
    height_m = top_m = speed_m_s = 0.0
    for (before_s, before), (after_s, after) in pairwise(track):
        gap_s, way_m = after_s - before_s, math.dist(before, after)
        if way_m <= (speed_m_s + _JOLT_M_S + _GRAVITY_M_S2 * gap_s) * gap_s:
            height_m += after[2] - before[2]
            speed_m_s = way_m / gap_s if gap_s else speed_m_s
        top_m = max(top_m, height_m)
    return top_m - height_m
