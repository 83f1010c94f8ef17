"""A scene or objects file's other keys. One that plainly says something is read or refused."""

import re
from collections.abc import Collection, Iterator, Mapping
from difflib import get_close_matches

from world_model.errors import InputError
from world_model.names import flag_word
from world_model.ontology import TABLE
from world_model.predicates.states import OPEN, SHUT_WORDS
from world_model.tables import truth_in

_KEYS = ("name", "box", "kind", "on", "in", "type", "size", "state")
_SYNONYMS = {
    "on": "on-top-of ontopof on-top ontop onto upon support supported-by rests-on stands-on",
    "in": "inside inside-of within into contained-in",
}
_LIKELY = {
    "size": "width height depth length radius diameter dimensions dims extent extents size-m scale",
    "state": "status condition flags properties attributes predicates",
    "type": "class category",
}
_POSITIONS = ("position", "pos", "pose", "location", "x", "y", "xy", "xyz")
_NOTES = re.compile(
    r"(.*-)?(notes?|comments?|description|title|label|noun|id|colou?r|author|source)"
)
_HOW = 'Say where an object is with "on" or "in", and what is true of it in "state"'


def understood(
    name: str, others: Mapping[str, object], given: Collection[str], names: Collection[str]
) -> tuple[dict[str, object], dict[str, bool]]:
    """An object's other keys as ours, and as state words. `given` are those of ours that it has."""
    places, states = dict[str, object](), dict[str, bool]()
    for key, value in others.items():
        word = flag_word(key)
        if value in (None, "", [], {}) or _NOTES.fullmatch(word):
            continue
        meant = _listed(word, _LIKELY) or next(iter(get_close_matches(word, _KEYS, 1, 0.75)), None)
        if place := _listed(word, _SYNONYMS):
            if place in (*given, *places):
                raise InputError(f"{name} has both {key!r} and {place!r}; keep one")
            places[place] = value
        elif meant and meant not in given:
            raise InputError(f"{name} has the key {key!r}; did you mean {meant!r}?")
        elif (truth := _truth(key, value)) is not None:
            states |= _as_states(word, truth, is_pictured="box" in given)
        elif (
            word in _POSITIONS
            and not isinstance(value, str)
            and not {"box", "position_m"} & {*given}
        ):
            raise InputError(f"{name} has the key {key!r}; did you mean 'position_m'?")
        elif word in (OPEN, *SHUT_WORDS) or _says_something(value, {*names, TABLE} - {name}):
            raise InputError(f"{name} has the key {key!r}, which is not read. {_HOW}")
    return places, states


def check_beside_objects(others: Mapping[str, object], names: Collection[str]) -> None:
    """The keys at the top of the file."""
    for key, value in others.items():
        is_told = isinstance(value, list | dict) or flag_word(key) not in ("name", "video", "file")
        words = {
            word for text in _leaves(value) for word in re.findall(r"[\w-]+", str(text).lower())
        }
        if is_told and words & {*names} and not _NOTES.fullmatch(flag_word(key)):
            raise InputError(f"its key {key!r} is about its objects, and is not read. {_HOW}")


def _as_states(word: str, truth: bool, is_pictured: bool) -> dict[str, bool]:
    """A video can show a thing being opened, which would not end a word for being shut."""
    if word not in (OPEN, *SHUT_WORDS):
        return {word: truth}
    is_open, shut = truth == (word == OPEN), SHUT_WORDS[0] if word == OPEN else word
    return {OPEN: is_open} | ({} if is_pictured else {shut: not is_open})


def _listed(word: str, table: Mapping[str, str]) -> str | None:
    return next((key for key, words in table.items() if word in words.split()), None)


def _truth(key: str, value: object) -> bool | None:
    """A 0 or a 1 is more often a number, unless the key asks a question."""
    is_asked = flag_word(key) in (OPEN, *SHUT_WORDS) or re.match(r"is[_A-Z -]", key)
    is_said = isinstance(value, bool) or (isinstance(value, str) and value.isalpha() and value[1:])
    return truth_in(str(value)) if is_asked or is_said else None


def _says_something(value: object, others: Collection[str]) -> bool:
    said = (*others, OPEN, *SHUT_WORDS)
    return any(isinstance(leaf, bool) or _last_word(leaf) in said for leaf in _leaves(value))


def _last_word(leaf: object) -> str:
    """So that "on the shelf" is about the shelf."""
    return str(leaf).lower().strip().rpartition(" ")[2]


def _leaves(value: object) -> Iterator[object]:
    if isinstance(value, dict | list | tuple):
        for part in [*value, *value.values()] if isinstance(value, dict) else value:
            yield from _leaves(part)
    else:
        yield value
