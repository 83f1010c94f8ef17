"""Turn nouns into terms and state words into claims, given what the text has said so far."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from planner.goals.claims import ANYTHING, Claim, Compound, Formula, Quantifier, Term
from planner.goals.words import MisreadingError, Noun, Words
from world_model import lexicon as words
from world_model.errors import InputError
from world_model.lexicon import IN, ON, ON_OR_IN
from world_model.names import state_name
from world_model.ontology import TABLE, Kind
from world_model.predicates.vocabulary import POSITIONS


class Discourse:
    def __init__(self, text: Words, *, is_goal: bool) -> None:
        self._text, self._lexicon, self.is_goal = text, text.lexicon, is_goal
        self.names: dict[str, None] = {}
        self.extra: list[Formula] = []
        """What adjectives and chains add to the clause that is being read."""
        self.earlier: list[Claim] = []
        """The claims of the last clause that made any."""
        self.taken: list[Term] = []
        """The objects that were picked up, as in "take a", and have no place yet."""

    @contextmanager
    def forgetting(self) -> Iterator[None]:
        """Names and adjectives that are read meanwhile leave no trace."""
        names, extra = dict(self.names), list(self.extra)
        try:
            yield
        finally:
            self.names, self.extra[:] = names, extra

    def terms(self, noun: Noun, others: Sequence[Term], role: str | None) -> list[Term]:
        """A pronoun stands for the one thing just spoken of that can play its `role`."""
        if noun.term:
            self.names |= (
                {} if noun.term.quantifier or noun.term.word == TABLE else {noun.term.word: None}
            )
            self.extra += [self.state(noun.term, noun.state)] if noun.state else []
            return [noun.term]
        earlier = self.earlier
        named = [
            term for claim in earlier for term in claim.terms if term.word not in (TABLE, ANYTHING)
        ]
        if role is None:
            named = self.taken or [claim.terms[0] for claim in earlier]
        elif role == IN:
            named = [
                t
                for t in named
                if self._lexicon.kinds.get(t.word, Kind.CONTAINER) == Kind.CONTAINER
            ]
            named = [claim.terms[1] for claim in earlier if claim.predicate == IN] or named
        elif role in POSITIONS:
            named = [claim.terms[1] for claim in earlier if claim.predicate in POSITIONS] or named
        fitting = [term for term in dict.fromkeys(named) if term not in others]
        if len(fitting) == 1 or (fitting and self._text[noun.index] == "them"):
            return fitting
        before, after = self._text.text(0, noun.index), self._text.text(noun.index + 1)
        readings = (f"{before} {term.word} {after}".strip() for term in fitting[:3])
        raise MisreadingError("it is unclear what is meant", noun.index, *readings)

    def state(self, subject: Term, word: str) -> Formula:
        kind = self._lexicon.kinds.get(subject.word)
        is_own = self._lexicon.states is None or word in self._lexicon.states
        bare = Claim(
            IN if kind == Kind.CONTAINER and word == words.EMPTY else ON,
            (Term(ANYTHING, Quantifier.ALL), subject),
            False,
        )
        if word == words.CLEAR and self.is_goal:
            return bare
        name, value = self._lexicon.state(word)
        try:
            claim = Claim(state_name(name), (subject,), value)
        except InputError as error:
            raise MisreadingError(str(error), self._text.at - 1) from error
        if (
            word == words.EMPTY
            and self.is_goal
            and not is_own
            and kind in (Kind.CONTAINER, Kind.SURFACE)
        ):
            return bare if name == word else Compound((bare, claim))
        return claim

    def commanded(self, subject: Term, word: str) -> Formula:
        is_emptied = word == words.CLEAR and self._lexicon.kinds.get(subject.word) == Kind.CONTAINER
        found = self.state(subject, words.EMPTY if is_emptied else word)
        return replace(found, is_commanded=True) if isinstance(found, Claim) else found

    def claim(self, predicate: str, terms: tuple[Term, ...]) -> Claim:
        is_hollow = self._lexicon.kinds.get(terms[1].word) == Kind.CONTAINER
        return Claim((IN if is_hollow else ON) if predicate == ON_OR_IN else predicate, terms)
