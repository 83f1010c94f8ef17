"""A demonstration as its page shows it, with each warning beside what it is about."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from demo2plan.workspace.mends.history import StoredDemo
from demo2plan.workspace.sources import Source, is_track_log
from demo2plan.workspace.store import Workspace
from operator_gen.lifted_demo import lift_episodes
from segmentation.contacts import contacts_in
from segmentation.observations import observe
from world_model.demonstration import Demonstration
from world_model.doubts import Concern, Doubt
from world_model.errors import NothingDemonstratedError
from world_model.recording import ObservedMove
from world_model.tracks import StateChange

_NEAR_S = 1.0
_Transition = ObservedMove | StateChange


@dataclass(frozen=True)
class NotedMove:
    number: int
    move: ObservedMove
    set_aside: str | None
    """Why nothing is learned from it."""
    doubts: Sequence[str]


@dataclass(frozen=True)
class NotedChange:
    change: StateChange
    span_s: tuple[float, float]
    set_aside: str | None


@dataclass(frozen=True)
class DemoPage:
    shown: Demonstration
    transitions: Sequence[NotedMove | NotedChange]
    """In order of time."""
    warnings: Sequence[str]
    """Those that are about none of them."""
    duration_s: float
    is_filmed: bool
    mends: Sequence[str]
    undone: Sequence[str]
    why_nothing: NothingDemonstratedError
    """For a demonstration that has no move."""


def page_of(workspace: Workspace, demo: StoredDemo) -> DemoPage:
    shown, recording = demo.demonstration, workspace.recording(demo)
    source = Source(workspace.folder(demo.name) / demo.source)
    return DemoPage(
        shown,
        *_notes_on(shown),
        max(recording.times_s[-1], 0.1),
        not is_track_log(source.path),
        list(map(str, demo.mends)),
        list(map(str, demo.undone)),
        source.why_nothing(recording, replace(shown, doubts=())),
    )


def _notes_on(shown: Demonstration) -> tuple[list[NotedMove | NotedChange], list[str]]:
    reasons, told = dict[_Transition, str](), set[tuple[Concern, float]]()
    spans_s: dict[_Transition, tuple[float, float]] = {
        **{move: (move.grasp_s, move.release_s) for move in shown.moves},
        **{e: (max(e.time_s - _NEAR_S, 0), e.time_s + _NEAR_S) for e in shown.events},
    }
    for contact, episode in zip(contacts_in(shown)[0], observe(shown), strict=True):
        own: list[_Transition] = [*filter(None, [contact.move]), *contact.events]
        for omission in lift_episodes(shown, [episode]).omissions if own else ():
            reasons |= dict.fromkeys(own, omission.reason)
            told.add((Concern.SET_ASIDE, omission.start_s))
    doubts: dict[_Transition | None, list[str]] = defaultdict(list)
    for doubt in (d for d in shown.doubts if (d.concern, d.time_s) not in told):
        about = _nearest(doubt, spans_s)
        if about and doubt.concern == Concern.CHANGED_ALONE:
            reasons[about] = "no hand was at work"
        else:
            doubts[about].append(str(doubt))
    noted: list[tuple[float, NotedMove | NotedChange]] = [
        *(
            (m.release_s, NotedMove(number, m, reasons.get(m), doubts[m]))
            for number, m in enumerate(shown.moves, start=1)
        ),
        *((e.time_s, NotedChange(e, spans_s[e], reasons.get(e))) for e in shown.events),
    ]
    return [item for _, item in sorted(noted, key=lambda pair: pair[0])], doubts[None]


def _nearest(
    doubt: Doubt, spans_s: Mapping[_Transition, tuple[float, float]]
) -> _Transition | None:
    """A doubt with no time is about the first scene."""
    is_of_state = doubt.concern == Concern.CHANGED_ALONE
    gaps_s = {
        own: max(start_s - doubt.time_s, doubt.time_s - end_s, 0)
        for own, (start_s, end_s) in spans_s.items()
        if doubt.time_s and own.block == doubt.block and isinstance(own, StateChange) == is_of_state
    }
    near = (own for own, gap_s in gaps_s.items() if gap_s <= _NEAR_S)
    return min(near, key=gaps_s.__getitem__, default=None)
