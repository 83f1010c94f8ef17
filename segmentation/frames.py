"""One hand's frames, each with the object that it deals with and its phase of contact."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from segmentation.contacts import INSTANT_S, Contact
from segmentation.features import Feature
from segmentation.pairs import Pair, measure, rows
from world_model.motion import Floats
from world_model.recording import Recording
from world_model.scene import ContactMode

_PREFERENCE = 2.0
"""A bonus in block widths for the object that the hand handles next."""


class Phase(StrEnum):
    """The phase of a contact, according to the moves and touches. It is no input of the tree."""

    FREE = "free"
    ARRIVAL = "arrival"
    GRIP = "grip"
    LIFT_OFF = "lift-off"
    CARRY = "carry"
    USE = "use"
    LANDING = "landing"
    SET_DOWN = "set down"
    PUSH = "push"
    TOUCH = "touch"

    @property
    def mode(self) -> ContactMode | None:
        if self in (Phase.FREE, Phase.ARRIVAL):
            return None
        return ContactMode(self) if self in (Phase.PUSH, Phase.TOUCH) else ContactMode.CARRY


@dataclass(frozen=True)
class Frames:
    """Each frame shows the hand just before its time."""

    times_s: Floats
    features: Floats
    is_seen: NDArray[np.bool_]
    blocks: NDArray[np.object_]
    phases: NDArray[np.object_]
    is_moment: NDArray[np.bool_]
    """Frames added at the moments of contacts, so that no phase is too short to have one."""

    def during(self, start_s: float, end_s: float) -> slice:
        return slice(*np.searchsorted(self.times_s, np.round([start_s, end_s], 3), "right"))


def frames_of(
    recording: Recording, hand: str, contacts: Sequence[Contact], pairs: Iterable[Pair]
) -> Frames:
    """`recording` must be `in_sequence`."""
    spans_s = [(contact, span_s) for contact in contacts if (span_s := contact.span_s(hand))]
    moments_s = np.round([s for contact, _ in spans_s for s in _moments_s(contact)], 3)
    own_s, path = np.round(recording.times_s, 3), recording.path(hand)
    times_s = np.union1d(own_s, moments_s)
    nearest = np.searchsorted(own_s, times_s).clip(max=len(own_s) - 1)
    alone = rows(measure(own_s, path, path * np.nan, np.zeros(path.shape[1])))
    frames = Frames(
        times_s,
        alone[nearest],
        ~np.isnan(path[nearest]).any(axis=1),
        np.full(len(times_s), None),
        np.full(len(times_s), Phase.FREE, object),
        np.isin(times_s, moments_s),
    )
    coming, least = np.full(len(times_s), None), np.full(len(times_s), np.inf)
    for contact, (start_s, end_s) in reversed(spans_s):
        coming[frames.during(-1, end_s)] = contact.block
        for phase, from_s, to_s in _phases(contact, hand, start_s, end_s):
            frames.phases[frames.during(from_s, to_s)] = phase
    for pair in pairs:
        preference = np.where(frames.phases == Phase.FREE, _PREFERENCE, np.inf)
        rank = pair[Feature.NEXT_STOP_DISTANCE][nearest] - np.where(
            coming == pair.block, preference, 0
        )
        is_better = rank < least
        least[is_better], frames.blocks[is_better] = rank[is_better], pair.block
        frames.features[is_better] = pair.features[nearest[is_better]]
    return frames


def _moments_s(contact: Contact) -> list[float]:
    moments_s = (contact.start_s, contact.lift_s, contact.passed_s, contact.land_s, contact.end_s)
    uses_s = (use.time_s for use in contact.uses)
    return [
        s + later_s for s in (*moments_s, *uses_s) if s is not None for later_s in (0, INSTANT_S)
    ]


def _phases(
    c: Contact, hand: str, start_s: float, end_s: float
) -> list[tuple[Phase, float, float]]:
    """The phases of a contact with their times. Where two overlap, the later one counts."""
    spans = [(Phase(c.mode), c.start_s, c.end_s)]
    if c.mode == ContactMode.CARRY:
        instants = [(Phase.LIFT_OFF, c.lift_s), (Phase.LANDING, c.land_s)]
        instants += [(Phase.USE, use.time_s) for use in c.uses]
        spans += [(Phase.GRIP, c.start_s, c.lift_s), (Phase.SET_DOWN, c.land_s, c.end_s)]
        spans += [(phase, time_s, time_s + INSTANT_S) for phase, time_s in instants]
    arrival = [(Phase.ARRIVAL, start_s - 1e-3, start_s)] if start_s == c.start_s else []
    return [*arrival, *((phase, max(a, start_s), min(b, end_s)) for phase, a, b in spans)]
