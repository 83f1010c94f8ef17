"""What a clause says of its subjects, by recursive descent.

predicates = predicate { ( "and" | "or" | "but" ) predicate }
predicate  = { link } [ "not" ] ( state | preposition objects [ predicate ] )
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

from planner.goals.claims import Claim, Compound, Formula, Term, joined, tower
from planner.goals.discourse import Discourse
from planner.goals.lookahead import BEARING, IN_A_LIST, Lookahead
from planner.goals.words import STOPS, MisreadingError, Noun
from world_model import lexicon as words
from world_model.lexicon import IN, ON, ON_OR_IN, PREPOSITIONS, Preposition
from world_model.ontology import TABLE, Kind
from world_model.predicates.vocabulary import POSITIONS

_BETWEEN_PREDICATES = ("and", "or", "nor", "but", ",", ", and", ", but", "and then")


class PredicateParser:
    def __init__(self, text: Lookahead, discourse: Discourse) -> None:
        self._text, self._lexicon, self._discourse = text, text.lexicon, discourse
        self.levels: dict[int, Term] = {}
        """The objects that are said to be on top, in the middle and at the bottom."""
        self._link: list[Term] = []
        """The object of which the next predicate is said."""

    def read(self, subjects: Sequence[Term], is_choice: bool) -> Formula:
        text, parts, joints = self._text, [self._predicate(subjects, is_choice)], set[str]()
        while True:
            while link := self._link:
                self._link = []
                self._discourse.extra.append(self._predicate(link, False))
            joint, after = text.phrase_at(text.at, _BETWEEN_PREDICATES) or ("", text.at)
            is_state = joint and text.is_another_state(after, parts[-1])
            is_next = text.starts_a_predicate(after) and not text.starts_a_clause(after)
            is_next |= not joint and text.next == "with" and text.bears_at(after + 1)
            is_own = joint != "," or text.phrase_at(after, ("not",))
            if not (is_state or (is_next and is_own and text[after] not in self._lexicon.kinds)):
                break
            text.at = after
            joints.add(joint.replace("nor", "or"))
            parts.append(self._predicate(subjects, is_choice, is_linked=bool(is_state)))
        if "or" in joints and len(joints) > 1:
            raise text.unclear("'and' and 'or' are mixed", text.at - 1)
        # "Not a or b" denies both.
        is_denial = all(not claim.positive for claim in parts[0].claims())
        if "or" in joints and is_denial and all(c.positive for p in parts[1:] for c in p.claims()):
            return Compound((parts[0], *(part.negated() for part in parts[1:])))
        return joined(parts, "or" in joints)

    def _predicate(
        self, subjects: Sequence[Term], is_choice: bool, is_linked: bool = False
    ) -> Formula:
        text, positive = self._text, True
        while found := text.phrase_at(text.at, (*words.LINKS, *words.NEGATIONS)):
            if text[found[1]] in (*STOPS, "and") and is_linked:
                break  # It is the state word, as in "a is down".
            text.at, is_linked = found[1], True
            positive ^= found[0] in words.NEGATIONS

        def of_each(about: Callable[[Term], Formula]) -> Formula:
            return joined(
                [about(s) if positive else about(s.dual).negated() for s in subjects], is_choice
            )

        level, said = text.phrase_at(text.at, words.LEVELS), text.phrase_at(text.at, PREPOSITIONS)
        if text.take(words.TOGETHER):
            pairs = (
                joined([Claim(w, pair) for w in PREPOSITIONS["beside"].predicates], True)
                for pair in pairwise(subjects)
            )
            return Compound(tuple(pair if positive else pair.negated() for pair in pairs))
        if direction := text.take(words.DIRECTIONS):
            return tower(subjects, direction)
        if text.take(BEARING):
            return self._load(subjects)
        if level and text[level[1]] != "of" and text.ends_a_noun(level[1]):
            text.at = level[1]
            if (
                "bottom" in text.all
                and self.levels.setdefault(words.LEVELS[level[0]], subjects[0]) == subjects[0]
            ):
                return Compound(())
            (below,) = self._discourse.terms(Noun(None, text.at - 1), subjects, ON)
            return of_each(lambda subject: Claim(ON, (subject, below)))
        short = text.phrase_at(text.at, words.ELLIPSES)
        if (
            short
            and text[short[1]] in (*STOPS, "and")
            and self._discourse.earlier
            and text[short[1] - 1] not in self._lexicon.kinds
        ):
            text.at, word = short[1], words.ELLIPSES[short[0]]
            (other,) = self._discourse.terms(Noun(None, text.at), subjects, word)
            return of_each(lambda subject: Claim(word, (subject, other)))
        is_shown = self._lexicon.state(text.next)[0] in (self._lexicon.states or ())
        may_be_a_state = is_shown or (is_linked and self._lexicon.is_a_state(text.next))
        if said and not (may_be_a_state and text[said[1]] in (*STOPS, "and", "or")):
            text.at = said[1]
            return of_each(self._objects(PREPOSITIONS[said[0]], subjects))
        if text.next in STOPS or not (is_linked or self._lexicon.is_a_state(text.next)):
            raise MisreadingError("expected a place, such as 'on tray', or a state word", text.at)
        text.at += 1
        if not text.ends_a_noun(text.at):
            raise MisreadingError("expected one state word, or 'not' and one", text.at - 1)
        return of_each(partial(self._discourse.state, word=text[text.at - 1]))

    def _objects(
        self, preposition: Preposition, subjects: Sequence[Term]
    ) -> Callable[[Term], Formula]:
        text, role = self._text, preposition.predicates[0]
        is_neither = text.take_before_a_noun(("either", "neither", "both")) == "neither"
        nouns, joints = [text.noun()], set[str]()
        while found := text.phrase_at(text.at, IN_A_LIST):
            if not text.is_another_object(found, nouns, preposition, self._discourse.is_goal):
                break
            text.at = found[1]
            joints.add(found[0].split()[-1].replace("nor", "or"))
            nouns.append(text.noun())
        objects = [term for noun in nouns for term in self._discourse.terms(noun, subjects, role)]
        if {"and", "or"} <= joints:
            raise text.unclear("'and' and 'or' are mixed", nouns[1].index - 1)
        is_whole = (
            "and" in joints and not preposition.is_reversed and len(preposition.predicates) == 1
        )
        if len(objects) < preposition.objects or (is_whole and len(objects) > 2):
            raise MisreadingError("expected two names, joined by 'and'", nouns[0].index)
        if not preposition.positive and role == ON_OR_IN and text.starts_a_predicate(text.at):
            return lambda _: Compound(())  # As in "from a to b", where only the end counts.
        self._link = objects if self._goes_on(objects, len(objects) > 1) else []

        is_denied = is_neither or any(noun.is_denied for noun in nouns)
        groups = [tuple(objects)] if is_whole else [(term,) for term in objects]

        def about(subject: Term) -> Formula:
            subject = subject if preposition.positive != is_denied else subject.dual
            parts = [
                joined(
                    [self._discourse.claim(word, terms) for word in preposition.predicates], True
                )
                for group in groups
                for terms in [(*group, subject) if preposition.is_reversed else (subject, *group)]
            ]
            found = joined(parts, "or" in joints)
            found = replace(found, subject=subject) if isinstance(found, Compound) else found
            return found if preposition.positive != is_denied else found.negated()

        return about

    def _goes_on(self, objects: Sequence[Term], is_several: bool) -> bool:
        """Whether what follows is said of the object, as in "a on b on c"."""
        text = self._text
        if text.next in ("is", "are"):
            raise MisreadingError(
                f"it is unclear what {text.next!r} is said of; begin a new clause", text.at
            )
        if text.take((", which", "which", "that")):
            return True
        if (said := text.phrase_at(text.at, PREPOSITIONS)) is None:
            return False
        is_fixed = (
            objects[0].word == TABLE or self._lexicon.kinds.get(objects[0].word) == Kind.SURFACE
        )
        if is_fixed and PREPOSITIONS[said[0]].predicates[0] in POSITIONS:
            return False  # It is said of the subject, as in "fork on mat left of plate".
        if is_several:
            raise text.unclear("it is unclear which of them is meant", text.at)
        return True

    def _load(self, subjects: Sequence[Term]) -> Formula:
        """As in "with nothing on it"."""
        text, nouns = self._text, [self._text.noun()]
        while text.take((",", "and", ", and")):
            nouns.append(text.noun())
        said = PREPOSITIONS.get(text.take(PREPOSITIONS) or "")
        if said is None or said.predicates not in ((ON,), (IN,)) or not text.take(("it", "top")):
            raise MisreadingError("expected 'on it' or 'in it'", text.at)
        loads = [term for noun in nouns for term in self._discourse.terms(noun, subjects, None)]
        found = Compound(
            tuple(Claim(said.predicates[0], (load, s)) for load in loads for s in subjects)
        )
        return found.negated() if nouns[0].is_denied else found
