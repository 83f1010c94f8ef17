"""Read moves and touches from the tree's segments. An object that moves with no hold has fallen."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import fields, replace
from itertools import chain, pairwise, permutations, product, zip_longest

from segmentation.holds import Hold, holds_in
from segmentation.segments import Segmenter
from segmentation.touches import touches_among
from world_model.doubts import Concern, Doubt
from world_model.ontology import TABLE, Kind
from world_model.recording import Fall, ObservedMove, Recording, Touch
from world_model.scene import ContactMode, Place, Relation
from world_model.tracks import Rest, Tracks

# In block widths.
_NUDGE, _STRAIGHTENED = 0.6, 1.5
"""An object that goes less far on a table, or on one block, was only set straight."""
_DROPPED = 1.0
_PLAINLY_BETTER = 0.8
_SLACK_S = 0.25
_LONGEST_PAUSE_S = 3.0
_AWAY_S = 0.6
"""If a hand leaves an object this long, it has set it down, even if that seems to be aloft."""
_SLIDE_CHANGES_STATE_S = 1.0


def read_moves(tracks: Tracks, segmenter: Segmenter) -> Recording:
    holds = list(holds_in(tracks, segmenter))
    reading = _Reading(tracks)
    for name, rests in tracks.rests.items():
        own = [h for h in holds if h.block == name and h.mode != ContactMode.TOUCH]
        reading.follow(name, rests, [hold for hold in own if not _is_outdone(hold, own)])
    moves, slides = list[ObservedMove](), list[Touch]()
    for move in sorted(reading.one_at_a_time(), key=lambda move: move.release_s):
        own_s = (event.time_s for event in tracks.events if event.block == move.block)
        changes = any(move.grasp_s <= s <= move.release_s + _SLIDE_CHANGES_STATE_S for s in own_s)
        if move.how == ContactMode.PUSH and move.source == move.onto and changes:
            slides.append(
                Touch(move.block, move.hand, move.grasp_s, move.release_s, move.destination)
            )
        else:
            moves.append(move)
    touches = [*slides, *touches_among(holds, [*moves, *slides], tracks)]
    first_doubts = chain(*(rests[0].doubts for rests in tracks.rests.values()))
    return Recording(
        **{
            field.name: getattr(tracks, field.name)
            for field in fields(Tracks)
            if field.name != "doubts"
        },
        moves=tuple(moves),
        touches=tuple(sorted(touches, key=lambda touch: touch.start_s)),
        falls=tuple(reading.falls),
        doubts=tuple(dict.fromkeys([*tracks.doubts, *first_doubts, *reading.doubts])),
    )


class _Reading:
    def __init__(self, tracks: Tracks) -> None:
        self._tracks, self._kinds = tracks, {item.name: item.kind for item in tracks.objects}
        self._misfits: dict[ObservedMove, float] = {}
        self.falls: list[Fall] = []
        self.doubts: list[Doubt] = []

    def follow(self, name: str, rests: Sequence[Rest], holds: Sequence[Hold]) -> None:
        """Find one object's moves. A rest throughout which it is held is only a pause."""
        way, carriers = [rests[0]], list[Hold]()
        for rest, following in zip_longest(rests[1:], rests[2:]):
            way.append(rest)
            carriers += (
                h for h in holds if h not in carriers and h.overlap_s(*h.legs_s[rest]) >= 0
            )
            if following and _is_a_pause(rest, following, holds):
                continue
            if (
                rest.is_aloft
                and any(h.end_s > rest.end_s - _SLACK_S for h in carriers)
                and not following
            ):
                self.doubts.append(Doubt(Concern.STILL_HELD, name, rest.start_s))
            elif way[0].place and not self._keeps_its_place(way):
                self._add(name, way, carriers)
            way, carriers = [rest], []

    def one_at_a_time(self) -> list[ObservedMove]:
        """The moves. If one hand seems to move several objects at once, the likeliest is kept."""
        kept: list[ObservedMove] = []
        for move in sorted(self._misfits, key=self._misfits.__getitem__):
            rivals = (
                m for m in kept if m.hand == move.hand and not (m.passed_from or move.passed_from)
            )
            if other := next((m.block for m in rivals if _is_during(move, m)), None):
                self._fall(
                    move.block,
                    move.land_s,
                    move.place,
                    move.destination,
                    Doubt(Concern.WENT_ALONG, others=(other,)),
                )
            else:
                kept.append(move)
        return [
            replace(move, helped_by=None)
            if any(m.hand == move.helped_by and _is_during(move, m) for m in kept)
            else move
            for move in kept
        ]

    def _add(self, name: str, way: Sequence[Rest], carriers: Sequence[Hold]) -> None:
        old, new = way[0], way[-1]
        if self._kinds[name] == Kind.SURFACE:
            self.doubts.append(Doubt(Concern.SURFACE_MOVED, name, new.start_s))
            return
        if new.place is None:
            doubt = Doubt(Concern.FELL_OFF, details=(old.end_s,))
        elif not carriers:
            doubt = Doubt(Concern.UNHANDED)
        elif new.place.relation == Relation.ON and self._is_dropped(new, carriers):
            doubt = Doubt(Concern.DROPPED, place=new.place)
        else:
            move, misfit = _move(name, way, carriers)
            self._misfits[move] = misfit
            self.doubts += (replace(doubt, time_s=move.release_s) for doubt in new.doubts)
            return
        self._fall(name, new.start_s, new.place, new.position, doubt)

    def _fall(
        self, name: str, time_s: float, place: Place | None, end: tuple[float, ...], doubt: Doubt
    ) -> None:
        self.doubts.append(replace(doubt, block=name, time_s=time_s))
        if not self._tracks.is_pictured:  # There it is more likely a shadow or a mistaken outline.
            self.falls.append(Fall(name, round(time_s, 3), place, end))

    def _is_dropped(self, new: Rest, carriers: Sequence[Hold]) -> bool:
        let_go_s = max(hold.end_s for hold in carriers)
        alone = (point for time_s, *point in new.way if time_s > let_go_s and not new.unseen_s)
        return any(math.dist(p, new.position) > _DROPPED * self._tracks.block_width for p in alone)

    def _keeps_its_place(self, way: Sequence[Rest]) -> bool:
        old, new = way[0], way[-1]
        if old.place != new.place or new.place is None:
            return False
        support, span_s = new.place.support, (old.end_s, new.start_s)
        excursion = _excursion(way, *span_s)
        rides = _excursion(self._tracks.rests.get(support, ()), *span_s) > excursion / 2
        is_roomy = support == TABLE or self._kinds[support] == Kind.SURFACE
        return (
            rides or excursion < (_NUDGE if is_roomy else _STRAIGHTENED) * self._tracks.block_width
        )


