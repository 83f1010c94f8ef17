"""Fill the templates in. Everything that they are given is escaped."""

import math
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import cache
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers.pddl import PddlLexer

from demo2plan.views.pages import slides, thumbnails
from demo2plan.views.pages.run_view import steps_and_failures
from executor.faults import parse_faults
from world_model.colours import css_colour
from world_model.english import counted, listed, moves_and_changes
from world_model.logic import Atom
from world_model.ontology import OBJECT_KINDS, spoken
from world_model.predicates.sides import SIDES
from world_model.scene import whereabouts


def render(template: str, **context: object) -> str:
    return _environment().get_template(template).render(context)


def asset(name: str) -> str:
    """One of the studio's static files, for the report to hold."""
    loader = PackageLoader("demo2plan.studio", "static")
    return loader.get_source(_environment(), name)[0]


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("demo2plan.studio"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "spoken": spoken,
        "listed": listed,
        "counted": counted,
        "css": css_colour,
        "ink": thumbnails.ink_on,
        "segment": lambda text: quote(text, safe=""),
        "labelled": lambda names, before: [(name, before + name) for name in names],
        "seconds": lambda time_s: f"{time_s:.1f} s",
    }
    environment.globals |= {
        "moves_and_changes": moves_and_changes,
        "fault_in_english": lambda text: parse_faults([text])[0].in_english(),
        "series": slides.series,
        "demo_series": slides.demo_series,
        "colours_of": thumbnails.colours_of,
        "steps_and_failures": steps_and_failures,
        "pddl_lines": _pddl_lines,
        "positions_among": _positions_among,
        "kinds": OBJECT_KINDS,
        "inf": math.inf,
    }
    return environment


def _positions_among(names: Sequence[str], first: Atom | None) -> list[str]:
    """Each side of each object, in words."""
    sides = (side("", name) for name in names for side in SIDES)
    return list(dict.fromkeys(map(whereabouts, filter(None, [first, *sides]))))


def _pddl_lines(text: str, before: str | None = None) -> list[tuple[Markup, bool]]:
    """Each highlighted, and whether it is new."""
    html = highlight(text, PddlLexer(stripnl=False), HtmlFormatter(nowrap=True))
    old, lines = (text if before is None else before).split("\n"), text.split("\n")
    blocks = SequenceMatcher(None, old, lines, autojunk=False).get_matching_blocks()
    kept = {start + n for _, start, size in blocks for n in range(size)}
    return [(Markup(line), n not in kept) for n, line in enumerate(html.split("\n")[:-1])]
