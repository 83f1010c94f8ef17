"""What stands on what: scenes, goals, and the atoms that they amount to."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from world_model.errors import InputError
from world_model.logic import Atom, State
from world_model.ontology import CLEAR, IN_TOUCH, ON_TOP, RESTING, TABLE, Kind, spoken

Supports = Mapping[str, str]
"""Each block's support. A block that is left out is in the air or, in a goal, anywhere."""


class TwoOnOneError(InputError):
    """Two blocks stand on what is taken for a block."""


@dataclass(frozen=True)
class Scene:
    """Blocks at rest, and the surfaces that stand on the table."""

    on: Supports
    surfaces: tuple[str, ...] = ()

    @property
    def kinds(self) -> dict[str, Kind]:
        return dict.fromkeys(self.on, Kind.BLOCK) | dict.fromkeys(self.surfaces, Kind.SURFACE)

    @property
    def tallest(self) -> int:
        """The most blocks in one tower."""
        return max(map(len, self.towers()), default=0)

    def towers(self) -> list[list[str]]:
        """Each tower's blocks, lowest first."""
        above = {support: block for block, support in self.on.items() if support in self.on}
        towers = [[block] for block, support in self.on.items() if support not in self.on]
        for tower in towers:
            while tower[-1] in above:
                tower.append(above[tower[-1]])
        return towers

    def __str__(self) -> str:
        towers = ([*reversed(tower), self.on[tower[0]]] for tower in self.towers())
        return ", ".join(" on ".join(tower) for tower in towers)


@dataclass(frozen=True)
class Move:
    """A block going from one support to another."""

    block: str
    source: str
    onto: str


def scenes_along(scene: Scene, moves: Iterable[Move]) -> Iterator[Scene]:
    """`scene`, and what it is after each move."""
    yield scene
    for move in moves:
        scene = Scene({**scene.on, move.block: move.onto}, scene.surfaces)
        yield scene


def supports_in(state: State) -> dict[str, str]:
    return {a.arguments[0]: a.arguments[1] for a in sorted(state) if a.predicate == ON_TOP.name}


def support_atoms(blocks: Iterable[str], on: Supports) -> State:
    """The atoms that are true of `blocks` when they are supported as `on` says."""
    carriers = set(on.values())
    atoms: set[Atom] = {CLEAR(block) for block in blocks if block not in carriers}
    for block, support in on.items():
        atoms |= {ON_TOP(block, support), IN_TOUCH(block, support), IN_TOUCH(support, block)}
        atoms.add(RESTING(block))
    return frozenset(atoms)


def check_buildable(on: Supports, surfaces: Iterable[str]) -> None:
    """Raise `InputError` if no real blocks could stand as `on` says."""
    roomy = {TABLE, *surfaces}
    carried: dict[str, str] = {}
    for block, support in on.items():
        if block in roomy:
            raise InputError(f"{spoken(block)} stays where it is, so it cannot be on {support}")
        if support not in roomy and carried.setdefault(support, block) != block:
            raise TwoOnOneError(
                f"{carried[support]} and {block} are both on {support}, but a block carries one"
            )
    grounded: set[str] = set()
    for block in on:
        trail: dict[str, None] = {}
        while block in on and block not in grounded:
            if block in trail:
                circle = list(trail)[list(trail).index(block) :]
                raise InputError(f"{' on '.join([*circle, block])} goes round in a circle")
            trail[block] = None
            block = on[block]
        grounded.update(trail)
