"""Seeded scripts: which blocks stand where, and which hand moves what.

Metres, with z up from the table, y away from the camera and x to the camera's right.
"""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass, field

from world_model.ontology import TABLE

BLOCK_M = 0.05
TRAY_M = (0.17, 0.13, 0.006)
_COLOURS = ("red", "green", "blue", "yellow", "purple", "orange", "cyan", "pink")
_TALLEST = 4

Spot = tuple[float, float]


@dataclass(frozen=True)
class Style:
    speed_m_per_s: float
    pause_s: float
    tremor_m: float


STYLES = {
    "careful": Style(0.2, 0.5, 0.0005),
    "brisk": Style(0.3, 0.3, 0.001),
    "hurried": Style(0.45, 0.16, 0.0015),
    "shaky": Style(0.25, 0.35, 0.004),
}


@dataclass(frozen=True)
class ScriptedMove:
    hand: str
    block: str
    onto: str
    spot: Spot = (0.0, 0.0)
    """Where on the table or tray; on a block, the offset from that block's centre."""
    feint_at: str | None = None
    """A block that the hand first reaches for and leaves."""
    passed_to: str | None = None


@dataclass(frozen=True)
class Script:
    on: dict[str, str]
    """Each block's first support, lower blocks first."""
    spots: dict[str, Spot]
    """Of each block that starts on the table, and of the tray."""
    moves: tuple[ScriptedMove, ...]
    style: Style = STYLES["brisk"]
    seed: int = 0
    starts_on_block: bool = False
    resting_hands: tuple[str, ...] = ()
    """Hands that are in the picture and move nothing."""
    surfaces: tuple[str, ...] = field(default=())


def random_script(
    seed: int, *, twins: bool = False, tray: bool = False, stacking: float = 0.65
) -> Script:
    """Three to five blocks and one to four moves, of which the share `stacking` go onto a block.

    With `twins`, two blocks share a colour.
    """
    rng = random.Random(seed)
    blocks = rng.sample(_COLOURS, rng.randint(3, 5))
    if twins:
        blocks[-1] = f"{blocks[0]}-2"
    table = _Table(rng, tray)
    for block in blocks:
        bases = [b for b in table.clear() if table.on[b] == TABLE]
        table.place(block, rng.choice(bases) if bases and rng.random() < 0.2 else TABLE)
    on, spots = dict(table.on), dict(table.spots)

    hands = rng.choice((["right"], ["right"], ["left"], ["left", "right"]))
    moves: list[ScriptedMove] = []
    for _ in range(rng.randint(1, 4)):
        block = rng.choice(
            [b for b in table.clear() if not moves or b != moves[-1].block] or blocks
        )
        if block not in table.clear():
            break
        others = [b for b in table.clear() if b != block]
        bases = [b for b in others if table.height(b) < _TALLEST and b != table.on[block]]
        feint_at = rng.choice(others) if others and rng.random() < 0.15 else None
        onto = rng.choice(bases) if bases and rng.random() < stacking else TABLE
        if tray and "tray" not in table.on.values() and rng.random() < 0.5:
            onto = "tray"
        hand = rng.choice(hands)
        passing = len(hands) == 2 and rng.random() < 0.25
        other = next(h for h in ("left", "right") if h != hand)
        spot = table.place(block, onto)
        moves.append(ScriptedMove(hand, block, onto, spot, feint_at, other if passing else None))
    idle = [h for h in ("left", "right") if h in hands or rng.random() < 0.3]
    return Script(
        on,
        spots,
        tuple(moves),
        rng.choice(list(STYLES.values())),
        seed,
        starts_on_block=rng.random() < 0.1,
        resting_hands=tuple(idle),
        surfaces=("tray",) if tray else (),
    )


def taken_down(seed: int) -> Script:
    """A tower of three or four blocks is laid out on the table, or its top on another of them."""
    rng = random.Random(seed)
    blocks, table = rng.sample(_COLOURS, rng.randint(3, _TALLEST)), _Table(rng, tray=False)
    for block, below in zip(blocks, [TABLE, *blocks], strict=False):
        table.place(block, below)
    on, spots, hand = dict(table.on), dict(table.spots), rng.choice(("left", "right"))
    moves: list[ScriptedMove] = []
    for block in blocks[:0:-1]:
        onto = moves[-1].block if moves and rng.random() < 0.3 else TABLE
        moves.append(ScriptedMove(hand, block, onto, table.place(block, onto)))
    return Script(on, spots, tuple(moves), rng.choice(list(STYLES.values())), seed)


def arrangement(
    rng: random.Random, blocks: Sequence[str], grounds: Sequence[str] = (TABLE,)
) -> dict[str, str]:
    """Each block in turn goes on a ground or a tower's top, all of them equally likely."""
    on: dict[str, str] = {}
    for block in rng.sample(blocks, len(blocks)):
        on[block] = rng.choice([*grounds, *(b for b in on if b not in on.values())])
    return on


class _Table:
    def __init__(self, rng: random.Random, tray: bool) -> None:
        self._rng = rng
        self.on: dict[str, str] = {}
        self.spots: dict[str, Spot] = {"tray": (rng.choice((-0.2, 0.2)), -0.06)} if tray else {}

    def clear(self) -> list[str]:
        return [block for block in self.on if block not in self.on.values()]

    def height(self, block: str) -> int:
        return 1 + self.height(self.on[block]) if block in self.on else 0

    def place(self, block: str, onto: str) -> Spot:
        rng = self._rng
        spot = (rng.uniform(-0.012, 0.012), rng.uniform(-0.005, 0.005))
        if onto == TABLE:
            tries = [(rng.uniform(-0.24, 0.24), rng.uniform(-0.1, 0.08)) for _ in range(200)]
            spot = next((s for s in tries if self._room(s) > 1), max(tries, key=self._room))
        elif onto == "tray":
            spot = (self.spots[onto][0] + spot[0], self.spots[onto][1] + spot[1])
        self.spots.pop(block, None)
        if onto == TABLE:
            self.spots[block] = spot
        self.on[block] = onto
        return spot

    def _room(self, spot: Spot) -> float:
        """Over 1 if fingers fit around it, and a tower in front would not hide it."""
        return min(
            (
                math.hypot((spot[0] - x) / (0.15 if name == "tray" else 0.085), (spot[1] - y) / 0.2)
                for name, (x, y) in self.spots.items()
            ),
            default=2,
        )
