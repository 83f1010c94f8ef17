"""Lay scenes out as side views, in block widths. A tower keeps its place from one to the next."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count, islice

from world_model.colours import Rgb, paints
from world_model.ontology import TABLE, Kind
from world_model.predicates.vocabulary import violations
from world_model.scene import Move, Place, Scene, scenes_along
from world_model.snapshot import Snapshot

MAX_PICTURES = 60


@dataclass(frozen=True)
class Square:
    name: str
    column: int
    level: int
    colour: Rgb
    base: str
    """What its tower stands on."""


@dataclass(frozen=True)
class Picture:
    scene: Scene
    squares: tuple[Square, ...]
    columns: int
    levels: int
    move: Move | None = None
    """The one that led to it."""
    origin: Square | None = None
    """Where that block was."""


def pictures(scene: Scene, moves: Sequence[Move] = ()) -> list[Picture]:
    """The scene, and what it is after each move, up to `MAX_PICTURES`."""
    moves, colours = moves[:MAX_PICTURES], dict(zip(scene.on, paints(scene.on), strict=True))
    scenes, layouts = list(scenes_along(scene, moves)), list[dict[str, Square]]()
    for now, move in zip(scenes, (None, *moves), strict=True):
        before, squares = layouts[-1] if layouts else {}, {}
        taken = {square.column for square in before.values()}
        free = (column for column in count() if column not in taken)
        for tower in now.towers():
            has_stayed = move is not None and move.block != tower[0]
            column = before[tower[0]].column if has_stayed else next(free)
            for level, name in enumerate(tower):
                squares[name] = Square(
                    name, column, level, colours[name], now.on.get(tower[0], TABLE)
                )
        layouts.append(squares)
    everything = [square for layout in layouts for square in layout.values()]
    columns = 1 + max((square.column for square in everything), default=0)
    levels = 1 + max((square.level for square in everything), default=0)
    return [
        Picture(
            now, tuple(layout.values()), columns, levels, move, before[move.block] if move else None
        )
        for now, layout, move, before in zip(
            scenes, layouts, (None, *moves), ({}, *layouts), strict=False
        )
    ]


def css_colour(colour: Rgb) -> str:
    return "#" + "".join(f"{round(255 * part):02x}" for part in colour)


def ink_on(colour: Rgb) -> str:
    """Black or white, whichever has more contrast."""
    red, green, blue = (part**2.2 for part in colour)
    return "#000" if 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.18 else "#fff"


def is_drawable(scene: Scene, moves: Sequence[Move]) -> bool:
    """Whether each move is from one tower to another, which is all that the pictures can show."""
    places = dict(scene.places)
    for move in moves:
        if move.also_onto or places.get(move.block, Place()).support != move.source:
            return False
        places[move.block] = move.place
    has_bridge = any(place.also_on for place in scene.places.values())
    has_words = any(entity.words for entity in scene.entities.values())
    is_possible = all(
        not any(violations(Snapshot(s)))
        for s in islice(scenes_along(scene, moves), MAX_PICTURES + 1)
    )
    return (
        is_possible
        and bool(moves)
        and not (has_bridge or has_words or scene.of_kind(Kind.CONTAINER))
    )
