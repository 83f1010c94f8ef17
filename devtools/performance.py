"""Act a script out: where hands and blocks are at any moment, and exactly what was done when."""

import math
import random
from dataclasses import dataclass

import numpy as np

from devtools.scripts import BLOCK_M, TRAY_M, Script, ScriptedMove
from world_model.demonstration import Segment
from world_model.motion import Floats
from world_model.ontology import TABLE, Activity
from world_model.recording import ObservedMove

_AIMING_M = 0.16
"""In Diehl's rules, a hand acts on what it moves towards from within this distance."""
_UP = np.array([0.0, 0.0, 1.0])


@dataclass(frozen=True)
class Stroke:
    """A minimum-jerk movement along an arch."""

    start_s: float
    end_s: float
    start: Floats
    end: Floats
    arch_m: float

    def at(self, time_s: float) -> Floats:
        t = min(max((time_s - self.start_s) / (self.end_s - self.start_s), 0), 1)
        done = t**3 * (10 - 15 * t + 6 * t**2)
        # Sideways travel starts late and ends early, so that a block goes up and comes down.
        across = done if self.arch_m < 0.04 else done**2 * (3 - 2 * done)
        rise = self.arch_m * math.sin(math.pi * done)
        return self.start + across * (self.end - self.start) + rise * _UP

    @property
    def aim_s(self) -> float:
        """When a carry along it turns from putting to stacking."""
        late_s = np.linspace((self.start_s + self.end_s) / 2, self.end_s, 50).tolist()
        return float(next(s for s in late_s if math.dist(self.at(s), self.end) < _AIMING_M))


