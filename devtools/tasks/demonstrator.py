"""A hand that carries, pushes and touches objects of any size, as a tracker would log it."""

import csv
import math
import random
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from devtools.performance import Stroke
from devtools.scripts import STYLES, Style
from world_model.demonstration import Segment
from world_model.motion import Floats
from world_model.ontology import TABLE, Activity, Entity, Kind
from world_model.poses import Point
from world_model.recording import ObservedMove, Touch
from world_model.scene import Place, Relation
from world_model.tracks import StateChange

_HAND = "right"
_UP = np.array([0.0, 0.0, 1.0])
_FLOOR_M = 0.005
"""The thickness of a container's floor."""

Change = tuple[str, str, bool]
"""An object, a state word, and whether that becomes true."""


@dataclass(frozen=True)
class Tracker:
    rate_hz: float = 30
    noise_m: float = 0.001
    table_height_m: float = 0.0
    tilt_deg: float = 0.0
    hand_marker_m: Point = (0.0, 0.0, 0.0)
    """From the grasp point."""
    dropped: float = 0.0
    """The share of rows that are missing."""
    has_sizes: bool = True
    marker_swing_rad: float = 0.0
    """How far the wrist turns to and fro, which swings the marker around the grasp point."""
    play_m: float = 0.0
    """How far a tool's centre shifts to and fro in the grip, as it is turned."""
    second_hand_m: Point | None = None
    """From the first, if there is one that does all the same."""


def random_conditions(rng: random.Random) -> tuple[Style, Tracker]:
    style = Style(rng.uniform(0.12, 0.6), rng.uniform(0.2, 0.7), rng.uniform(0, 0.003))
    tracker = Tracker(
        rate_hz=rng.choice((10, 15, 30, 60, 120)),
        noise_m=rng.uniform(0.0002, 0.003),
        table_height_m=rng.choice((0, 0.74, -0.3)),
        tilt_deg=rng.choice((0, 0, 1, 3)),
        dropped=rng.choice((0, 0, 0.1)),
    )
    return style, tracker


