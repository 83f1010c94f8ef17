"""Measure the features of each frame of a recording, or of the latest frame of a live take."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from segmentation.contacts import INSTANT_S, Contact, contacts_in
from segmentation.features import Feature
from world_model.motion import Floats, interpolated, runs, speeds, velocities
from world_model.ontology import Kind
from world_model.recording import Recording, SceneObject
from world_model.scene import Manner

# In block widths.
_FAR = 20.0
_ARRIVING = 1.0
_TOUCHING = 0.9
_CLEAR_OF = 1.6
_PAUSING_SPEED = 1.0
_SETTLING_S = 1.0
_BUSY_MARGIN_S = 0.3
_TIME_AS_DISTANCE = 0.05
"""Gives a carry some progress even if the hand was not seen to move."""


@dataclass(frozen=True)
class Frames:
    """One hand's frames. Each shows the hand just before its time."""

    times_s: Floats
    features: Floats
    """A column for each `Feature`. Those of motion are NaN where the hand was not seen."""
    is_moment: NDArray[np.bool_]
    """Frames added at the moments of contacts, so that no phase is too short to have one."""

    @property
    def is_seen(self) -> NDArray[np.bool_]:
        return ~np.isnan(self.features).any(axis=1)

    def during(self, start_s: float, end_s: float) -> slice:
        return slice(*np.searchsorted(self.times_s, (start_s, end_s), "right"))


def frames_of(recording: Recording, hand: str) -> Frames:
    """`recording` must be `in_sequence`."""
    contacts = [contact for contact in contacts_in(recording)[0] if contact.span_s(hand)]
    moments_s = np.round([s for contact in contacts for s in _moments_s(contact)], 3)
    times_s = np.union1d(np.round(recording.times_s, 3), moments_s)
    motion = _Motion(np.array(recording.times_s), recording.path(hand), times_s)
    table = {feature: np.zeros(len(times_s)) for feature in Feature}
    table[Feature.TARGET_DISTANCE] += _FAR
    table[Feature.SLOWEST_CLOSING_AHEAD] -= _FAR
    table[Feature.SPEED] = np.linalg.norm(motion.velocity, axis=1)

    spans_s = [span_s for contact in contacts if (span_s := contact.span_s(hand))]
    arrivals_s = [(c.start_s, c.passed_s or c.end_s) for c in contacts if c.first_hand == hand]
    free_s = -1.0
    for start_s, end_s in sorted([*spans_s, *_feints_s(recording, hand, spans_s)]):
        if (start_s, end_s) in arrivals_s or start_s == end_s:
            _describe_approach(table, motion, free_s, start_s)
        free_s = end_s
    for contact in contacts:
        table[Feature.ARRIVED][times_s == round(contact.start_s, 3)] = contact.first_hand == hand
        if contact.manner == Manner.CARRY:
            _describe_carry(table, motion, contact, hand)
        else:
            _describe_press(table, motion, contact, recording)
    return Frames(times_s, np.column_stack(list(table.values())), np.isin(times_s, moments_s))


class _Motion:
    """A hand's path at the frames' times. Positions are filled in where it was not seen."""

    def __init__(self, own_times_s: Floats, own_path: Floats, times_s: Floats) -> None:
        seen = ~np.isnan(own_path).any(axis=1)
        self.times_s, self._seen_s, self._seen_path = times_s, own_times_s[seen], own_path[seen]
        self.path = self.at(times_s)
        nearest = np.searchsorted(own_times_s, times_s - 1e-3).clip(max=len(own_times_s) - 1)
        self.velocity = velocities(own_times_s, own_path)[nearest]

    def at(self, times_s: Floats | float) -> Floats:
        if not len(self._seen_s):
            return np.zeros((*np.shape(times_s), self._seen_path.shape[1]))
        return interpolated(np.asarray(times_s), self._seen_s, self._seen_path)

    def during(self, start_s: float, end_s: float) -> slice:
        return slice(*np.searchsorted(self.times_s, (start_s, end_s), "right"))

    def towards(self, time_s: float, frames: slice) -> tuple[Floats, Floats]:
        """The distance from where the hand is at `time_s`, and the speed at which that shrinks."""
        ahead = self.at(time_s) - self.path[frames]
        distance = np.linalg.norm(ahead, axis=1)
        return distance, (self.velocity[frames] * ahead).sum(axis=1) / np.maximum(distance, 1e-6)


_Table = dict[Feature, Floats]


def _moments_s(contact: Contact) -> list[float]:
    moments_s = (contact.start_s, contact.lift_s, contact.passed_s, contact.land_s, contact.end_s)
    return [s + later_s for s in moments_s if s is not None for later_s in (0, INSTANT_S)]


def _describe_approach(table: _Table, motion: _Motion, free_s: float, arrive_s: float) -> None:
    frames = motion.during(free_s + INSTANT_S + 1e-6, arrive_s)
    distance, closing = motion.towards(arrive_s, frames)
    # A reach slows as it arrives, but a hand that waits beside the object is not reaching.
    settling = (distance <= _ARRIVING) & (motion.times_s[frames] > arrive_s - _SETTLING_S)
    en_route = np.where(settling, _FAR, closing)
    table[Feature.TARGET_DISTANCE][frames] = np.minimum(distance, _FAR)
    table[Feature.CLOSING_SPEED][frames] = closing
    slowest = np.fmin.accumulate(en_route[::-1])[::-1]
    table[Feature.SLOWEST_CLOSING_AHEAD][frames] = np.where(np.isnan(en_route), np.nan, slowest)


