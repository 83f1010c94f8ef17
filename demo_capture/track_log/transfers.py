"""Say what each change of an object's position was: a carry, a push, a ride, a fall or nothing."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from demo_capture.hands.dwells import NUDGE, End, HandPaths, Transfer
from demo_capture.track_log.grips import Grips, gap_to, likeliest_pair
from demo_capture.track_log.rows import TrackLog
from demo_capture.track_log.stays import Stay, Trajectory
from demo_capture.track_log.supports import Table
from world_model.doubts import Concern, Doubt
from world_model.ontology import TABLE, Kind
from world_model.recording import Fall, ObservedMove, Touch
from world_model.scene import Manner, Place, Relation

# In block widths.
_LIFTED = 0.25
_STRAIGHTENED = 1.5
"""An object that goes less far, and ends on the same block, was only set straight."""

_STEEPEST_SLIDE = math.tan(math.radians(18))
_SLIDE_CHANGES_STATE_S = 1.0
_LONGEST_DWELL_S = 3.0
_UNSEEN_MARGIN_S = 0.6


class Transfers:
    def __init__(
        self,
        log: TrackLog,
        objects: Mapping[str, Trajectory],
        table: Table,
        grips: Grips,
        hand_paths: HandPaths,
    ) -> None:
        self._log, self._objects, self._table, self._grips = log, objects, table, grips
        self._hand_paths, self._unit = hand_paths, grips.unit
        self.moves: list[ObservedMove] = []
        self.falls: list[Fall] = []
        self.doubts: list[Doubt] = []

    def add(self, old: Stay, new: Stay) -> None:
        block, trajectory = old.block, self._objects[old.block]
        excursion = max(
            _excursion(trajectory, old.end_s, new.start_s), math.dist(old.centre, new.centre)
        )
        if old.place is None or (
            old.place == new.place and self._keeps_its_place(old, new, excursion)
        ):
            return
        if self._log.entities[block].kind == Kind.SURFACE:
            self.doubts.append(Doubt(Concern.SURFACE_MOVED, block, new.start_s))
        elif new.place is None:
            self._fall(new, Doubt(Concern.FELL_OFF, details=(old.end_s,)))
        elif move := self._by_a_hand(old, new, old.place, new.place):
            self.moves.append(move)
        elif self._grips.costs(old, trajectory, self._table.half_size(block), leaving=True):
            self._fall(new, Doubt(Concern.DROPPED, place=new.place))
        else:
            self._fall(new, Doubt(Concern.UNHANDED))

    def handled(self) -> tuple[list[ObservedMove], list[Touch]]:
        """The moves, and apart from them the slides that only change an object's state."""
        moves, slides = [], []
        for move in sorted(self._one_at_a_time(), key=lambda move: move.release_s):
            own_s = (event.time_s for event in self._log.events if event.block == move.block)
            changes = any(
                move.grasp_s <= s <= move.release_s + _SLIDE_CHANGES_STATE_S for s in own_s
            )
            if move.how == Manner.PUSH and move.source == move.onto and changes:
                slides.append(
                    Touch(move.block, move.hand, move.grasp_s, move.release_s, move.destination)
                )
            else:
                moves.append(move)
        return moves, slides

    def _one_at_a_time(self) -> Iterator[ObservedMove]:
        """Of objects that one hand moves at once, it handles the nearest."""

        def gap(move: ObservedMove) -> float:
            (point,) = self._grips.hands[move.hand].at([move.land_s])
            return float(
                np.nan_to_num(gap_to(point - move.destination, self._table.half_size(move.block)))
            )

        kept: dict[str, list[ObservedMove]] = defaultdict(list)
        for move in sorted(self.moves, key=gap):
            rivals = (m for m in kept[move.hand] if not (m.passed_from or move.passed_from))
            shared_s = {
                m.block: min(m.land_s, move.land_s) - max(m.lift_s, move.lift_s)
                for m in rivals
                if m.block != move.block and m.land_s > move.lift_s and m.lift_s < move.land_s
            }
            other = next(
                (b for b, s in shared_s.items() if s > (move.land_s - move.lift_s) / 2), None
            )
            if other is None:
                kept[move.hand].append(move)
                yield move
            else:
                self._fall(
                    Stay(move.block, move.destination, move.land_s, move.land_s, move.place),
                    Doubt(Concern.WENT_ALONG, others=(other,)),
                )

    def _keeps_its_place(self, old: Stay, new: Stay, excursion: float) -> bool:
        support = new.place.support if new.place else TABLE
        if support == TABLE:
            return excursion < NUDGE * self._unit
        rides = _excursion(self._objects[support], old.end_s, new.start_s) > excursion / 2
        is_roomy = self._log.entities[support].kind == Kind.SURFACE
        return rides or excursion < (NUDGE if is_roomy else _STRAIGHTENED) * self._unit

    def _by_a_hand(self, old: Stay, new: Stay, source: Place, place: Place) -> ObservedMove | None:
        block, grips = old.block, self._grips
        trajectory, half = self._objects[block], self._table.half_size(block)
        takers = grips.costs(old, trajectory, half, leaving=True)
        bringers = grips.costs(new, trajectory, half, leaving=False)
        is_dropped = place.relation == Relation.IN and bool(takers) and not bringers
        if is_dropped:
            bringers = takers
        is_seen = trajectory.is_seen_throughout(old.end_s, new.start_s)
        if not (takers and bringers) and (escorts := grips.escorts(old, new, trajectory, half)):
            takers = bringers = {
                h: c for h, c in escorts.items() if h in takers | bringers
            } or escorts
        if takers and bringers:
            giver, hand = likeliest_pair(takers, bringers)
            grasp_s = grips.dwell_edge_s(
                giver, old.end_s, max(old.start_s, old.end_s - _LONGEST_DWELL_S)
            )
            release_s = grips.dwell_edge_s(
                hand, new.start_s, min(new.end_s, new.start_s + _LONGEST_DWELL_S)
            )
            move = ObservedMove(
                block,
                source.support,
                place.support,
                hand,
                grasp_s=round(old.let_go_s or grasp_s, 3),
                lift_s=round(old.end_s, 3),
                land_s=round(new.start_s, 3),
                release_s=round(new.let_go_s or release_s, 3),
                origin=old.centre,
                destination=new.centre,
                passed_from=None if giver == hand else giver,
            )
        elif (
            is_seen
            and all(h.is_seen_throughout(old.end_s, new.start_s) for h in grips.hands.values())
        ) or (found := self._by_nearness(old, new, source, place, is_seen)) is None:
            return None
        else:
            move = found
        path = trajectory if is_seen else grips.hands[move.hand]
        is_lifted = self._leaves_the_ground(path, move, is_dropped and is_seen)
        return replace(move.to(place), how=Manner.CARRY if is_lifted else Manner.PUSH)

    def _by_nearness(
        self, old: Stay, new: Stay, source: Place, place: Place, is_seen: bool
    ) -> ObservedMove | None:
        """Where the object or a hand was lost, go by where the hands paused, as in a video."""
        radius = float(self._table.half_size(old.block).max())
        left_s, came_s = (old.end_s, new.start_s) if is_seen else (new.start_s, old.end_s)
        origin = End(old.centre, radius, old.end_s - _UNSEEN_MARGIN_S, left_s)
        destination = End(new.centre, radius, came_s, new.start_s + _UNSEEN_MARGIN_S)
        return self._hand_paths.move(
            Transfer(old.block, source.support, place.support, origin, destination)
        )

    def _leaves_the_ground(
        self, trajectory: Trajectory, move: ObservedMove, is_dropped: bool
    ) -> bool:
        """Whether it rises above the line between its ends, which holds on a tilted table too."""
        if not trajectory.is_seen_throughout(move.lift_s, move.land_s):
            return True
        points = trajectory.points[trajectory.during(move.lift_s, move.land_s)]
        least = max(_LIFTED * self._unit, 4 * trajectory.noise)
        if is_dropped and len(points):  # It may have been pushed over an edge.
            return bool(points[:, 2].max() - points[0, 2] > least)
        across = np.subtract(move.destination, move.origin)
        if len(points) < 3 or abs(across[2]) > least + _STEEPEST_SLIDE * np.hypot(*across[:2]):
            return True
        along = np.clip(
            (points - points[0])[:, :2] @ across[:2] / max(across[:2] @ across[:2], 1e-12), 0, 1
        )
        return bool(
            (points[:, 2] - points[0, 2] - along * (points[-1, 2] - points[0, 2])).max() > least
        )

    def _fall(self, new: Stay, doubt: Doubt) -> None:
        self.falls.append(Fall(new.block, round(new.start_s, 3), new.place, new.centre))
        self.doubts.append(replace(doubt, block=new.block, time_s=new.start_s))


def _excursion(trajectory: Trajectory, start_s: float, end_s: float) -> float:
    points = trajectory.points[trajectory.during(start_s, end_s)]
    return float(np.linalg.norm(points - points[:1], axis=1).max(initial=0))
