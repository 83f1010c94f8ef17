"""Seeded tasks and faults for the robot, and judges that share no code with its monitor."""

import math
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from devtools.scripts import BLOCK_M, arrangement
from world_model.colours import NAMED_COLOURS
from world_model.ontology import TABLE
from world_model.scene import Scene, Supports

Poses = Mapping[str, Sequence[float]]
FAULT_KINDS = ("slip", "knock", "remove", "offset")


@dataclass(frozen=True)
class FaultCase:
    """A fault, and what its report must say."""

    fault: str
    condition: str
    step: int
    established_by: int | None


def rearrangement(seed: int) -> tuple[Scene, Scene]:
    """A scene and a goal of 4 to 8 blocks, in towers of up to five, with some stacking to do."""
    rng = random.Random(seed)
    blocks = list(NAMED_COLOURS)[: rng.randint(4, 8)]
    while True:
        start, goal = (Scene.of_blocks(arrangement(rng, blocks)) for _ in range(2))
        stacks = any(goal.on[block] not in (TABLE, start.on[block]) for block in blocks)
        if stacks and max(start.tallest, goal.tallest) <= 5:
            return start, goal


def case(seed: int, start: Scene, moves: Sequence[tuple[str, ...]]) -> FaultCase:
    """For a plan of `(block, source, onto)` moves, five steps each, to a goal for every block."""
    rng = random.Random(f"fault {seed}")
    kind = rng.choice(FAULT_KINDS)

    def step(block: str, within_move: int, after: int = 0) -> int | None:
        numbers = (5 * n + within_move for n, move in enumerate(moves) if move[0] == block)
        return next((number for number in numbers if number > after), None)

    if kind == "remove":
        block = rng.choice(sorted(start.on))
        condition = f"(on-top {block} {start.on[block]})"
        return FaultCase(f"remove:{block}", condition, step(block, 3) or 1, None)
    if kind == "slip":
        block = rng.choice(moves)[0]
        condition = f"(in-hand gripper {block})"
        return FaultCase(f"slip:{block}", condition, step(block, 4) or 0, step(block, 2))
    block = rng.choice([move for move in moves if move[2] != TABLE])[0]
    number, onto = next((n, m[2]) for n, m in enumerate(moves) if m[0] == block and m[2] != TABLE)
    stacked, fault = 5 * number + 4, f"{kind}:{block}"
    if kind == "offset":  # Far enough along one axis that it must fall.
        sideways = [rng.choice((-1, 1)) * rng.uniform(2.8, 4.5), rng.uniform(-2, 2)]
        rng.shuffle(sideways)
        fault += ":" + ",".join(f"{cm:.1f}" for cm in (*sideways, rng.uniform(0, 3)))
    needed = step(block, 3, after=stacked) or stacked + 1
    return FaultCase(fault, f"(on-top {block} {onto})", needed, stacked)


def is_built(goal: Supports, poses_m: Poses) -> bool:
    for block, support in goal.items():
        x, y, z = poses_m[block]
        below = (x, y, -BLOCK_M / 2) if support == TABLE else poses_m[support]
        overhang_m = max(abs(x - below[0]), abs(y - below[1]))
        if abs(z - below[2] - BLOCK_M) > 0.004 or overhang_m > BLOCK_M / 2:
            return False
    return True


def sideways_errors_m(moves: Sequence[tuple[str, ...]], poses_m: Poses) -> list[float]:
    """Of each block that the robot left on another."""
    last = {block: onto for block, _, onto in moves}
    return [math.dist(poses_m[b][:2], poses_m[s][:2]) for b, s in last.items() if s in poses_m]