def _describe_carry(table: _Table, motion: _Motion, contact: Contact, hand: str) -> None:
    start_s, end_s = contact.span_s(hand) or (0, 0)
    frames = motion.during(start_s, end_s)
    times_s = motion.times_s[frames]
    set_out_s, arrive_s = max(start_s, contact.lift_s), min(end_s, contact.land_s)
    has_left, has_landed = times_s > contact.lift_s, times_s > contact.land_s
    distance, closing = motion.towards(contact.land_s if hand == contact.hand else end_s, frames)
    distance[has_landed] = 0
    carried = motion.towards(set_out_s, frames)[0] * has_left
    elapsed = np.clip((times_s - set_out_s) / (arrive_s - set_out_s), 0, 1)
    progress = (carried + _TIME_AS_DISTANCE * elapsed) / (carried + distance + _TIME_AS_DISTANCE)
    if hand != contact.hand:  # The other hand has the rest of the way to go.
        progress, distance = progress / 2, distance + _FAR / 2
    values = {
        Feature.HOLDING: 1,
        Feature.AIRBORNE: has_left & ~has_landed,
        Feature.LANDED: has_landed,
        Feature.RECEIVED: hand != contact.first_hand,
        Feature.CHANGING: bool(contact.events),
        Feature.TARGET_DISTANCE: np.minimum(distance, _FAR),
        Feature.CLOSING_SPEED: closing,
        Feature.CARRIED_DISTANCE: carried,
        Feature.PROGRESS: progress,
    }
    for feature, value in values.items():
        table[feature][frames] = value


def _describe_press(table: _Table, motion: _Motion, contact: Contact, seen: Recording) -> None:
    frames = motion.during(contact.start_s, contact.end_s)
    table[Feature.PRESSING][frames] = 1
    table[Feature.CHANGING][frames] = bool(contact.events)
    if contact.manner == Manner.PUSH:
        table[Feature.SLIDING][frames] = 1
        start, end = motion.at(contact.start_s), motion.at(contact.end_s)
        item = next(item for item in seen.objects if item.name == contact.block)
        if item.position:
            (centre,) = _resting_track(seen, item, np.array([contact.start_s]))
            table[Feature.PULLING][frames] = (start - centre) @ (end - start) > 0


def _feints_s(
    recording: Recording, hand: str, busy_s: Sequence[tuple[float, float]]
) -> list[tuple[float, float]]:
    """The moments at which the empty hand comes up to an object, pauses, and does nothing."""
    times_s, path = np.array(recording.times_s), recording.path(hand)
    slow = speeds(times_s, path) < _PAUSING_SPEED
    feints_s: list[tuple[float, float]] = []
    # Object by object, since among many the hand is never clear of them all.
    for item in recording.objects:
        if len(item.position) != path.shape[1] or item.kind == Kind.SURFACE:
            continue
        gap = np.linalg.norm(path - _resting_track(recording, item, times_s), axis=1)
        for start, end in runs(gap < _CLEAR_OF):
            paused_s = times_s[start:end][(slow & (gap < _TOUCHING))[start:end]]
            is_busy = any(
                from_s - _BUSY_MARGIN_S <= times_s[end - 1]
                and times_s[start] <= to_s + _BUSY_MARGIN_S
                for from_s, to_s in (*busy_s, *feints_s)
            )
            if start > 0 and end < len(times_s) and len(paused_s) and not is_busy:
                feints_s.append((float(paused_s[0]), float(paused_s[0])))
    return feints_s


def live_features(
    times_s: Floats, path: Floats, blocks: Sequence[Floats], carried_from: Floats | None
) -> Floats:
    """One row for the last frame. With the future unknown, the target is the block it heads for."""
    here = path[-1]
    velocity = (here - path[0]) / max(float(times_s[-1] - times_s[0]), 1e-3)
    speed, distance, closing = float(np.linalg.norm(velocity)), _FAR, 0.0
    for block in blocks:
        gap = math.dist(block, here)
        towards = float(velocity @ (block - here)) / max(gap, 1e-6)
        if gap < min(distance, _ARRIVING) or (gap < distance and towards > 0.8 * speed):
            distance, closing = gap, towards
    carried = 0.0 if carried_from is None else math.dist(here, carried_from)
    row = {
        Feature.HOLDING: carried_from is not None,
        Feature.AIRBORNE: carried > _ARRIVING / 2,
        Feature.SPEED: speed,
        Feature.CLOSING_SPEED: closing,
        Feature.SLOWEST_CLOSING_AHEAD: closing if carried_from is None else -_FAR,
        Feature.TARGET_DISTANCE: distance,
        Feature.CARRIED_DISTANCE: carried,
        Feature.PROGRESS: carried / max(carried + distance, 1e-6),
    }
    return np.array([[row.get(feature, 0) for feature in Feature]], float)


def _resting_track(recording: Recording, item: SceneObject, times_s: Floats) -> Floats:
    """Where an object last came to rest by each time, in block widths."""
    arrivals = [(m.land_s, m.destination) for m in recording.moves if m.block == item.name]
    arrivals += [
        (t.end_s, t.slid_to) for t in recording.touches if t.block == item.name and t.slid_to
    ]
    arrivals += [(f.time_s, f.destination) for f in recording.falls if f.block == item.name]
    track = np.tile(np.array(item.position, float), (len(times_s), 1))
    for time_s, position in sorted(arrivals):
        if position:
            track[np.searchsorted(times_s, time_s) :] = position
    return track / recording.block_width
