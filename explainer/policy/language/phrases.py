"""Match a typed phrase to a name or its English, whatever the inflections and small words."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import lru_cache

import snowballstemmer

from world_model.english import listed
from world_model.errors import InputError

NUMBER = r"-?\d+(?:\.\d+)?"
_SMALL = """
    a an the this that any some i you your my it its there anything something anyone someone
    is are am be been being was were has have had do does did doing can could
    currently now already yet also still true please
"""
_NEGATIONS = "not no never without false nothing nobody none"
_OPPOSITES = {"off": "on", "closed": "open", "shut": "open", "absent": "present"}
_IRREGULAR = {"took": "take", "taken": "take", "held": "hold", "went": "go", "gone": "go"}
_IRREGULAR |= {"goes": "go", "seen": "see", "saw": "see", "people": "person", "nearby": "near"}
_SYMBOLS = {
    r"!=|≠|<>": " is not ",
    r"->": " ",
    r"<=|≤": " at most ",
    r">=|≥": " at least ",
    r"<": " below ",
    r">": " above ",
    r"%": " percent ",
    r"(?<![\w.])\.(?=\d)": "0.",
    r"(?<![^\s(])[!~¬](?=[\w(])": " not ",
    r"==?|\bequals\b": " is ",
    r"&+": " and ",
    r"\|+": " or ",
}
_WORD = rf"(?<![^\W_]){NUMBER}(?![^\W_])|[^\W_]+|[(),]"
HARMLESS = frozenset(("on", "open", "set", "activ", "signal", "robot", "me", "present", "yes"))
"""Stems that can be added to a predicate's name without changing what is meant."""
_RELATIONS = frozenset(("on", "in", "of", "abov", "below", "under", "over", "behind", "than"))


def words_of(text: str) -> list[str]:
    """In lower case, with contractions spelt out. Brackets and commas are kept as words."""
    text = unicodedata.normalize("NFC", text).casefold().replace("\u2019", "'")
    text = re.sub(r"\bwon'?t\b", "will not", re.sub(r"\bcan(no|'?)t\b", "can not", text))
    text = re.sub(r"\b(do|does|did|is|are|was|were|has|have|had|[wc]ould)n'?t\b", r"\1 not", text)
    for symbol, word in _SYMBOLS.items():
        text = re.sub(symbol, word, text)
    return re.findall(
        _WORD, re.sub(r"'(s|re|m|ve|ll|d)\b", "", text.replace("\N{MINUS SIGN}", "-"))
    )


@dataclass(frozen=True)
class Phrase:
    letters: str
    """All of them, so that `doorOpen` is also "door open"."""
    stems: tuple[str, ...]
    is_negated: bool
    """Whether it has an odd number of negations and opposites."""


def phrase_of(words: Iterable[str]) -> Phrase:
    words = [word for word in words if word not in "(),"]
    kept = [word for word in words if word not in _NEGATIONS.split()] or words
    content = [word for word in kept if word not in _SMALL.split()] or kept[:1]
    negations, flips = len(words) - len(kept), sum(word in _OPPOSITES for word in content)
    stems = tuple(stem_of(_OPPOSITES.get(word, word)) for word in content)
    return Phrase("".join(words), stems, (negations + flips) % 2 == 1)


def form_of(name: str) -> Phrase:
    return phrase_of(words_of(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)))


@dataclass(frozen=True)
class Match:
    number: int
    form: int
    is_opposite: bool


def best_matches(
    typed: Phrase, forms: Mapping[int, Sequence[Phrase]], spare: Collection[str]
) -> list[Match]:
    """One for each of the things, by number, that fit equally well, but for `spare` stems."""
    known = {stem for phrases in forms.values() for phrase in phrases for stem in phrase.stems}
    for stem in typed.stems:
        if stem.startswith("un") and stem not in known and stem[2:] in known:
            stems = tuple(other[2:] if other == stem else other for other in typed.stems)
            typed = replace(typed, stems=stems, is_negated=not typed.is_negated)
    scored = [
        ((*fit, form.is_negated == typed.is_negated), number, place, form)
        for number, phrases in forms.items()
        for place, form in enumerate(phrases)
        if (fit := _fit(typed, form, spare))
    ]
    best, found = max((score for score, *_ in scored), default=None), dict[int, Match]()
    for score, number, place, form in scored:
        if score == best:
            is_opposite = form.is_negated != typed.is_negated and typed.letters != form.letters
            found.setdefault(number, Match(number, place, is_opposite))
    return list(found.values())


def nearest(typed: Phrase, forms: Mapping[int, Sequence[Phrase]]) -> list[int]:
    def likeness(form: Phrase) -> float:
        spelling = SequenceMatcher(None, "".join(typed.stems), "".join(form.stems)).ratio()
        return spelling + 0.3 * bool(set(typed.stems) & set(form.stems))

    scores = {number: max(map(likeness, phrases)) for number, phrases in forms.items()}
    return sorted((n for n in scores if scores[n] > 0.6), key=lambda n: -scores[n])[:4]


def unexplained(words: Sequence[str], form: Phrase) -> list[str]:
    """The words that mean something, and are not the form's."""
    weighty = (word for word in words if word not in (*_SMALL.split(), "(", ")", ","))
    return [word for word in weighty if stem_of(word) not in form.stems]


def not_understood(words: Sequence[str], among: Sequence[str], advice: str) -> InputError:
    whole = " ".join(among)
    parts = [" ".join(words)] if " ".join(words) in whole else words
    where = f" in {whole!r}" * (parts[0] != whole)
    return InputError(f"I do not understand {listed(list(map(repr, parts)))}{where}. {advice}")


def _fit(typed: Phrase, form: Phrase, spare: Collection[str]) -> tuple[int, int] | None:
    """The kind of fit, and how many words it explains."""
    ours, theirs = set(typed.stems), set(form.stems)
    if typed.letters == form.letters:
        return 4, 0
    if "".join(typed.stems) == "".join(form.stems):
        return 3, 0
    # "Red on blue" is not "blue on red", although "a part is detected" is "detected a part".
    if _RELATIONS & set(typed.stems[1:-1]) & set(form.stems[1:-1]):
        shared = [[stem for stem in p.stems if stem in ours & theirs] for p in (typed, form)]
        if shared[0] != shared[1]:
            return None
    if ours == theirs:
        return 2, 0
    if ours and ours < theirs:
        return 1, len(ours)
    if theirs and theirs < ours and (ours - theirs).issubset(spare):
        return 1, len(theirs)
    return None


@lru_cache(maxsize=4096)
def stem_of(word: str) -> str:
    if re.fullmatch(NUMBER, word):
        return repr(float(word))
    stem: str = snowballstemmer.stemmer("english").stemWord(_IRREGULAR.get(word, word))
    return re.sub(r"(?<=\w{4})abl$", "", stem)
