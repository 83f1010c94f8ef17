"""The colour words that blocks are named by, and that simulated blocks are painted with."""

import re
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


def colour_in(text: str) -> Rgb | None:
    """The colour that a name mentions, or that a code such as `#ffd500` gives."""
    if re.fullmatch(r"#[0-9a-fA-F]{6}", text.strip()):
        red, green, blue = (byte / 255 for byte in bytes.fromhex(text.strip()[1:]))
        return red, green, blue
    words = re.findall("[a-z]+", text.lower())
    return next((NAMED_COLOURS[word] for word in words if word in NAMED_COLOURS), None)


def css_colour(colour: Rgb) -> str:
    return "#" + "".join(f"{round(255 * part):02x}" for part in colour)


def paints(blocks: Iterable[str]) -> list[Rgb]:
    """The colour that each block's name mentions, or else one that no name does."""
    named = list(map(colour_in, blocks))
    spare = cycle([c for c in NAMED_COLOURS.values() if c not in named] or NAMED_COLOURS.values())
    return [colour or next(spare) for colour in named]
