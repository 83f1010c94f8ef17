"""Tests of the words ahead, by which the grammar chooses a rule. None consumes a word."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from planner.goals.claims import Formula, Term
from planner.goals.words import STOPS, MisreadingError, Noun, Words
from world_model import lexicon as words
from world_model.lexicon import ON, PREPOSITIONS, Preposition
from world_model.ontology import TABLE, Kind

_STARTS = (
    *PREPOSITIONS,
    *words.LINKS,
    *words.NEGATIONS,
    *words.TOGETHER,
    *words.LEVELS,
    *words.DIRECTIONS,
    "has",
    "have",
)
BEARING = ("with", "has", "have")
TURNING = ("turn on", "turn off", "switch on", "switch off")
IN_A_LIST = (",", "and", "or", "nor", ", and", ", or")
_LONGEST_LOOK_AHEAD = 20


class Lookahead(Words):
    clause_at = 0
    """The index at which the present clause begins."""

    @contextmanager
    def rewinding(self) -> Iterator[None]:
        at = self.at
        try:
            yield
        finally:
            self.at = at

    def starts_a_predicate(self, index: int) -> bool:
        is_a_state = self.lexicon.is_a_state(self[index]) and self.ends_a_noun(index + 1)
        return is_a_state or bool(self[index] != "the" and self.phrase_at(index, _STARTS))

    def starts_a_clause(self, index: int) -> bool:
        """Whether a clause begins there, as in "and put b on c", where "put" could be a link."""
        found = self.phrase_at(
            index, (*words.OPENERS, *words.EVERY, *words.CLOSERS, "either", "neither", "do not")
        )
        return bool(found) and not self.starts_a_predicate(found[1] if found else index)

    def bears_at(self, index: int) -> bool:
        """Whether the words there are like "nothing on it"."""
        with self.rewinding():
            self.at = index
            self.noun()
            return bool(self.take(PREPOSITIONS) and self.next in ("it", "top"))

    def is_another_state(self, index: int, before: Formula) -> bool:
        """Whether a second state word follows, as in "is wet and cold". It may be any word."""
        index += self[index] == "not"
        is_lone = self[index] not in (*STOPS, *self.lexicon.kinds) and self[index + 1] in (
            *STOPS,
            "and",
        )
        return (
            is_lone
            and self[self.at] != ","
            and all(len(claim.terms) == 1 for claim in before.claims())
        )

    def is_another_object(
        self, joint: tuple[str, int], nouns: Sequence[Noun], preposition: Preposition, is_goal: bool
    ) -> bool:
        """Whether the joint leads to another object of the preposition, and not to a new clause."""
        word, after = joint
        if not self.is_listed(after):
            return False
        with self.rewinding():
            self.at = after
            last = self.noun()
            following, end = self.next, self.at
            is_subject = self.starts_a_predicate(end) and not self.phrase_at(end, BEARING)
            is_in_a_list = (
                following in ("and", ",")
                and self.is_listed(end + 1)
                and self.has_a_predicate(end + 1)
            )
        if preposition.objects > len(nouns) and word == "and":
            return True
        if word == ",":
            return is_goal and not is_subject and self[end + (following == ",")] == "or"
        if is_subject or preposition.is_reversed or word.endswith("or"):
            return not is_subject
        kinds = {
            self.lexicon.kinds.get(n.term.word, Kind.BLOCK) for n in (nouns[0], last) if n.term
        }
        if len(preposition.predicates) > 1 and not is_in_a_list:
            return True  # As in "beside a and b".
        could_bridge = (
            preposition.predicates == (ON,) and word == "and" and nouns[0].term != Term(TABLE)
        )
        if could_bridge and is_in_a_list and kinds == {Kind.BLOCK} and following == "and":
            so_far, rest = self.text(self.clause_at, after - 1), self.text(end + 1)
            name = self.text(after, end)
            raise MisreadingError(
                "'and' may join a bridge's supports",
                end,
                f"{so_far} and {name}, {rest}",
                f"{so_far}, {name} and {rest}",
            )
        return could_bridge and not (is_in_a_list and kinds != {Kind.BLOCK})

    def is_listed(self, index: int) -> bool:
        """Whether a noun begins there, and no verb."""
        if self[index] in STOPS or self[index] in self.lexicon.kinds:
            return self[index] not in STOPS
        verbs = (
            *words.OPENERS,
            *words.TAKING,
            *words.CLOSERS,
            *words.STATE_VERBS,
            *_STARTS,
            *TURNING,
            "which",
        )
        is_verb = self[index] != "the" and (
            self.phrase_at(index, verbs) or self.lexicon.is_a_state(self[index])
        )
        return not is_verb or (
            self[index + 1] in STOPS and not self.phrase_at(index, words.CLOSERS)
        )

    def has_a_predicate(self, index: int) -> bool:
        """Whether the nouns that begin there are the subjects of a clause."""
        with self.rewinding():
            self.at = index
            for _ in range(_LONGEST_LOOK_AHEAD):
                self.noun()
                if self.starts_a_predicate(self.at) or not self.take(IN_A_LIST):
                    return self.starts_a_predicate(self.at)
        return False

    def unclear(self, cause: str, index: int) -> MisreadingError:
        """An error that offers two readings, with brackets around either side of the word."""
        end = next((n for n in range(index + 1, len(self.all)) if self[n] in STOPS), len(self.all))
        before, word, after = self.text(0, index), self[index], self.text(index + 1, end)
        head, last = before.rpartition(" ")[::2]
        readings = f"({before}) {word} {after}", f"{head} ({last} {word} {after})".strip()
        return MisreadingError(f"{cause}; say each part as a clause of its own", index, *readings)