class Demonstrator:
    def __init__(self, rng: random.Random, style: Style = STYLES["brisk"]) -> None:
        self._rng, self._style = rng, style
        self.entities: dict[str, Entity] = {}
        self.events: list[StateChange] = []
        self.segments: list[Segment] = []
        """Every activity but idle motion. Where two overlap, the later one counts."""
        self.moves: list[ObservedMove] = []
        self.touches: list[Touch] = []
        self._grip_s: tuple[float, float] | None = None
        self._centres: dict[str, Floats] = {}
        self._first: dict[str, Floats] = {}
        self._supports: dict[str, str] = {}
        self._carries: dict[str, list[tuple[Stroke, Floats]]] = defaultdict(list)
        """Each stroke that an object followed, at an offset."""
        self._home = np.array([0.4, 0.0, 0.15])
        self._strokes = [Stroke(-1, 0, self._home, self._home, 0)]
        self._now_s = rng.uniform(0.4, 0.9)
        self._spots = [(x, y) for x in (-0.48, -0.16, 0.16, 0.48) for y in (0.2, 0.48, 0.76)]
        rng.shuffle(self._spots)

    def add(
        self, entity: Entity, place: Place | None = None, at: tuple[float, float] | None = None
    ) -> None:
        self.entities[entity.name] = entity
        self._first[entity.name] = self._centres[entity.name] = self._seat(
            entity.name, place or Place(), at
        )
        self._supports[entity.name] = (place or Place()).support

    def centre(self, name: str) -> Floats:
        return self._centres[name]

    def carry(
        self,
        name: str,
        place: Place,
        *changes: Change,
        at: tuple[float, float] | None = None,
        keep_hold: bool = False,
    ) -> None:
        """`changes` happen once it has landed. With `keep_hold`, the hand does not let go."""
        self._take(name)
        destination = self._seat(name, place, at)
        top_m = max(centre[2] for centre in self._centres.values())
        stroke = self._go(destination, max(0.07, top_m + 0.06 - destination[2]), name)
        source, self._supports[name] = self._supports[name], place.support
        self._pause(changes)
        if not keep_hold and self._grip_s:
            (grasp_s, lift_s), self._grip_s = self._grip_s, None
            phases = (
                (Activity.TAKE, grasp_s, lift_s),
                (Activity.PUT, lift_s, stroke.aim_s),
                (Activity.STACK, stroke.aim_s, self._now_s),
            )
            self.segments[:0] = (Segment(_HAND, *phase) for phase in phases)
            moments_s = grasp_s, lift_s, stroke.end_s, self._now_s
            self.moves.append(
                ObservedMove(name, source, TABLE, _HAND, *moments_s, (), tuple(destination)).to(
                    place
                )
            )
            self._withdraw()

    def stir(self, name: str, turns: int, radius_m: float) -> None:
        """Move a held object round and round where it is."""
        centre = self._centres[name]
        for angle in np.arange(1, 4 * turns + 1) * math.pi / 2:
            self._go(
                centre + radius_m * np.array([math.cos(angle) - 1, math.sin(angle), 0]), 0, name
            )

    def hold_over(self, name: str, other: str, *changes: Change, pauses: float = 2) -> None:
        """Bring an object above another, as to pour. A carry must follow."""
        self._take(name)
        self._go(
            self._centres[other] + (self._half(other)[2] + self._half(name)[2] + 0.06) * _UP,
            0.06,
            name,
        )
        start_s = self._now_s
        self._pause(changes, pauses)
        self.segments += [Segment(_HAND, Activity.USE, start_s, self._now_s)] * bool(changes)

    def push(
        self,
        name: str,
        to: tuple[float, float],
        *changes: Change,
        pull: bool = False,
        wobble_m: float = 0,
    ) -> None:
        across = np.array([*to, self._centres[name][2]]) - self._centres[name]
        side = across / np.linalg.norm(across)
        reach_m = float(np.abs(side) @ self._half(name)) + 0.008
        start_s = self._reach(self._centres[name] + (reach_m if pull else -reach_m) * side)
        self._pause()
        stroke = self._go(self._strokes[-1].end + across, wobble_m, name)
        self._note(changes, self._rng.uniform(stroke.start_s, stroke.end_s))
        self._pause()
        self.segments.append(Segment(_HAND, Activity.PUSH, start_s, self._now_s))
        self.touches.append(Touch(name, _HAND, start_s, self._now_s, tuple(self._centres[name])))
        self._withdraw()

    def touch(self, name: str, *changes: Change, stroke_m: Point | None = None) -> None:
        """With a stroke, the hand works a part that is not tracked, such as a hinged lid."""
        start_s = self._reach(self._centres[name] + (self._half(name)[2] + 0.004) * _UP)
        if stroke_m:
            stroke = self._go(self._strokes[-1].end + stroke_m, 0)
            self._note(changes, (stroke.start_s + stroke.end_s) / 2)
        self._pause(() if stroke_m else changes, 1.5)
        self.segments.append(Segment(_HAND, Activity.TOUCH, start_s, self._now_s))
        self.touches.append(Touch(name, _HAND, start_s, self._now_s))
        self._withdraw()

    def fall(self, name: str, to: Point) -> None:
        """By itself, with the hand away."""
        self._pause(length=2)
        stroke = Stroke(self._now_s, self._now_s + 0.4, self._centres[name], np.array(to), 0)
        self._carries[name].append((stroke, np.zeros(3)))
        self._centres[name], self._supports[name], self._now_s = (
            stroke.end,
            TABLE,
            stroke.end_s + 0.8,
        )

    def wait(self, seconds: float, *changes: Change) -> None:
        self._go(self._home)
        self._now_s += seconds
        self._pause(changes)

    def write(self, path: Path, tracker: Tracker | None = None) -> Path:
        tracker = tracker or Tracker()
        rng, tilt = np.random.default_rng(self._rng.getrandbits(32)), math.radians(tracker.tilt_deg)
        turn = np.array(
            [[math.cos(tilt), 0, math.sin(tilt)], [0, 1, 0], [-math.sin(tilt), 0, math.cos(tilt)]]
        )
        phases = rng.uniform(0, 2 * math.pi, 3)
        with path.open("w", newline="", encoding="utf-8") as file:
            writer = csv.writer(file)
            writer.writerow(
                ["time", "name", "kind", "x", "y", "z", "type", "width", "depth", "height", "state"]
            )
            for time_s in np.arange(0, self._now_s + 0.8, 1 / tracker.rate_hz).tolist():
                tremor = self._style.tremor_m * np.sin(9 * time_s + phases)
                swing = tracker.marker_swing_rad * math.sin(1.5 * time_s + phases[0])
                marker_m = (
                    Rotation.from_rotvec([0, 0, swing]).apply(tracker.hand_marker_m)
                    if swing
                    else tracker.hand_marker_m
                )
                rows = [(Entity(_HAND, Kind.HAND), self._hand_at(time_s) + marker_m + tremor)]
                if any(m.lift_s < time_s < m.land_s for m in self.moves if tracker.play_m):
                    rows[0][1][:] += tracker.play_m * np.sin(np.array([2, 3, 5]) * time_s + phases)
                if tracker.second_hand_m:
                    rows.append((Entity("left", Kind.HAND), rows[0][1] + tracker.second_hand_m))
                rows += [(entity, self._at(name, time_s)) for name, entity in self.entities.items()]
                for entity, point in rows:
                    if time_s and rng.random() < tracker.dropped:
                        continue
                    seen = (
                        turn @ point
                        + tracker.table_height_m * _UP
                        + rng.normal(0, tracker.noise_m, 3)
                    )
                    size = entity.size_m if entity.size_m and tracker.has_sizes else ("",) * 3
                    state = " ".join(self._words(entity, time_s))
                    writer.writerow(
                        [
                            f"{time_s:.3f}",
                            entity.name,
                            entity.kind,
                            *seen.round(4),
                            entity.type,
                            *size,
                            state,
                        ]
                    )
        return path

    def _words(self, entity: Entity, time_s: float) -> list[str]:
        values = dict.fromkeys(entity.words, True)
        values |= {
            e.word: e.value for e in self.events if e.block == entity.name and e.time_s <= time_s
        }
        return [word for word, value in values.items() if value]

    def _hand_at(self, time_s: float) -> Floats:
        return self._strokes[bisect_right(self._strokes, time_s, key=lambda s: s.start_s) - 1].at(
            time_s
        )

    def _at(self, name: str, time_s: float) -> Floats:
        begun = [
            (stroke, offset) for stroke, offset in self._carries[name] if stroke.start_s <= time_s
        ]
        return begun[-1][0].at(time_s) + begun[-1][1] if begun else self._first[name]

    def _half(self, name: str) -> Floats:
        return np.divide(self.entities[name].size_m or (0.05,) * 3, 2)

    def _seat(self, name: str, place: Place, at: tuple[float, float] | None) -> Floats:
        half, rng = self._half(name), self._rng
        if place.support == TABLE:
            x, y = at or np.add(
                self._spots.pop(), (rng.uniform(-0.02, 0.02), rng.uniform(-0.02, 0.02))
            )
            return np.array([x, y, half[2]])
        below = np.mean([self._centres[s] for s in place.supports], axis=0)
        room = self._half(place.support)
        is_roomy = (
            self.entities[place.support].kind == Kind.SURFACE or place.relation == Relation.IN
        )
        play = np.maximum(room - half, 0)[:2] * 0.8 if is_roomy else np.full(2, 0.006)
        x, y = at or below[:2] + [rng.uniform(-side, side) for side in play]
        seat_m = (
            below[2] - room[2] + _FLOOR_M if place.relation == Relation.IN else below[2] + room[2]
        )
        return np.array([x, y, seat_m + half[2]])

    def _take(self, name: str) -> None:
        if self._grip_s is None:
            grasp_s = self._reach(self._centres[name])
            self._pause()
            self._grip_s = grasp_s, self._now_s

    def _reach(self, target: Floats) -> float:
        stroke = self._go(target, 0.08)
        self.segments.append(Segment(_HAND, Activity.REACH, stroke.start_s, stroke.end_s))
        return stroke.end_s

    def _withdraw(self) -> None:
        hover = self._strokes[-1].end + np.array([0.02, -0.06, 0.14])
        self._go(hover if self._rng.random() < 0.6 else self._home, 0.06)
        self._pause(length=self._rng.choice((0, 1)))

    def _go(self, target: Floats, arch_m: float = 0.02, load: str | None = None) -> Stroke:
        start = self._strokes[-1].end
        travel_s = (math.dist(start, target) + arch_m) / self._style.speed_m_per_s
        end_s = self._now_s + 0.25 + 0.7 * travel_s * self._rng.uniform(0.85, 1.2)
        self._strokes.append(stroke := Stroke(self._now_s, end_s, start, target, arch_m))
        moved = [load] if load else []
        for name in moved:
            self._carries[name].append((stroke, self._centres[name] - start))
            self._centres[name] = self._centres[name] + target - start
            moved += [rider for rider, support in self._supports.items() if support == name]
        self._now_s = end_s
        return stroke

    def _pause(self, changes: Iterable[Change] = (), length: float = 1.0) -> None:
        start_s = self._now_s
        self._now_s += length * self._style.pause_s * self._rng.uniform(0.7, 1.4)
        self._note(changes, self._rng.uniform(start_s, self._now_s))

    def _note(self, changes: Iterable[Change], time_s: float) -> None:
        self.events += [StateChange(*change, time_s) for change in changes]
