"""A demonstration as its page shows it, with each warning beside the move that it is about."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import cast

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

_NEAR_S = 1.0


@dataclass(frozen=True)
class NotedMove:
    move: ObservedMove
    set_aside: str | None
    """Why nothing is learned from it."""
    doubts: Sequence[str]


@dataclass(frozen=True)
class DemoPage:
    shown: Demonstration
    moves: Sequence[NotedMove]
    warnings: Sequence[str]
    """Those that are about no one move."""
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


def _notes_on(shown: Demonstration) -> tuple[list[NotedMove], list[str]]:
    reasons, told = dict[ObservedMove, str](), set[tuple[Concern, float]]()
    for contact, episode in zip(contacts_in(shown)[0], observe(shown), strict=True):
        for omission in lift_episodes(shown, [episode]).omissions if contact.move else ():
            reasons[cast(ObservedMove, contact.move)] = omission.reason
            told.add((Concern.SET_ASIDE, omission.start_s))
    doubts: dict[ObservedMove | None, list[str]] = defaultdict(list)
    for doubt in (d for d in shown.doubts if (d.concern, d.time_s) not in told):
        near = min(_moves_near(doubt, shown.moves), key=lambda pair: pair[0], default=(0, None))
        doubts[near[1]].append(str(doubt))
    return [NotedMove(m, reasons.get(m), doubts[m]) for m in shown.moves], doubts[None]


def _moves_near(
    doubt: Doubt, moves: Sequence[ObservedMove]
) -> Iterator[tuple[float, ObservedMove]]:
    """Each with the seconds that lie between. A doubt with no time is about the first scene."""
    for move in moves if doubt.time_s else ():
        gap_s = max(move.grasp_s - doubt.time_s, doubt.time_s - move.release_s, 0)
        if move.block == doubt.block and gap_s <= _NEAR_S:
            yield gap_s, move
