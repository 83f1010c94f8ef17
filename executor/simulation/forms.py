"""What an object's outline and its nouns tell of it: whether it is round, and how it opens."""

import re
from enum import Enum, auto

from world_model.ontology import Entity


class Form(Enum):
    BOX = auto()
    CYLINDER = auto()
    BOWL = auto()
    """As a container it narrows towards its floor. Otherwise it is a cylinder."""
    BALL = auto()
    OBLONG = auto()
    """A ball that is about three times as long as it is thick."""


_FORMS = {
    Form.BOX: "block book box brick cabinet carton case chest crate cube die drawer tray",
    Form.CYLINDER: """battery bottle bucket can candle coaster coin cookie cup cylinder disc disk
        glass jar jug kettle mug pan plate pot puck ring saucer teapot vase wheel""",
    Form.BOWL: "basin bowl colander dish",
    Form.BALL: """apple avocado ball bead cabbage cherry egg fruit kiwi lemon lime mango marble
        melon onion peach pear plum potato pumpkin sphere strawberry tomato""",
    Form.OBLONG: "banana carrot chilli corn cucumber eggplant sausage",
}
_HINGED = "bin box case chest crate lunchbox suitcase tin toolbox trunk tub"
_COLOURS = {
    "yellow": "banana corn lemon",
    "red": "apple cherry chilli strawberry tomato",
    "green": "avocado cabbage cucumber kiwi lime pear",
    "orange": "carrot mango peach pumpkin",
    "purple": "eggplant plum",
}
_FORM_OF = {noun: form for form, nouns in _FORMS.items() for noun in nouns.split()}
_COLOUR_OF = {noun: word for word, nouns in _COLOURS.items() for noun in nouns.split()}


def form_of(entity: Entity) -> Form:
    """A noun comes first, since a can's outline has corners and a worn cube's has none."""
    is_round = entity.estimate is not None and entity.estimate.is_round
    named = (_FORM_OF[noun] for noun in _nouns(entity) if noun in _FORM_OF)
    return next(named, Form.CYLINDER if is_round else Form.BOX)


def is_hinged(entity: Entity) -> bool:
    """Whether it has a lid, if it can be shut. Otherwise it is a drawer."""
    has_lid = not set(_HINGED.split()).isdisjoint(_nouns(entity)) or form_of(entity) != Form.BOX
    return has_lid and entity.slide is None and "drawer" not in _nouns(entity)


def usual_colour(entity: Entity) -> str:
    """The word for it, if its noun has one."""
    return next((_COLOUR_OF[noun] for noun in _nouns(entity) if noun in _COLOUR_OF), "")


def _nouns(entity: Entity) -> list[str]:
    """Of its name and then of its type, the last first: a fruit-bowl is a bowl."""
    texts = entity.name, entity.type or ""
    return [word for text in texts for word in reversed(re.findall("[a-z]+", text))]
