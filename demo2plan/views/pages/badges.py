"""Set the words about a side view's objects above them, where they cover nothing."""

import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from demo2plan.views.pages.side_view import Shape, SideView

_LETTER_WIDTH, _LINE_HEIGHT, _PADDING = 1.25, 2.5, 1.2
"""In the units of a side view."""
_LETTERS_IN_SHORTEST_LINE = 8


@dataclass(frozen=True)
class Badge:
    name: str
    text: str
    left: float
    bottom: float
    width: float
    height: float

    @property
    def top(self) -> float:
        return self.bottom + self.height


def badges(view: SideView, states: Mapping[str, Sequence[str]]) -> list[Badge]:
    """Of states, and of positions, since a side view cannot show them all.

    One that must rise over other things says whose it is.
    """
    placed: list[Badge] = []
    for name, shape in sorted(view.shapes.items(), key=lambda item: -item[1].top):
        if text := ", ".join(filter(None, [*states.get(name, ()), view.whereabouts(name)])):
            taken: list[Shape | Badge] = [*view.shapes.values(), *placed]
            badge = _above(shape, text, taken)
            is_close = badge.bottom < shape.top + _LINE_HEIGHT
            placed.append(badge if is_close else _above(shape, f"{name}: {text}", taken))
    return placed


def _above(shape: Shape, text: str, taken: Sequence[Shape | Badge]) -> Badge:
    letters = max(int(shape.width / _LETTER_WIDTH), _LETTERS_IN_SHORTEST_LINE)
    lines = textwrap.wrap(text, letters, break_long_words=False, break_on_hyphens=False)
    width = _LETTER_WIDTH * max(map(len, lines)) + 2 * _PADDING
    height = _LINE_HEIGHT * len(lines) + _PADDING
    left, bottom = shape.left + (shape.width - width) / 2, shape.top
    for other in sorted(taken, key=lambda other: other.bottom):
        is_in_line = other.left < left + width and left < other.left + other.width
        if is_in_line and other.bottom < bottom + height:
            bottom = max(bottom, other.top)
    return Badge(shape.entity.name, "\n".join(lines), left, bottom, width, height)
