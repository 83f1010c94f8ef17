"""The words of goals and scenes. "The" is left out of each phrase, since it may stand anywhere."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from itertools import product

from world_model.ontology import Kind
from world_model.predicates.sides import SIDES
from world_model.predicates.states import OPEN, SHUT_WORDS
from world_model.predicates.vocabulary import POSITIONS
from world_model.scene import PLACING

ON, IN = PLACING
ON_OR_IN = "on or in"
"""It means "in" if the support is a container, and otherwise "on"."""


def _phrases(text: str) -> list[str]:
    return [" ".join(phrase.split()) for phrase in text.split(",")]


@dataclass(frozen=True)
class Preposition:
    predicates: tuple[str, ...]
    """The preposition holds if any one of these does."""
    objects: int = 1
    is_reversed: bool = False
    """Whether its object is what is on or in its subject."""
    positive: bool = True


def _meaning(text: str, preposition: Preposition) -> dict[str, Preposition]:
    return dict.fromkeys(_phrases(text), preposition)


_ANY_SIDE = tuple(side.name for side in SIDES)
PREPOSITIONS = {
    **_meaning("on, onto, on to, upon, atop, on top of, ontop of, ontop, over", Preposition((ON,))),
    **_meaning("across, bridging, bridges, spanning, spans", Preposition((ON,), 2)),
    **_meaning("in, into, in to, inside, inside of, within", Preposition((IN,))),
    **_meaning("to", Preposition((ON_OR_IN,))),
    **_meaning("under, underneath, beneath, below, supports", Preposition((ON,), is_reversed=True)),
    **_meaning(
        "contain, contains, containing, hold, holds, holding",
        Preposition((ON_OR_IN,), is_reversed=True),
    ),
    **_meaning("off, off of", Preposition((ON,), positive=False)),
    **_meaning("out of, outside, outside of", Preposition((IN,), positive=False)),
    **_meaning("from", Preposition((ON_OR_IN,), positive=False)),
    **_meaning(
        "beside, besides, next to, alongside, adjacent to, by, near, close to",
        Preposition(_ANY_SIDE),
    ),
    **{
        phrase: Preposition((position.name,), position.neighbours)
        for position in POSITIONS.values()
        for phrase in (position.name, position.name.replace("-", " "), *position.phrases)
    },
    **{
        f"{opening}{one} or {other} of": Preposition((f"{one}-of", f"{other}-of"))
        for opening, (one, other) in product(
            ("", "to ", "on "), (("left", "right"), ("right", "left"))
        )
    },
    **_meaning("in front of or behind, behind or in front of", Preposition(_ANY_SIDE[2:])),
}
OPENERS = _phrases(
    """please, just, now, also, then, first, next, finally, afterwards, after that, at end, in
    end, ok, i want, i need, i would like, we want, we need, can you, could you, would you, you
    should, to, robot should, robot, make sure, make sure that, ensure, ensure that, make it so
    that, so that, goal is, goal, try to, there is, there are, there should be, there must be,
    put, place, stack, set, lay, move, drop, bring, get, have, keep, leave, make, build, stick,
    position, store, sort, throw, insert, set down, put down, put away, a tower, a stack, tower,
    a tower of, a stack of, tower of, a tower with, a stack with, a bridge with, turn, switch"""
)
TAKING = _phrases("take, pick up, grab, lift, remove")
CLOSERS = _phrases(
    "please, pls, thanks, thank you, at end, in end, too, as well, afterwards, again, first"
)
LINKS = _phrases(
    """is, are, be, should, must, shall, will, has to, have to, needs to, need to, to be, to go,
    to end up, go, goes, end up, ends up, stay, stays, remain, remains, belong, belongs, sit,
    sits, sitting, lie, lies, lying, stand, stands, standing, rest, rests, resting, placed, put,
    stacked, moved, both, all, each, down, back, away, directly, somewhere, either, turned,
    switched, also, completely, still"""
)
NEGATIONS = _phrases(
    "not, no longer, never, cannot, do not, does not, neither, anywhere but, anywhere except"
)
JOINTS = _phrases("and, but, while, with, then, and then, so that, before, after")
NOUNS = frozenset(
    _phrases("block, blocks, cube, cubes, one, ones, brick, object, piece, thing, item")
)
"""They add nothing to a name, as in "the red one"."""
EVERY = _phrases("all, all of, every, each, each of, both, both of")
SOME = _phrases("a, an, any, some, one, one of, any of, at least one, either")
ELLIPSES = {"inside": IN, "in": IN, "in there": IN} | {
    f"{way} {side}": f"{side}-of" for way in ("on", "to") for side in ("left", "right")
}
"""Prepositions with an implied object, as in "fork on the left"."""
LEVELS = {"on top": 0, "at top": 0, "in middle": 1, "at bottom": 2, "on bottom": 2}
DIRECTIONS = {
    f"{opening}{way}": way[0] == "t"
    for opening in ("", "from ")
    for way in ("top to bottom", "bottom to top")
}
TOGETHER = _phrases("side by side, next to each other, beside each other, next to one another")
CLEAR, EMPTY = "clear", "empty"
STATE_VERBS = {"close": "closed", "fill": "full", "wipe": "clean", "wash": "clean", "light": "lit"}
_OPPOSITES = (
    ((OPEN, "opened"), SHUT_WORDS),
    (("on", "lit", "glowing"), ("off", "unlit")),
    (("dirty",), ("clean", "cleaned", "wiped")),
    (("full", "filled"), (EMPTY,)),
    (("wet",), ("dry",)),
)
STATE_WORDS = (CLEAR, *(word for pair in _OPPOSITES for group in pair for word in group))
_CHANGES = {
    OPEN: ("open opened", "shut shut"),
    "on": ("switch-on switched-on", "switch-off switched-off"),
    "dirty": ("dirty dirtied", "clean cleaned"),
    "full": ("fill filled", "empty emptied"),
    "wet": ("wet wetted", "dry dried"),
    "locked": ("lock locked", "unlock unlocked"),
}
"""The verbs that make a word true and false, each in the present and the past."""


def state_in_english(word: str, value: bool) -> str:
    """Such as "shut", or "not baked" for a word that has no opposite here."""
    opposites = (b for pair in _OPPOSITES for a, b in (pair, pair[::-1]) if word in a)
    return word if value else "shut" if word == OPEN else next(opposites, [f"not {word}"])[0]


def change_in_english(name: str, word: str, value: bool, *, is_past: bool = False) -> str:
    """Such as "shut locker", or "make cake baked" for a word that has no verb here."""
    known, is_same = Lexicon(states=_CHANGES).state(word)
    if known not in _CHANGES:
        return f"{'made' if is_past else 'make'} {name} {'' if value else 'no longer '}{word}"
    return f"{_CHANGES[known][value != is_same].split()[is_past].replace('-', ' ')} {name}"


@dataclass(frozen=True)
class Lexicon:
    """The user's own words, as far as they are known before the text is read."""

    kinds: Mapping[str, Kind] = field(default_factory=dict)
    """Of each object, by its name."""
    types: Collection[str] = ()
    states: Collection[str] | None = None
    """If this is None, each state word is taken as it is typed."""

    def is_a_state(self, word: str) -> bool:
        return word in (CLEAR, *(self.states or ())) or any(word in a + b for a, b in _OPPOSITES)

    def state(self, word: str) -> tuple[str, bool]:
        """The word that the demonstrations use for it, and its value."""
        if self.states is not None and word not in self.states:
            for group in (
                group for pair in _OPPOSITES for group in (pair, pair[::-1]) if word in group[0]
            ):
                for known in (
                    known for known in (*self.states, OPEN) if known in group[0] + group[1]
                ):
                    return known, known in group[0]
        return word, True
