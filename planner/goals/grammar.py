"""The grammar of goals and scenes, by recursive descent. `predicates.py` has the rest of it.

    text   = clause { joint clause }
    clause = { opener } ( subjects predicates | state-verb subjects )

If two readings are both likely, the error gives both.
"""

from itertools import pairwise

from planner.goals.claims import Claim, Compound, Formula, Term, joined, tower
from planner.goals.discourse import Discourse
from planner.goals.lookahead import IN_A_LIST, TURNING, Lookahead
from planner.goals.predicates import PredicateParser
from planner.goals.words import STOPS, MisreadingError
from world_model import lexicon as words
from world_model.lexicon import IN, ON
from world_model.predicates.states import OPEN


class Parser:
    def __init__(self, text: Lookahead, *, is_goal: bool) -> None:
        self._text, self._lexicon, self._is_goal = text, text.lexicon, is_goal
        self._discourse = Discourse(text, is_goal=is_goal)
        self._predicates = PredicateParser(text, self._discourse)
        self._is_denied = False

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self._discourse.names)

    def formula(self) -> Compound:
        text, parts = self._text, list[Formula]()
        while text.next:
            if not text.take(STOPS) and not self._takes_a_closer():
                parts.append(self._sentence())
        taken, levels = self._discourse.taken, self._predicates.levels
        if taken or (levels and not {0, 2} <= levels.keys()):
            lone = [*taken, *levels.values()][0].word
            raise MisreadingError(
                f"it does not say where {lone} is to be", [*text.all, lone].index(lone)
            )
        pairs = pairwise(term for _, term in sorted(levels.items()))
        return Compound((*parts, *(Claim(ON, pair) for pair in pairs)))

    def _sentence(self) -> Formula:
        """Clauses up to a comma or a stop."""
        text, start = self._text, self._text.at
        while text.take_before_a_noun(("and", "but", "either")):
            pass
        clauses, joints = [self._clause()], list[tuple[str, int]]()
        while text.next not in STOPS:
            joints.append((text.take((*words.JOINTS, "or")) or "", text.at))
            if not joints[-1][0]:
                raise MisreadingError("expected 'on', 'in', 'is', 'and' or a comma", text.at)
            clauses.append(self._clause())
        said = {joint == "or" for joint, _ in joints}
        if len(said) > 1 or (joints and text.phrase_at(start, ("not",))):
            raise text.unclear("'or' or 'not' may reach over 'and'", joints[0][1] - 1)
        return Compound(tuple(clauses), is_choice=said == {True})

    def _clause(self) -> Formula:
        text, is_denied = self._text, False
        while True:
            if text.take(("do not",)) or text.take_before_a_noun(("not", "never")):
                is_denied = True
            elif not self._takes_an_opener():
                break
        self._discourse.extra, text.clause_at = [], text.at
        if direction := text.take(words.DIRECTIONS):
            text.take((",",))
            found = tower(self._subjects(None)[0], direction)
        elif (state := self._state_verb()) is not None:
            subjects, is_choice = self._subjects(state)
            found = joined([self._discourse.commanded(term, state) for term in subjects], is_choice)
        else:
            is_taking = text.next not in self._lexicon.kinds and text.take_before_a_noun(
                words.TAKING
            )
            subjects, is_choice = self._subjects(None)
            self._discourse.taken = subjects if is_taking else self._discourse.taken
            if text.starts_a_predicate(text.at) or (
                text.next == "with" and text.bears_at(text.at + 1)
            ):
                self._discourse.taken = [
                    term for term in self._discourse.taken if term not in subjects
                ]
                found = self._predicates.read(subjects, is_choice)
            elif (is_taking or not self._is_goal) and text.next in (*STOPS, "and"):
                found = Compound(())
            elif text.next in STOPS:
                raise MisreadingError(
                    f"it asks nothing of {text.text(text.clause_at, text.at)}", text.at - 1
                )
            else:
                raise MisreadingError("expected 'on', 'in', 'is' or a comma", text.at)
        while self._takes_a_closer():
            pass
        found = Compound(
            (found.negated() if is_denied != self._is_denied else found, *self._discourse.extra)
        )
        self._discourse.earlier = list(found.claims()) or self._discourse.earlier
        return found

    def _takes_an_opener(self) -> bool:
        text = self._text
        found = text.phrase_at(text.at, words.OPENERS)
        if found is None or (text.next in self._lexicon.kinds and found[1] == text.at + 1):
            return False
        is_aside = text[found[1]] == "," and self._is_goal and text[found[1] + 1]
        if (
            is_aside
            or text.phrase_at(found[1], (*words.OPENERS, *words.DIRECTIONS))
            or not text.ends_a_noun(found[1])
        ):
            text.at = found[1] + bool(is_aside)
        return text.at >= found[1]

    def _takes_a_closer(self) -> bool:
        text = self._text
        found = text.phrase_at(text.at, words.CLOSERS)
        is_last = (
            found and (text[found[1]] in (*STOPS, "and")) and text.next not in self._lexicon.kinds
        )
        return bool(is_last and text.at and text.take(words.CLOSERS))

    def _state_verb(self) -> str | None:
        """The state that a command asks for, as in "close the drawer" and "turn on the lamp"."""
        text, word = self._text, self._text.next
        if turning := text.take_before_a_noun(TURNING):
            return turning.split()[1]
        if word in self._lexicon.kinds or text.ends_a_noun(text.at + 1):
            return None
        if word not in words.STATE_VERBS and not self._lexicon.is_a_state(word):
            return None
        with text.rewinding(), self._discourse.forgetting():
            text.at += 1
            self._subjects(word)
            if text.starts_a_predicate(text.at):
                return None  # It is an adjective, as in "full cup on mat".
        text.at += 1
        return words.STATE_VERBS.get(word, word)

    def _subjects(self, state: str | None) -> tuple[list[Term], bool]:
        """Returns the subjects, and whether they are alternatives."""
        text = self._text
        is_neither = bool(text.take_before_a_noun(("neither",)))
        text.take_before_a_noun(("either",))
        nouns, joints = [text.noun()], set[str]()
        while found := text.phrase_at(text.at, IN_A_LIST if self._is_goal else ("and",)):
            if not text.is_listed(found[1]) or (state and text.has_a_predicate(found[1])):
                break
            text.at = found[1]
            joints.add(found[0].split()[-1])
            nouns.append(text.noun())
        if {"and", "or"} <= joints:
            raise text.unclear("'and' and 'or' are mixed", nouns[1].index - 1)
        self._is_denied = is_neither or any(noun.is_denied for noun in nouns)
        is_opening = (
            state is not None
            and self._lexicon.state(words.STATE_VERBS.get(state, state))[0] == OPEN
        )
        terms = [
            term
            for noun in nouns
            for term in self._discourse.terms(noun, (), IN if is_opening else state)
        ]
        return terms, is_neither or "or" in joints
