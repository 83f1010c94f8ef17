"""Small pieces of sentences."""

import re
from collections.abc import Sequence

_VOWEL_SOUND = re.compile(
    r"(?!u[bklrst][aeiou]|uni(?![mn])|u\b|usb|eu|ew|one\b)[aeiou]|hour|heir|hon[eo](?!y)|[fhlmnrsx]\b"
)
_MASS_NOUN = re.compile(
    r"bread|cheese|clothing|crockery|cutlery|equipment|furniture|garbage|jewell?e?ry|laundry"
    r"|litter|luggage|meat|packaging|rubbish|stationery|trash|waste|wood|\w+ware"
)


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def moves_and_changes(moves: int, changes: int) -> str:
    """Such as "1 move and 2 changes of state". Neither is named if only the other is there."""
    parts = [counted(moves, "move")] * bool(moves or not changes)
    return listed(parts + [f"{counted(changes, 'change')} of state"] * bool(changes))


def times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count} times")


def listed(items: Sequence[str], conjunction: str = "and") -> str:
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}" if items[1:] else "".join(items)


def percent(chance: float) -> str:
    """A model is never certain."""
    return "under 1%" if chance < 0.005 else "over 99%" if chance >= 0.995 else f"{chance:.0%}"


def with_article(noun: str) -> str:
    """By its first sound, as in "a utensil" and "an l-bracket"."""
    return f"{'an' if _VOWEL_SOUND.match(noun.lower()) else 'a'} {noun}"


def countable(noun: str) -> str:
    return f"piece of {noun}" if _MASS_NOUN.fullmatch(noun) else noun


def one_of(type_name: str) -> str:
    """Such as "an apple" or "a piece of cutlery"."""
    return with_article(countable(type_name))


def some_of(names: Sequence[str]) -> str:
    return ", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "")


def briefly_listed(names: Sequence[str], most: int = 3) -> str:
    """All of them, or the first few if there are over `most`."""
    return some_of(names) if names[most:] else listed(names)


def centimetres(*lengths_m: float) -> str:
    return " x ".join(f"{round(100 * length_m, 2):g}" for length_m in lengths_m) + " cm"