def _is_outdone(hold: Hold, holds: Sequence[Hold]) -> bool:
    """Whether a clearly better hold explains the same motion, so that this hand is only near."""

    def is_carried(rest: Rest) -> bool:
        return any(
            other.misfit < hold.misfit - _PLAINLY_BETTER
            and other.start_s <= other.legs_s[rest][0] + _SLACK_S
            and other.end_s >= other.legs_s[rest][1] - _SLACK_S
            for other in holds
        )

    return all(is_carried(rest) for rest, s in hold.legs_s.items() if hold.overlap_s(*s) >= 0)


def _is_a_pause(rest: Rest, following: Rest, holds: Sequence[Hold]) -> bool:
    """Whether the object is still held at a rest, by one hand or while it is passed."""
    bringing, taking = (
        [h for h in holds if h.overlap_s(*h.legs_s[leg]) >= 0] for leg in (rest, following)
    )
    gaps_s = {(a.hand, b.hand): b.start_s - a.end_s for a, b in product(bringing, taking)}
    is_held = any(b.start_s <= a.end_s for a, b in product(bringing, taking))
    is_left = rest.place != Place() and any(a == b and s > _AWAY_S for (a, b), s in gaps_s.items())
    is_brief = rest.end_s - rest.start_s < _LONGEST_PAUSE_S
    if not (is_brief or rest.is_aloft or rest.place == Place()):
        return False  # In a picture, a hand that rests behind a tower seems to hold its top.
    return is_held or (rest.is_aloft and is_brief and bool(bringing or taking) and not is_left)


