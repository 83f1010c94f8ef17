"""The colour words that blocks are named by, and that simulated blocks are painted with."""

from collections.abc import Iterable
from itertools import cycle

Rgb = tuple[float, float, float]

NAMED_COLOURS: dict[str, Rgb] = {
    "red": (0.85, 0.12, 0.12),
    "green": (0.2, 0.68, 0.2),
    "blue": (0.13, 0.33, 0.88),
    "yellow": (0.96, 0.84, 0.1),
    "purple": (0.52, 0.2, 0.7),
    "orange": (0.98, 0.5, 0.06),
    "cyan": (0.1, 0.75, 0.8),
    "pink": (0.96, 0.5, 0.72),
    "brown": (0.48, 0.29, 0.13),
    "beige": (0.84, 0.72, 0.52),
    "white": (0.96, 0.96, 0.96),
    "grey": (0.5, 0.5, 0.5),
    "black": (0.1, 0.1, 0.1),
}


def paints(blocks: Iterable[str]) -> list[Rgb]:
    """The colour that each block's name mentions, or else one that no name does."""
    named = [
        next((word for word in block.replace("_", "-").split("-") if word in NAMED_COLOURS), None)
        for block in blocks
    ]
    spare = cycle([word for word in NAMED_COLOURS if word not in named] or NAMED_COLOURS)
    return [NAMED_COLOURS[word or next(spare)] for word in named]
