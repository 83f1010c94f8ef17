"""Check, number and suggest names. They go into PDDL as they are, so any parser must take them."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from difflib import get_close_matches

from world_model.errors import InputError
from world_model.logic import Literal
from world_model.ontology import BUILT_IN_TYPES, GRIPPER, OBJECT_KINDS, TABLE, Activity, Kind
from world_model.predicates.vocabulary import CORE_PREDICATES, PREDICATES

MAX_NAME_LENGTH = 64

_NAME = re.compile(r"[a-z][a-z0-9_-]*")
_PDDL_WORDS = (
    "and assign decrease define domain either exists forall imply increase maximize minimize not "
    "number object oneof or problem scale-down scale-up total-cost when"
)
# unified-planning keeps objects, types, predicates and actions in one namespace. Words that only
# some domains have, such as `push`, `container` and `inside`, remain free for users.
_DOMAIN_WORDS = {*CORE_PREDICATES, *Kind, *Activity} - {
    Kind.CONTAINER,
    Activity.PUSH,
    Activity.TOUCH,
    Activity.USE,
}
_RESERVED = frozenset({*_PDDL_WORDS.split(), *_DOMAIN_WORDS, TABLE, GRIPPER})


def object_name(text: str) -> str:
    """Return `text` in lower case, or raise `InputError` if no object can be called so."""
    return _unless_among(text, _RESERVED | {"on"})


def type_name(text: str) -> str:
    return _unless_among(_hyphenated(text), _RESERVED | {*PREDICATES, *BUILT_IN_TYPES})


def state_name(text: str) -> str:
    return _unless_among(text, _RESERVED | {*PREDICATES, *Kind})


def flag_word(key: str) -> str:
    """The state that a key or a heading of truths is about: `isOpen` and `is_open` give `open`."""
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", key).lower())
    return "-".join(words).removeprefix("is-")


def activity_name(text: str) -> str:
    return _unless_among(_hyphenated(text.replace("_", " ")), _RESERVED - {*Activity})


def _hyphenated(text: str) -> str:
    return "-".join(text.split())


def _unless_among(text: str, reserved: Collection[str]) -> str:
    name = text.lower()
    if len(name) > MAX_NAME_LENGTH:
        raise InputError(f"the name {name[:20]!r}... is over {MAX_NAME_LENGTH} characters long")
    if not _NAME.fullmatch(name):
        raise InputError(
            f"{text!r} cannot be a name: start with a letter from a to z, and go on with "
            "such letters, digits, '-' or '_'"
        )
    if name in reserved:
        raise InputError(f"{name!r} already has a meaning in the domain; try '{name}-1'")
    return name


def numbered(stems: Iterable[str], taken: Collection[str] = ()) -> list[str]:
    """A distinct name for each stem that is not `taken`: `green`, `red`, `green-2`."""
    names: dict[str, None] = {}
    uses = Counter[str]()
    for stem in stems:
        name = stem
        while name in names or name in taken:
            uses[stem] += 1
            name = f"{stem}-{uses[stem] + 1}"
        names[name] = None
    return list(names)


def words_for(literals: Iterable[Literal]) -> list[str]:
    """The literals as words of an operator's name. Negated ones are last, to keep `not` clear."""
    ordered = sorted(literals, key=lambda x: not x.positive)
    return list(dict.fromkeys(f"{'' if x.positive else 'not-'}{x.atom.predicate}" for x in ordered))


def suggestions(typed: str, names: Collection[str]) -> list[str]:
    """The names that resemble a mistyped one or, if none does, the first few."""
    return get_close_matches(typed, names) or list(names)[:20]


def parse_types(texts: Iterable[str], left: Callable[[str], str]) -> dict[str, str | None]:
    """Read `NAME=TYPE` texts. `left` checks the names. An empty type gives None."""
    found: dict[str, str | None] = {}
    for text in texts:
        name, sign, word = (part.strip().lower() for part in text.partition("="))
        try:
            if not sign:
                raise InputError("it has no '='")
            parsed = word if word in OBJECT_KINDS else type_name(word) if word else None
            if found.setdefault(left(name), parsed) != parsed:
                raise InputError(f"{name} is also given as {found[left(name)]}")
        except InputError as error:
            raise error.within(
                f"Cannot read {text[:80]!r}", "Write it like apple=fruit."
            ) from error
    return found
