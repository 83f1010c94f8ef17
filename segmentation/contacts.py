"""Contacts between a hand and an object, each with the changes of state that it caused."""

from collections import defaultdict
from dataclasses import dataclass, replace

from world_model.recording import History, ObservedMove, Use
from world_model.scene import ContactMode
from world_model.tracks import StateChange

INSTANT_S = 0.004

# How long after a contact a change of state is still its effect.
_DELAY_S = 3.0
_REMOTE_DELAY_S = 1.0
"""The same delay for an object that is not touched, such as a lamp after its switch."""
_EARLY_S = 0.5
"""A hand is at an object a little before it comes to rest there."""
_TOGETHER_S = 1.5


@dataclass(frozen=True)
class Contact:
    block: str
    mode: ContactMode
    hand: str
    start_s: float
    lift_s: float
    land_s: float
    end_s: float
    move: ObservedMove | None = None
    events: tuple[StateChange, ...] = ()
    """Each at the moment within the contact at which it counts."""
    uses: tuple[Use, ...] = ()

    @property
    def first_hand(self) -> str:
        return (self.move and self.move.passed_from) or self.hand

    @property
    def passed_s(self) -> float | None:
        return self.move.passed_s if self.move and self.move.passed_from else None

    def span_s(self, hand: str) -> tuple[float, float] | None:
        """When that hand bears on the object, if it does."""
        if self.move and hand == self.move.helped_by:
            return self.start_s, self.end_s
        if hand == self.first_hand:
            return self.start_s, self.passed_s or self.end_s
        return (self.passed_s or self.start_s, self.end_s) if hand == self.hand else None


def contacts_in(history: History) -> tuple[list[Contact], list[StateChange]]:
    """The contacts in order, and the changes of state that none of them explains."""
    contacts = [
        Contact(m.block, m.how, m.hand, m.grasp_s, m.lift_s, m.land_s, m.release_s, m)
        for m in history.moves
    ]
    for touch in history.touches:
        mode = ContactMode.TOUCH if touch.slid_to is None else ContactMode.PUSH
        moments_s = (touch.start_s, touch.start_s, touch.end_s, touch.end_s)
        contacts.append(Contact(touch.block, mode, touch.hand, *moments_s))
    contacts.sort(key=lambda contact: contact.start_s)
    credited: dict[int, list[StateChange]] = defaultdict(list)
    unexplained = []
    for event in history.events:
        ranked = [(rank, n) for n, c in enumerate(contacts) if (rank := _as_cause(c, event))]
        if ranked:
            credited[min(ranked)[1]].append(event)
        else:
            unexplained.append(event)
    for number, c in enumerate(contacts):
        uses = tuple(
            u for u in history.uses if u.block == c.block and c.start_s < u.time_s < c.end_s
        )
        contacts[number] = replace(
            c, events=_dated(replace(c, uses=uses), credited[number]), uses=uses
        )
    return contacts, unexplained


def _as_cause(contact: Contact, event: StateChange) -> tuple[bool, float, bool, bool] | None:
    """Rank a contact as the cause of a change. Lower is likelier, and None is impossible."""
    move, late_s = contact.move, event.time_s - contact.end_s
    is_about = event.block in (
        contact.block,
        *((move.source, *move.place.supports) if move else ()),
    )
    early_s = contact.start_s - event.time_s
    if early_s > _EARLY_S or late_s > (_DELAY_S if is_about else _REMOTE_DELAY_S):
        return None
    # A carry under way may bring its object to any other, and a touch has no purpose but a change.
    is_touch = contact.mode == ContactMode.TOUCH
    is_at_work = is_touch or contact.lift_s < event.time_s < contact.land_s
    return not (is_about or is_at_work), max(early_s, late_s, 0), is_touch, not is_about


def _dated(contact: Contact, events: list[StateChange]) -> tuple[StateChange, ...]:
    """Give changes that come together one time, so that no cut can fall between them."""
    groups: list[list[StateChange]] = []
    for event in sorted(events, key=lambda event: event.time_s):
        if groups and event.time_s - groups[-1][0].time_s <= _TOGETHER_S:
            groups[-1].append(event)
        else:
            groups.append([event])
    dated = []
    for group in groups:
        time_s, move, changed = group[-1].time_s, contact.move, {event.block for event in group}
        if move and move.source in changed:
            time_s = max(time_s, move.lift_s)
        if move and changed & set(move.place.supports) - {move.source}:
            time_s = max(time_s, move.land_s)
        time_s = min(max(time_s, contact.start_s), contact.end_s - INSTANT_S)
        # A use begins only once the object has landed.
        time_s = next(
            (u.time_s for u in contact.uses if abs(u.time_s - time_s) < 2 * INSTANT_S), time_s
        )
        dated += [replace(event, time_s=time_s) for event in group]
    return tuple(dated)
