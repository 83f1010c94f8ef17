"""A text as words, with a cursor, and the noun phrases among them."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import accumulate

from planner.goals.claims import ANYTHING, Quantifier, Term
from world_model import lexicon as words
from world_model.errors import InputError
from world_model.lexicon import Lexicon
from world_model.names import object_name
from world_model.ontology import TABLE

STOPS = (",", ";", "")
_TOKEN = re.compile(r"[,;.!?:&\n]|[^\s,;.!?:&()\"]+")
_SIGNS = {"&": "and", ":": ",", **dict.fromkeys(".!?\n", ";")}
_SHORT_FORMS = {
    "can't": "cannot",
    "won't": "will not",
    "dont": "do not",
    "isnt": "is not",
    "i'd": "i would",
}
_LONGEST_PHRASE = 7
_PRONOUNS = ("it", "them", "that")
_FOLLOWERS = frozenset(["or", "nor", "which", "that", "except", "has", "have"]).union(
    words.PREPOSITIONS,
    words.LINKS,
    words.NEGATIONS,
    words.JOINTS,
    words.CLOSERS,
    words.TOGETHER,
    words.LEVELS,
    words.DIRECTIONS,
)
"""What may come right after a noun phrase."""


class MisreadingError(InputError):
    def __init__(self, cause: str, index: int, *readings: str) -> None:
        super().__init__(cause)
        self.index, self.readings = index, readings
        """The word that is at fault, and the ways in which the text can be read, if several."""


@dataclass(frozen=True)
class Noun:
    term: Term | None
    """None for a pronoun."""
    index: int
    state: str | None = None
    """As in "the full cup"."""
    is_denied: bool = False
    """As in "no fruit"."""


class Words:
    def __init__(self, text: str, lexicon: Lexicon) -> None:
        self.lexicon, self.at = lexicon, 0
        found = (
            _SHORT_FORMS.get(w, _SIGNS.get(w, w))
            for w in _TOKEN.findall(text.lower().replace("\u2019", "'"))
        )
        self.all = " ".join(word.replace("n't", " not") for word in found).split()
        self._phrases: dict[int, list[tuple[str, int]]] = {}
        """Those that begin at each word, longest first. The grammar asks for them many times."""

    def __getitem__(self, index: int) -> str:
        return self.all[index] if index < len(self.all) else ""

    @property
    def next(self) -> str:
        return self[self.at]

    def phrase_at(self, index: int, phrases: Collection[str]) -> tuple[str, int] | None:
        """The longest of the phrases that begins at `index`, and the index after it."""
        if index not in self._phrases:
            ends = range(index + 1, min(index + _LONGEST_PHRASE, len(self.all)) + 1)
            kept = [end for end in ends if self[end - 1] != "the"]
            texts = accumulate((self[end - 1] for end in kept), "{} {}".format)
            self._phrases[index] = list(zip(texts, kept, strict=True))[::-1]
        for found in self._phrases[index]:
            if found[0] in phrases:
                return found
        return None

    def take(self, phrases: Collection[str]) -> str | None:
        phrase, self.at = self.phrase_at(self.at, phrases) or (None, self.at)
        return phrase

    def ends_a_noun(self, index: int) -> bool:
        """Whether a noun phrase ends before `index`. This lets an object be called `a` or `set`."""
        if self[index] in STOPS:
            return True
        if (
            self.phrase_at(index, words.EVERY)
            and not self.ends_a_noun(index + 1)
            and self[index + 1] not in words.LINKS
        ):
            return False
        follower = self[index] != "the" and self.phrase_at(index, _FOLLOWERS)
        return bool(follower) and self[index] not in self.lexicon.kinds

    def take_before_a_noun(self, phrases: Collection[str]) -> str | None:
        found = self.phrase_at(self.at, phrases)
        return self.take(phrases) if found and not self.ends_a_noun(found[1]) else None

    def noun(self) -> Noun:
        start = self.at
        if self.next in (*STOPS, "on", "and", "or"):
            raise MisreadingError(
                f"{self.next.strip(',;') or self[start - 1]!r} needs a name on each side", start
            )
        if self.next not in self.lexicon.kinds:
            if self.take(_PRONOUNS):
                return Noun(None, start)
            if word := self.take(("nothing", "everything", "anything", "something")):
                quantifier = Quantifier.ALL if word == "everything" else Quantifier.ANY
                return Noun(
                    self._excepting(Term(ANYTHING, quantifier)), start, is_denied=word == "nothing"
                )
        is_denied = bool(self.take_before_a_noun(("no", "none of")))
        quantifier_said = Quantifier.ANY if is_denied else self._quantifier()
        self.at += self.next == "the" and not self.ends_a_noun(self.at + 1)
        end = self.at + 1
        while end < self.at + 4 and not self.ends_a_noun(end):
            end += 1
        for length in range(end - self.at, 0, -1):
            phrase = self.all[self.at : self.at + length]
            has_state = length > 1 and self.lexicon.is_a_state(phrase[0]) and not self._name(phrase)
            if name := self._name(phrase[has_state:]):
                break
        self.at += length
        if quantifier_said and (
            name not in self.lexicon.kinds
            or self.is_a_type(name)
            or quantifier_said == Quantifier.ALL
        ):
            if has_state:
                raise MisreadingError(
                    f"objects cannot be picked by being {phrase[0]}; name each", start
                )
            return Noun(
                self._excepting(Term(name or "", quantifier_said)), start, is_denied=is_denied
            )
        return Noun(
            Term(self._checked(name or "", start)),
            start,
            phrase[0] if has_state else None,
            is_denied,
        )

    def is_a_type(self, word: str | None) -> bool:
        return bool(word) and not singulars(word or "").isdisjoint(self.lexicon.types)

    def _quantifier(self) -> Quantifier | None:
        """Read a quantifier. "A red block" and "both a and b" name objects, and so have none."""
        found = self.phrase_at(self.at, [*words.EVERY, *words.SOME])
        if found is None or self.ends_a_noun(found[1]):
            return None
        following = self[found[1] + (self[found[1]] == "the")]
        if found[0] in words.EVERY:
            self.at = found[1]
            is_listing = found[0] == "both" and self[found[1] + (self[found[1]] == "the") + 1] in (
                "and",
                *words.NOUNS,
            )
            return None if is_listing else Quantifier.ALL
        if (
            found[0] in self.lexicon.kinds
            and following in words.NOUNS
            and self[self.at - 1] == "the"
        ):
            return None
        if self.lexicon.is_a_state(following) and self.ends_a_noun(found[1] + 1):
            return None  # As in "a clear", which is about an object called a.
        self.at = found[1]
        return Quantifier.ANY if self.is_a_type(following) else None

    def _excepting(self, term: Term) -> Term:
        if not self.take(("except", "except for", "but", "other than", "apart from")):
            return term
        excepted = [self.noun()]
        while self.take(("and",)):
            excepted.append(self.noun())
        return replace(term, excepted=tuple(noun.term.word for noun in excepted if noun.term))

    def _name(self, phrase: list[str]) -> str | None:
        joined = (joint.join(phrase) for joint in ("-", "", "_"))
        if known := next((name for name in joined if name in self.lexicon.kinds), None):
            return known
        if len(phrase) == 1:
            return phrase[0]
        if phrase[-1] in words.NOUNS or (
            self.is_a_type(phrase[-1]) and self._name(phrase[:-1]) in self.lexicon.kinds
        ):
            return self._name(phrase[:-1])
        is_numbered = len(phrase) == 2 and phrase[1].isdigit()
        is_titled = phrase[0] in words.NOUNS and phrase[0] not in self.lexicon.kinds
        return "".join(phrase) if is_numbered else self._name(phrase[1:]) if is_titled else None

    def _checked(self, name: str, index: int) -> str:
        try:
            return name if name == TABLE else object_name(name)
        except InputError as error:
            raise MisreadingError(str(error), index) from error

    def text(self, start: int = 0, end: int | None = None) -> str:
        return " ".join(self.all[start:end]).replace(" ,", ",").replace(" ;", ".").strip(" .")


def singulars(word: str) -> set[str]:
    return {word, word.removesuffix("s"), word.removesuffix("es"), re.sub("ies$", "y", word)}
