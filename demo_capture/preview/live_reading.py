"""A provisional reading of a take while it is being made, by colour."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from demo_capture.hands.detection import HandFinder
from demo_capture.hands.landmarks import Hand
from demo_capture.known_object import KnownObject
from demo_capture.objects.colour.interpretation import interpret
from demo_capture.objects.colour.tracker import BlockTracker
from demo_capture.objects.settings import Settings
from demo_capture.video.footage import Footage
from demo_capture.video.io import Frame
from demo_capture.video.reading import TOO_DARK
from demo_capture.video.stabilisation import transformed
from world_model.motion import Floats
from world_model.ontology import Kind
from world_model.recording import ObservedMove, Recording, places_at
from world_model.tracks import SceneObject, Tracks

Labeller = Callable[[Floats, Floats, Sequence[Floats], Floats | None], str]
"""From recent times and grasp points, the resting blocks, and where a held one came from."""

_HAND_MISSED_S = 3.0
_SKIN_FRAMES = 8
_CATCHING_UP_STEPS = 4
_LAGGING_GAP_S = 0.4
"""Between frames read. At twice this, a whole move can pass unseen."""


@dataclass(frozen=True)
class LiveReading:
    hands: tuple[tuple[Hand, str], ...] = ()
    objects: tuple[SceneObject, ...] = ()
    moves: tuple[ObservedMove, ...] = ()
    warnings: tuple[str, ...] = ()


class LiveReader:
    def __init__(
        self,
        known: Sequence[KnownObject] | None,
        label: Labeller,
        read: Callable[[Tracks], Recording],
    ) -> None:
        self._known, self._settings = known, Settings()
        self._label, self._read = label, read
        self._finder = HandFinder()
        self._footage: Footage | None = None
        self._hand_seen_s = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.restart()
        self._finder.__exit__()

    def restart(self) -> None:
        """Take the next frame as the first."""
        if self._footage is not None:
            self._footage.__exit__()
        self._footage = None

    def hand_over(self) -> Footage | None:
        """All that it has seen since it last restarted, which the caller then closes."""
        footage, self._footage = self._footage, None
        return footage

    def see(self, frame: Frame, clock_s: float) -> LiveReading:
        hands = self._finder.find(frame.image)
        first = self._footage is None
        footage = self._footage = Footage(frame) if self._footage is None else self._footage
        footage.append(frame, hands)
        if first:
            self._frames_with_hands = 0
            self._changes: object = None
            self._recent_hands: deque[tuple[float, Sequence[Hand]]] = deque(maxlen=4)
        self._frames_with_hands += bool(hands)
        self._recent_hands.append((frame.time_s, footage.hands[-1]))
        # Blocks are told from skin by its colour, so start over once that is known.
        if first or (hands and self._frames_with_hands == _SKIN_FRAMES):
            self._tracker = BlockTracker(footage, self._known, self._settings)
        for _ in range(min(_CATCHING_UP_STEPS, len(footage) - self._tracker.frames_done)):
            self._tracker.step()
        stays = self._tracker.places.stays
        changes = len(stays), sum(stay.let_go for stay in stays), stays and stays[-1].patch.box
        if changes != self._changes:
            self._changes, self._recording = (
                changes,
                self._read(interpret(self._tracker, self._settings)),
            )
        self._hand_seen_s = clock_s if hands or not self._hand_seen_s else self._hand_seen_s
        return self._reading(footage, frame, hands, clock_s - self._hand_seen_s)

    def _reading(
        self, footage: Footage, frame: Frame, hands: list[Hand], unseen_s: float
    ) -> LiveReading:
        recording: Recording = self._recording
        places = list(places_at(recording.objects, recording.moves, np.inf).values())
        vacated = [stay.patch for stay in self._tracker.places.current if stay.vacated is not None]
        blocks = [item for item in places if item.kind == Kind.BLOCK]
        lifted = [
            item
            for item in blocks
            if any(
                patch.distances_to(np.divide(item.position, frame.scale)) == 0 for patch in vacated
            )
        ]
        activities = [
            self._activity(hand, blocks, lifted, frame.scale) for hand in footage.hands[-1]
        ]
        gaps_s = np.diff([time_s for time_s, _ in self._recent_hands])
        lagging = len(gaps_s) > 1 and gaps_s.mean() > _LAGGING_GAP_S
        # A hand that has been found may rest out of the picture, but not while a block moves.
        hand_expected = bool(lifted and not lagging) or not self._frames_with_hands
        hand_missed = unseen_s > _HAND_MISSED_S and hand_expected
        warnings = {
            "Too dark: add light, or move away from a bright window.": frame.image.mean()
            < TOO_DARK,
            "No hand seen: keep the whole hand in the picture.": hand_missed,
            "No blocks found: use ones that stand out from the table.": not blocks,
            "Lagging: moves may not show until the take is over.": lagging,
        }
        from_first = np.linalg.inv(footage.stabiliser.to_first)
        return LiveReading(
            tuple(zip(hands, activities, strict=True)),
            tuple(
                _as_now_seen(item, from_first, frame.scale) for item in places if item not in lifted
            ),
            recording.moves,
            tuple(text for text, applies in warnings.items() if applies),
        )

    def _activity(
        self, hand: Hand, blocks: list[SceneObject], lifted: list[SceneObject], scale: float
    ) -> str:
        width = self._recording.block_width
        track = [
            (time_s, min(hands, key=lambda other: np.linalg.norm(other.centre - hand.centre)))
            for time_s, hands in self._recent_hands
            if hands
        ]
        path = np.array([earlier.grasp_point for _, earlier in track]) * scale / width
        takers = [s.taker_rightness for s in self._tracker.places.current if s.vacated is not None]
        holding = lifted and any(abs(rightness - hand.rightness) < 0.5 for rightness in takers)
        return self._label(
            np.array([time_s for time_s, _ in track]),
            path,
            [np.divide(item.position, width) for item in blocks if item not in lifted],
            np.divide(lifted[0].position, width) if holding else None,
        )


def _as_now_seen(item: SceneObject, from_first: Floats, scale: float) -> SceneObject:
    """With its box in pixels of the latest frame."""
    corners = transformed(np.reshape(item.box or (0, 0, 0, 0), (2, 2)) / scale, from_first)
    left, top, right, bottom = corners.ravel().tolist()
    return SceneObject(item.name, item.kind, item.on, item.position, (left, top, right, bottom))