def _move(name: str, way: Sequence[Rest], carriers: Sequence[Hold]) -> tuple[ObservedMove, float]:
    old, new = way[0], way[-1]

    def late_s(hold: Hold) -> float:
        return max(hold.grip_s[0] - hold.legs_s[way[1]][0] - _SLACK_S, 0)

    def early_s(hold: Hold) -> float:
        return max(hold.legs_s[new][1] - hold.grip_s[1] - _SLACK_S, 0)

    giver = min(carriers, key=lambda hold: 3 * late_s(hold) + hold.misfit)
    receiver = min(carriers, key=lambda hold: 3 * early_s(hold) + hold.misfit)
    throughout = sorted((h for h in carriers if not late_s(h) + early_s(h)), key=lambda h: h.misfit)
    if throughout and giver.hand != receiver.hand:
        giver = receiver = throughout[0]
    if new.unseen_s and (passing := _passing(way, carriers)):
        (giver, receiver), throughout = passing, []
    helpers = (
        h.hand for h in throughout if h.hand != receiver.hand and h.misfit < receiver.misfit + 0.2
    )
    lift_s, land_s = giver.legs_s[way[1]][0], receiver.legs_s[new][1]
    slides = all(hold.mode == ContactMode.PUSH for hold in (giver, receiver))
    move = ObservedMove(
        name,
        (old.place or Place()).support,
        TABLE,
        receiver.hand,
        grasp_s=round(min(giver.grip_s[0], giver.start_s + _SLACK_S, lift_s), 3),
        lift_s=round(lift_s, 3),
        land_s=round(land_s, 3),
        release_s=round(max(receiver.end_s, land_s), 3),
        origin=old.position,
        destination=new.position,
        box=new.box,
        passed_from=None if giver.hand == receiver.hand else giver.hand,
        helped_by=next(helpers, None),
        how=ContactMode.PUSH if slides else ContactMode.CARRY,
    )
    return move.to(new.place or Place()), receiver.misfit


def _passing(way: Sequence[Rest], carriers: Sequence[Hold]) -> tuple[Hold, Hold] | None:
    """The giver and the receiver of a hidden object, by which hand is nearer to each place."""
    for giver, receiver in permutations(carriers, 2):
        lift_s, land_s = giver.legs_s[way[1]][0], receiver.legs_s[way[-1]][1]
        leads = (
            receiver.gap_at(lift_s) - giver.gap_at(lift_s),
            giver.gap_at(land_s) - receiver.gap_at(land_s),
        )
        if giver.legs_s[way[1]] == receiver.legs_s[way[1]] and min(leads) > _NUDGE:
            return giver, receiver
    return None


def _is_during(move: ObservedMove, other: ObservedMove) -> bool:
    shared_s = min(move.land_s, other.land_s) - max(move.lift_s, other.lift_s)
    return move.block != other.block and shared_s > (move.land_s - move.lift_s) / 2


def _excursion(rests: Sequence[Rest], start_s: float, end_s: float) -> float:
    """The farthest that an object gets from where it is at the start."""
    points = list(_points(rests, start_s, end_s))
    return max((math.dist(point, points[0]) for point in points), default=0.0)


def _points(rests: Sequence[Rest], start_s: float, end_s: float) -> Iterator[Sequence[float]]:
    for old, new in pairwise(rests):
        if old.end_s <= end_s and new.start_s >= start_s:
            yield from (old.position, *(point for _, *point in new.way), new.position)
