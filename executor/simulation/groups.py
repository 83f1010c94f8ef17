"""The things that a run has side by side, each group with the room that it needs on its support."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from executor.motion.poses import Vector
from world_model.logic import Atom
from world_model.predicates.position import ground_of
from world_model.predicates.vocabulary import POSITIONS
from world_model.scene import Scene

GAPS_M = (0.045, 0.03, 0.015)
"""Between neighbours. The first that their support has room for is taken."""
Stay = tuple[str, int]
"""An object, and the stage at which it came to where it is."""


@dataclass(eq=False)
class Group:
    """In the robot's frame: x ahead, and y to its left."""

    ground: str
    gap_m: float
    offsets_m: dict[Stay, Vector] = field(default_factory=dict)
    footprints_m: dict[Stay, Vector] = field(default_factory=dict)
    """Each as it is turned."""

    @property
    def bounds_m(self) -> Vector:
        ends = [
            self.offsets_m[s] + sign * half / 2
            for s, half in self.footprints_m.items()
            for sign in (-1, 1)
        ]
        return np.array([np.min(ends, axis=0), np.max(ends, axis=0)])

    @property
    def size_m(self) -> Vector:
        return np.asarray(np.ptp(self.bounds_m, axis=0))

    def from_centre_m(self) -> dict[Stay, Vector]:
        return {stay: m - self.bounds_m.mean(axis=0) for stay, m in self.offsets_m.items()}


def arranged(position: Atom, footprints_m: Sequence[Vector], gap_m: float) -> tuple[Vector, bool]:
    """The centres of a thing and its neighbours, and whether the thing is given a quarter turn,
    as it is if that brings it nearer. So a fork lies along its plate."""
    ways = []
    for is_turned in (False, True):
        thing_m, *others_m = footprints_m
        seen = [
            (float(m[1]), float(m[0])) for m in (thing_m[::-1] if is_turned else thing_m, *others_m)
        ]
        offsets = POSITIONS[position.predicate].arrange(seen, gap_m)
        ways.append((np.array([(away, -right) for right, away in offsets]), is_turned))
    return min(ways, key=lambda way: np.ptp(way[0], axis=0).sum().round(3))


def stay_of(name: str, movers: Sequence[str], stage: int) -> Stay:
    """`movers` has the object that each stage after the first has moved."""
    return name, max(
        (n for n, mover in enumerate(movers[:stage], start=1) if mover == name), default=0
    )


def groups_in(
    stages: Sequence[Scene],
    movers: Sequence[str],
    footprints_m: Mapping[str, Vector],
    rooms_m: Mapping[str, Vector],
) -> Iterator[Group]:
    """`rooms_m` are the sizes of the supports, where those are given."""
    for grouped in zip(
        *(_groups(stages, movers, footprints_m, gap_m) for gap_m in GAPS_M), strict=True
    ):
        room_m = rooms_m.get(grouped[0].ground, np.inf)
        yield next((group for group in grouped if (group.size_m <= room_m).all()), grouped[-1])


def _groups(
    stages: Sequence[Scene], movers: Sequence[str], footprints_m: Mapping[str, Vector], gap_m: float
) -> list[Group]:
    group_of: dict[Stay, Group] = {}
    for number, stage in enumerate(stages):
        for atom in (
            a for a in stage.positions if not number or a.arguments[0] == movers[number - 1]
        ):
            stays = [stay_of(name, movers, number) for name in atom.arguments]
            sides_m = [
                group_of[s].footprints_m[s] if s in group_of else footprints_m[s[0]] for s in stays
            ]
            offsets_m, is_turned = arranged(atom, sides_m, gap_m)
            if is_turned and stays[0] not in group_of:
                sides_m[0] = sides_m[0][::-1]
            elif is_turned:  # It already lies as another position has it.
                offsets_m = arranged(atom, [np.full(2, sides_m[0].max()), *sides_m[1:]], gap_m)[0]
            joined = Group(ground_of(atom.arguments[0], stage) or "", gap_m)
            for stay, offset_m, own_m in zip(stays, offsets_m, sides_m, strict=True):
                old = group_of.get(stay) or Group("", gap_m, {stay: offset_m}, {stay: own_m})
                shift_m = offset_m - old.offsets_m[stay]
                joined.offsets_m = {
                    s: m + shift_m for s, m in old.offsets_m.items()
                } | joined.offsets_m
                joined.footprints_m |= old.footprints_m
            group_of |= dict.fromkeys(joined.offsets_m, joined)
    return list(dict.fromkeys(group_of.values()))
