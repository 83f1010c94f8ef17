"""Fill the templates in. Everything that they are given is escaped."""

import math
from difflib import SequenceMatcher
from functools import cache
from urllib.parse import quote

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers.pddl import PddlLexer

from demo2plan.output.film.settings import READING_S
from demo2plan.output.pages.scene_pictures import css_colour, ink_on, is_drawable, pictures
from planner.acts import acts_in_english
from world_model.colours import NAMED_COLOURS, paints
from world_model.english import counted, listed
from world_model.ontology import spoken


def render(template: str, **context: object) -> str:
    return _environment().get_template(template).render(context)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=ChoiceLoader(
            [PackageLoader("demo2plan.studio", f) for f in ("templates", "static")]
        ),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"spoken": spoken, "listed": listed, "counted": counted}
    environment.filters |= {
        "css": css_colour,
        "ink": ink_on,
        "segment": lambda t: quote(t, safe=""),
    }
    environment.globals |= {"pictures": pictures, "pddl_lines": _pddl_lines, "paints": paints}
    environment.globals |= {
        "is_drawable": is_drawable,
        "in_words": acts_in_english,
        "inf": math.inf,
    }
    environment.globals |= {"colour_names": tuple(NAMED_COLOURS), "reading_s": READING_S}
    return environment


def _pddl_lines(text: str, before: str | None) -> list[tuple[Markup, bool]]:
    """Each highlighted, and whether it is new."""
    html = highlight(text, PddlLexer(stripnl=False), HtmlFormatter(nowrap=True))
    old, lines = (text if before is None else before).split("\n"), text.split("\n")
    blocks = SequenceMatcher(None, old, lines, autojunk=False).get_matching_blocks()
    kept = {start + n for _, start, size in blocks for n in range(size)}
    return [(Markup(line), n not in kept) for n, line in enumerate(html.split("\n")[:-1])]