class Performance:
    def __init__(self, script: Script) -> None:
        self.script = script
        self.moves: list[ObservedMove] = []
        self.segments: list[Segment] = []
        """Every activity but idle motion, which fills the rest of the time."""
        self._rng = random.Random(script.seed)
        self._on = dict(script.on)
        self._centres: dict[str, Floats] = {}
        for block, support in script.on.items():
            self._centres[block] = self._resting(support, script.spots.get(block, (0, 0)))
        self.first_centres = dict(self._centres)
        used = {hand for move in script.moves for hand in (move.hand, move.passed_to) if hand}
        self.hands = sorted(used.union(script.resting_hands))
        homes = {hand: self._home(hand) for hand in self.hands}
        self._strokes = {h: [Stroke(-1, 0, home, home, 0)] for h, home in homes.items()}
        self._carriers: list[tuple[str, str, float, float]] = []
        self._tremor = {h: self._random((3, 3)) for h in self.hands}
        self._now_s = self._rng.uniform(0.4, 0.9)
        for number, move in enumerate(script.moves):
            self._perform(move, already_there=number == 0 and script.starts_on_block)
            following = script.moves[number + 1 : number + 2]
            self._withdraw(move.passed_to or move.hand, following[0] if following else None)
        self.duration_s = self._now_s + 0.6

    def hand_at(self, hand: str, time_s: float) -> Floats:
        stroke = next(s for s in reversed(self._strokes[hand]) if s.start_s <= time_s)
        waves = np.sin(2 * np.pi * (np.array([1.3, 2.9, 5.1]) * time_s + self._tremor[hand]))
        return np.asarray(stroke.at(time_s) + self.script.style.tremor_m * waves.mean(axis=1))

    def closure(self, hand: str, time_s: float) -> float:
        """0 for an open hand, 1 for one closed on a block."""
        ramps = (
            min(time_s - start_s + 0.1, end_s + 0.1 - time_s) / 0.2
            for carrier, _, start_s, end_s in self._carriers
            if carrier == hand
        )
        return min(max([0.0, *ramps]), 1.0)

    def block_at(self, block: str, time_s: float) -> Floats:
        centre = self.first_centres[block]
        for move in (move for move in self.moves if move.block == block and move.lift_s < time_s):
            centre = np.array(move.destination)
            if time_s < move.land_s:
                holders = (h for h, b, s, e in self._carriers if b == block and s <= time_s <= e)
                return self.hand_at(next(holders), time_s)
        return centre

    def activity_at(self, hand: str, time_s: float) -> str:
        during = (s for s in self.segments if s.hand == hand and s.start_s <= time_s < s.end_s)
        return next((segment.activity for segment in during), Activity.IDLE_MOTION)

    def _perform(self, move: ScriptedMove, already_there: bool) -> None:
        hand, origin = move.hand, self._centres[move.block]
        if already_there:
            self._strokes[hand], grasp_s = [Stroke(-1, 0, origin, origin, 0)], 0.0
        else:
            if move.feint_at:
                self._reach(hand, self._centres[move.feint_at] + 0.02 * _UP)
                self._pause(0.6)
                self._go(hand, self._hover(hand))
                self._pause()
            grasp_s = self._reach(hand, origin)
        lift_s = self._pause()
        destination = self._resting(move.onto, move.spot)
        placer, held_s = hand, grasp_s
        if move.passed_to:
            placer, held_s = move.passed_to, self._pass(move, grasp_s)
        top_m = max(centre[2] for centre in self._centres.values())
        carry = self._go(placer, destination, max(0.06, top_m + 0.05 - destination[2]))
        aim_s = carry.aim_s
        release_s = self._pause(1.2)
        self._carriers.append((placer, move.block, held_s, release_s))
        self.segments += [
            Segment(hand, Activity.TAKE, grasp_s, lift_s),
            Segment(hand, Activity.PUT, lift_s, carry.start_s if move.passed_to else aim_s),
            Segment(placer, Activity.STACK, carry.start_s if move.passed_to else aim_s, release_s),
        ]
        self.moves.append(
            ObservedMove(
                *(move.block, self._on[move.block], move.onto, placer),
                *(grasp_s, lift_s, carry.end_s, release_s),
                *(tuple(origin), tuple(destination)),
                passed_from=hand if move.passed_to else None,
            )
        )
        self._on[move.block], self._centres[move.block] = move.onto, destination

    def _pass(self, move: ScriptedMove, grasp_s: float) -> float:
        """Bring both hands together in mid-air, and return when the second one takes hold."""
        assert move.passed_to
        meeting = np.array([0.0, 0.08, 0.17])
        carry = self._go(move.hand, meeting, 0.04)
        receiving = self._strokes[move.passed_to]
        receiving.append(Stroke(carry.start_s, carry.end_s, receiving[-1].end, meeting, 0))
        self._carriers.append((move.hand, move.block, grasp_s, self._pause()))
        away = Stroke(self._now_s, self._now_s + 0.8, meeting, self._home(move.hand), 0)
        self._strokes[move.hand].append(away)
        return carry.end_s

    def _withdraw(self, hand: str, following: ScriptedMove | None) -> None:
        goes_on = following is not None and following.hand == hand and self._rng.random() < 0.6
        self._go(hand, self._hover(hand) if goes_on else self._home(hand))
        self._pause(self._rng.choice((0.0, 1.0, 2.0)))

    def _reach(self, hand: str, target: Floats) -> float:
        stroke = self._go(hand, target, 0.03)
        self.segments.append(Segment(hand, Activity.REACH, stroke.start_s, stroke.end_s))
        return stroke.end_s

    def _go(self, hand: str, target: Floats, arch_m: float = 0.02) -> Stroke:
        start = self._strokes[hand][-1].end
        travel_s = (math.dist(start, target) + arch_m) / self.script.style.speed_m_per_s
        end_s = self._now_s + 0.25 + 0.7 * travel_s * self._rng.uniform(0.85, 1.2)
        self._strokes[hand].append(Stroke(self._now_s, end_s, start, target, arch_m))
        self._now_s = end_s
        return self._strokes[hand][-1]

    def _pause(self, length: float = 1.0) -> float:
        self._now_s += length * self.script.style.pause_s * self._rng.uniform(0.7, 1.4)
        return self._now_s

    def _resting(self, support: str, spot: tuple[float, float]) -> Floats:
        if support in self._centres:
            return self._centres[support] + (*spot, BLOCK_M)
        return np.array([*spot, BLOCK_M / 2 + (0 if support == TABLE else TRAY_M[2])])

    def _home(self, hand: str) -> Floats:
        # The demonstrator faces the camera, so the right hand is on the picture's left.
        return np.array([-0.2 if hand == "right" else 0.2, 0.24, 0.07]) + 0.03 * self._random(3)

    def _hover(self, hand: str) -> Floats:
        here = self._strokes[hand][-1].end
        return np.asarray(here + np.array([0, 0.09, 0.06]) + 0.03 * self._random(3))

    def _random(self, shape: int | tuple[int, int]) -> Floats:
        return np.random.default_rng(self._rng.getrandbits(32)).uniform(-1, 1, shape)
