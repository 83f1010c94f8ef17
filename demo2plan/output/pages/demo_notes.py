"""Put each warning of a demonstration with the move that it is about."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from demo2plan.workspace.interpretation import not_learned
from operator_gen.lessons import draw_lesson, set_aside_sentence
from segmentation.contacts import contacts_in
from segmentation.observations import observe
from world_model.demonstration import Demonstration
from world_model.recording import Doubt, ObservedMove, Recording

_NEAR_S = 1.0


@dataclass(frozen=True)
class NotedMove:
    move: ObservedMove
    set_aside: str | None
    """Why nothing is learned from it."""
    doubts: Sequence[str]


@dataclass(frozen=True)
class DemoNotes:
    moves: Sequence[NotedMove]
    warnings: Sequence[str]
    """Those that are about no one move."""


def notes_on(shown: Demonstration, recording: Recording) -> DemoNotes:
    reasons, told = dict[ObservedMove, str](), set[str]()
    for contact, episode in zip(contacts_in(shown)[0], observe(shown), strict=True):
        if contact.move is None:
            continue
        for omission in draw_lesson(shown, [episode]).omissions:
            reasons[contact.move] = omission.reason
            told.add(set_aside_sentence(shown.name, omission.start_s, omission.reason))
    doubts: dict[ObservedMove, list[str]] = {move: [] for move in shown.moves}
    for doubt in (*recording.doubts, *not_learned(shown, recording.block_width)):
        if move := min(_moves_near(doubt, shown.moves), key=lambda p: p[0], default=(0, None))[1]:
            doubts[move].append(doubt.text)
            told.add(doubt.text)
    return DemoNotes(
        [NotedMove(move, reasons.get(move), doubts[move]) for move in shown.moves],
        [warning for warning in shown.warnings if warning not in told],
    )


def _moves_near(
    doubt: Doubt, moves: Sequence[ObservedMove]
) -> Iterator[tuple[float, ObservedMove]]:
    """Each with the seconds that lie between. A doubt with no time is about the first scene."""
    for move in moves if doubt.time_s else ():
        gap_s = max(move.grasp_s - doubt.time_s, doubt.time_s - move.release_s, 0)
        if move.block == doubt.block and gap_s <= _NEAR_S:
            yield gap_s, move
