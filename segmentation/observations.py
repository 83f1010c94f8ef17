"""The symbolic states around each segment, measured from the events of its move."""

from collections.abc import Iterator

from world_model.demonstration import Demonstration, Observation, Segment
from world_model.logic import Atom, State
from world_model.ontology import ACTED_ON, GRASPABLE, HAND_IDLE, HAND_MOVE, HAND_OPEN, IN_HAND, Kind
from world_model.recording import ObservedMove, supports_at
from world_model.scene import Supports, support_atoms


def observe(demonstration: Demonstration) -> Iterator[Observation]:
    """An observation for each segment of a move. Waiting and feints change nothing."""
    for segment in demonstration.segments:
        if segment.move is not None:
            yield _observation(demonstration, segment, segment.move)


def _observation(demonstration: Demonstration, segment: Segment, index: int) -> Observation:
    move = demonstration.moves[index]
    # Named apart from the objects, since a block may be called "left".
    hand = f"{move.hand} hand"
    approach_s = min(other.start_s for other in demonstration.segments if other.move == index)
    # Other moves are frozen at the nearer of this move's two changes of support, so that one
    # hand is never credited with the other's work.
    moment_s = move.lift_s if segment.end_s <= move.land_s else move.land_s
    others = [other for other in demonstration.moves if other is not move]
    elsewhere = supports_at(demonstration.objects, others, moment_s)
    blocks = [item.name for item in demonstration.objects if item.kind == Kind.BLOCK]
    before, after = (
        _hand_atoms(hand, move, approach_s, time_s)
        | support_atoms(blocks, _supports(elsewhere, move, time_s))
        for time_s in (segment.start_s, segment.end_s)
    )
    kinds = {hand: Kind.HAND} | {item.name: item.kind for item in demonstration.objects}
    return Observation(
        demonstration.name,
        index,
        segment.start_s,
        segment.activity,
        hand,
        kinds,
        before,
        after,
        demonstration.facts,
    )


def _hand_atoms(hand: str, move: ObservedMove, approach_s: float, time_s: float) -> State:
    """What is true of the hand just before `time_s`.

    A hand is taken to pause when it grasps and after it lets go. People in a hurry skip those
    pauses, and operators learned without them would not chain.
    """
    approaching = approach_s < time_s <= move.grasp_s
    holding = move.grasp_s < time_s <= move.release_s
    lifted = holding and move.lift_s < time_s
    landed = holding and move.land_s < time_s
    truth: dict[Atom, bool] = {
        HAND_IDLE(hand): not (approaching or holding),
        HAND_OPEN(hand): not holding,
        HAND_MOVE(hand): approaching or lifted,
        ACTED_ON(hand, move.block): approaching,
        GRASPABLE(hand, move.block): time_s == move.grasp_s,
        IN_HAND(hand, move.block): holding,
        ACTED_ON(hand, move.onto): landed,
    }
    return frozenset(atom for atom, is_true in truth.items() if is_true)


def _supports(elsewhere: Supports, move: ObservedMove, time_s: float) -> Supports:
    """The supports just before `time_s`, given those of the blocks that `move` leaves alone."""
    on = {block: support for block, support in elsewhere.items() if block != move.block}
    if time_s <= move.lift_s:
        on[move.block] = move.source
    elif time_s > move.land_s:
        on[move.block] = move.onto
    return on
