"""The one grammar of goals and scenes, by recursive descent.

    text       = clause { joint clause }
    clause     = { opener } ( subjects predicates | state-verb subjects )
    predicates = predicate { ( "and" | "or" | "but" ) predicate }
    predicate  = { link } [ "not" ] ( state | preposition objects [ predicate ] )

Where two readings are both likely, it raises with both.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import pairwise

from planner.goals.claims import ANYTHING, Claim, Compound, Formula, Quantifier, Term
from planner.goals.words import STOPS, MisreadingError, Noun, Words
from world_model import lexicon as words
from world_model.errors import InputError
from world_model.lexicon import IN, ON, ON_OR_IN, PREPOSITIONS, Preposition
from world_model.names import state_name
from world_model.ontology import TABLE, Kind
from world_model.predicates.states import OPEN
from world_model.predicates.vocabulary import POSITIONS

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
_BEARING = ("with", "has", "have")
_TURNING = ("turn on", "turn off", "switch on", "switch off")
_IN_A_LIST = (",", "and", "or", "nor", ", and", ", or")
_BETWEEN_PREDICATES = ("and", "or", "nor", "but", ",", ", and", ", but", "and then")
_LONGEST_LOOK_AHEAD = 20


class Parser:
    def __init__(self, text: Words, *, is_goal: bool) -> None:
        self._text, self._lexicon, self._is_goal = text, text.lexicon, is_goal
        self.names: dict[str, None] = {}
        self._extra: list[Formula] = []
        """What adjectives and chains add to the clause that is being read."""
        self._earlier: list[Claim] = []
        self._taken: list[Term] = []
        self._levels: dict[int, Term] = {}
        self._link: list[Term] = []
        """The object of which the next predicate is said."""
        self._clause_at, self._is_denied = 0, False

    def formula(self) -> Compound:
        text, parts = self._text, list[Formula]()
        while text.next:
            if not text.take(STOPS) and not self._takes_a_closer():
                parts.append(self._sentence())
        if self._taken or (self._levels and not {0, 2} <= self._levels.keys()):
            lone = [*self._taken, *self._levels.values()][0].word
            raise MisreadingError(
                f"it does not say where {lone} is to be", [*text.all, lone].index(lone)
            )
        tower = pairwise(term for _, term in sorted(self._levels.items()))
        return Compound((*parts, *(Claim(ON, pair) for pair in tower)))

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
            raise self._unclear("'or' or 'not' may reach over 'and'", joints[0][1] - 1)
        return Compound(tuple(clauses), is_choice=said == {True})

    def _clause(self) -> Formula:
        text, is_denied = self._text, False
        while True:
            if text.take(("do not",)) or text.take_before_a_noun(("not", "never")):
                is_denied = True
            elif not self._takes_an_opener():
                break
        self._extra, self._clause_at = [], text.at
        if direction := text.take(words.DIRECTIONS):
            text.take((",",))
            found = _tower(self._subjects(None)[0], direction)
        elif (state := self._state_verb()) is not None:
            subjects, is_choice = self._subjects(state)
            found = _joined([self._commanded(term, state) for term in subjects], is_choice)
        else:
            is_taking = text.next not in self._lexicon.kinds and text.take_before_a_noun(
                words.TAKING
            )
            subjects, is_choice = self._subjects(None)
            self._taken = subjects if is_taking else self._taken
            if self._starts_a_predicate(text.at) or (
                text.next == "with" and self._bears_at(text.at + 1)
            ):
                self._taken = [term for term in self._taken if term not in subjects]
                found = self._predicates(subjects, is_choice)
            elif (is_taking or not self._is_goal) and text.next in (*STOPS, "and"):
                found = Compound(())
            elif text.next in STOPS:
                raise MisreadingError(
                    f"it asks nothing of {text.text(self._clause_at, text.at)}", text.at - 1
                )
            else:
                raise MisreadingError("expected 'on', 'in', 'is' or a comma", text.at)
        while self._takes_a_closer():
            pass
        found = Compound((found.negated() if is_denied != self._is_denied else found, *self._extra))
        self._earlier = list(found.claims()) or self._earlier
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
        """As in "close the drawer" and "turn on the lamp"."""
        text, word = self._text, self._text.next
        if turning := text.take_before_a_noun(_TURNING):
            return turning.split()[1]
        if word in self._lexicon.kinds or text.ends_a_noun(text.at + 1):
            return None
        if word not in words.STATE_VERBS and not self._lexicon.is_a_state(word):
            return None
        with self._trying():
            text.at += 1
            self._subjects(word)
            if self._starts_a_predicate(text.at):
                return None  # It is an adjective, as in "full cup on mat".
        text.at += 1
        return words.STATE_VERBS.get(word, word)

    def _subjects(self, state: str | None) -> tuple[list[Term], bool]:
        """With whether one of them is enough."""
        text = self._text
        is_neither = bool(text.take_before_a_noun(("neither",)))
        text.take_before_a_noun(("either",))
        nouns, joints = [text.noun()], set[str]()
        while found := text.phrase_at(text.at, _IN_A_LIST if self._is_goal else ("and",)):
            if not self._is_listed(found[1]) or (state and self._has_a_predicate(found[1])):
                break
            text.at = found[1]
            joints.add(found[0].split()[-1])
            nouns.append(text.noun())
        if {"and", "or"} <= joints:
            raise self._unclear("'and' and 'or' are mixed", nouns[1].index - 1)
        self._is_denied = is_neither or any(noun.is_denied for noun in nouns)
        is_opening = (
            state is not None
            and self._lexicon.state(words.STATE_VERBS.get(state, state))[0] == OPEN
        )
        terms = [
            term for noun in nouns for term in self._terms(noun, (), IN if is_opening else state)
        ]
        return terms, is_neither or "or" in joints

    def _predicates(self, subjects: Sequence[Term], is_choice: bool) -> Formula:
        text, parts, joints = self._text, [self._predicate(subjects, is_choice)], set[str]()
        while True:
            while link := self._link:
                self._link = []
                self._extra.append(self._predicate(link, False))
            joint, after = text.phrase_at(text.at, _BETWEEN_PREDICATES) or ("", text.at)
            is_state = joint and self._is_another_state(after, parts[-1])
            is_next = self._starts_a_predicate(after) and not self._starts_a_clause(after)
            is_next |= not joint and text.next == "with" and self._bears_at(after + 1)
            is_own = joint != "," or text.phrase_at(after, ("not",))
            if not (is_state or (is_next and is_own and text[after] not in self._lexicon.kinds)):
                break
            text.at = after
            joints.add(joint.replace("nor", "or"))
            parts.append(self._predicate(subjects, is_choice, is_linked=bool(is_state)))
        if "or" in joints and len(joints) > 1:
            raise self._unclear("'and' and 'or' are mixed", text.at - 1)
        # "Not a or b" denies both.
        is_denial = all(not claim.positive for claim in parts[0].claims())
        if "or" in joints and is_denial and all(c.positive for p in parts[1:] for c in p.claims()):
            return Compound((parts[0], *(part.negated() for part in parts[1:])))
        return _joined(parts, "or" in joints)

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
            return _joined(
                [about(s) if positive else about(s.dual).negated() for s in subjects], is_choice
            )

        level, said = text.phrase_at(text.at, words.LEVELS), text.phrase_at(text.at, PREPOSITIONS)
        if text.take(words.TOGETHER):
            pairs = (
                _joined([Claim(w, pair) for w in PREPOSITIONS["beside"].predicates], True)
                for pair in pairwise(subjects)
            )
            return Compound(tuple(pair if positive else pair.negated() for pair in pairs))
        if direction := text.take(words.DIRECTIONS):
            return _tower(subjects, direction)
        if text.take(_BEARING):
            return self._load(subjects)
        if level and text[level[1]] != "of" and text.ends_a_noun(level[1]):
            text.at = level[1]
            if (
                "bottom" in text.all
                and self._levels.setdefault(words.LEVELS[level[0]], subjects[0]) == subjects[0]
            ):
                return Compound(())
            (below,) = self._terms(Noun(None, text.at - 1), subjects, ON)
            return of_each(lambda subject: Claim(ON, (subject, below)))
        short = text.phrase_at(text.at, words.ELLIPSES)
        if (
            short
            and text[short[1]] in (*STOPS, "and")
            and self._earlier
            and text[short[1] - 1] not in self._lexicon.kinds
        ):
            text.at, word = short[1], words.ELLIPSES[short[0]]
            (other,) = self._terms(Noun(None, text.at), subjects, word)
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
        return of_each(partial(self._state, word=text[text.at - 1]))

    def _objects(
        self, preposition: Preposition, subjects: Sequence[Term]
    ) -> Callable[[Term], Formula]:
        text, role = self._text, preposition.predicates[0]
        is_neither = text.take_before_a_noun(("either", "neither", "both")) == "neither"
        nouns, joints = [text.noun()], set[str]()
        while found := text.phrase_at(text.at, _IN_A_LIST):
            if not self._is_another_object(found, nouns, preposition):
                break
            text.at = found[1]
            joints.add(found[0].split()[-1].replace("nor", "or"))
            nouns.append(text.noun())
        objects = [term for noun in nouns for term in self._terms(noun, subjects, role)]
        if {"and", "or"} <= joints:
            raise self._unclear("'and' and 'or' are mixed", nouns[1].index - 1)
        is_whole = (
            "and" in joints and not preposition.is_reversed and len(preposition.predicates) == 1
        )
        if len(objects) < preposition.objects or (is_whole and len(objects) > 2):
            raise MisreadingError("expected two names, joined by 'and'", nouns[0].index)
        if not preposition.positive and role == ON_OR_IN and self._starts_a_predicate(text.at):
            return lambda _: Compound(())  # As in "from a to b", where only the end counts.
        self._link = objects if self._goes_on(objects, len(objects) > 1) else []

        is_denied = is_neither or any(noun.is_denied for noun in nouns)
        groups = [tuple(objects)] if is_whole else [(term,) for term in objects]

        def about(subject: Term) -> Formula:
            subject = subject if preposition.positive != is_denied else subject.dual
            parts = [
                _joined([self._claim(word, terms) for word in preposition.predicates], True)
                for group in groups
                for terms in [(*group, subject) if preposition.is_reversed else (subject, *group)]
            ]
            found = _joined(parts, "or" in joints)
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
            raise self._unclear("it is unclear which of them is meant", text.at)
        return True

    def _is_another_object(
        self, joint: tuple[str, int], nouns: Sequence[Noun], preposition: Preposition
    ) -> bool:
        """Or else the joint begins another clause."""
        text, (word, after) = self._text, joint
        if not self._is_listed(after):
            return False
        with self._trying():
            text.at = after
            last = text.noun()
            following, end = text.next, text.at
            is_subject = self._starts_a_predicate(end) and not text.phrase_at(end, _BEARING)
            is_in_a_list = (
                following in ("and", ",")
                and self._is_listed(end + 1)
                and self._has_a_predicate(end + 1)
            )
        if preposition.objects > len(nouns) and word == "and":
            return True
        if word == ",":
            return self._is_goal and not is_subject and text[end + (following == ",")] == "or"
        if is_subject or preposition.is_reversed or word.endswith("or"):
            return not is_subject
        kinds = {
            self._lexicon.kinds.get(n.term.word, Kind.BLOCK) for n in (nouns[0], last) if n.term
        }
        if len(preposition.predicates) > 1 and not is_in_a_list:
            return True  # As in "beside a and b".
        could_bridge = (
            preposition.predicates == (ON,) and word == "and" and nouns[0].term != Term(TABLE)
        )
        if could_bridge and is_in_a_list and kinds == {Kind.BLOCK} and following == "and":
            so_far, rest = text.text(self._clause_at, after - 1), text.text(end + 1)
            name = text.text(after, end)
            raise MisreadingError(
                "'and' may join a bridge's supports",
                end,
                f"{so_far} and {name}, {rest}",
                f"{so_far}, {name} and {rest}",
            )
        return could_bridge and not (is_in_a_list and kinds != {Kind.BLOCK})

    def _load(self, subjects: Sequence[Term]) -> Formula:
        """As in "with nothing on it"."""
        text, nouns = self._text, [self._text.noun()]
        while text.take((",", "and", ", and")):
            nouns.append(text.noun())
        said = PREPOSITIONS.get(text.take(PREPOSITIONS) or "")
        if said is None or said.predicates not in ((ON,), (IN,)) or not text.take(("it", "top")):
            raise MisreadingError("expected 'on it' or 'in it'", text.at)
        loads = [term for noun in nouns for term in self._terms(noun, subjects, None)]
        found = Compound(
            tuple(Claim(said.predicates[0], (load, s)) for load in loads for s in subjects)
        )
        return found.negated() if nouns[0].is_denied else found

    def _commanded(self, subject: Term, word: str) -> Formula:
        is_emptied = word == words.CLEAR and self._lexicon.kinds.get(subject.word) == Kind.CONTAINER
        found = self._state(subject, words.EMPTY if is_emptied else word)
        return replace(found, is_commanded=True) if isinstance(found, Claim) else found

    def _state(self, subject: Term, word: str) -> Formula:
        kind = self._lexicon.kinds.get(subject.word)
        is_own = self._lexicon.states is None or word in self._lexicon.states
        bare = Claim(
            IN if kind == Kind.CONTAINER and word == words.EMPTY else ON,
            (Term(ANYTHING, Quantifier.ALL), subject),
            False,
        )
        if word == words.CLEAR and self._is_goal:
            return bare
        name, value = self._lexicon.state(word)
        try:
            claim = Claim(state_name(name), (subject,), value)
        except InputError as error:
            raise MisreadingError(str(error), self._text.at - 1) from error
        if (
            word == words.EMPTY
            and self._is_goal
            and not is_own
            and kind in (Kind.CONTAINER, Kind.SURFACE)
        ):
            return bare if name == word else Compound((bare, claim))
        return claim

    def _claim(self, predicate: str, terms: tuple[Term, ...]) -> Claim:
        is_hollow = self._lexicon.kinds.get(terms[1].word) == Kind.CONTAINER
        return Claim((IN if is_hollow else ON) if predicate == ON_OR_IN else predicate, terms)

    def _terms(self, noun: Noun, others: Sequence[Term], role: str | None) -> list[Term]:
        """A pronoun stands for the one thing just spoken of that can play its `role`."""
        if noun.term:
            self.names |= (
                {} if noun.term.quantifier or noun.term.word == TABLE else {noun.term.word: None}
            )
            self._extra += [self._state(noun.term, noun.state)] if noun.state else []
            return [noun.term]
        earlier = self._earlier
        named = [
            term for claim in earlier for term in claim.terms if term.word not in (TABLE, ANYTHING)
        ]
        if role is None:
            named = self._taken or [claim.terms[0] for claim in earlier]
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

    def _starts_a_predicate(self, index: int) -> bool:
        text = self._text
        is_a_state = self._lexicon.is_a_state(text[index]) and text.ends_a_noun(index + 1)
        return is_a_state or bool(text[index] != "the" and text.phrase_at(index, _STARTS))

    def _starts_a_clause(self, index: int) -> bool:
        """Though its first word may also begin a predicate, as in "and put b on c"."""
        text = self._text
        found = text.phrase_at(
            index, (*words.OPENERS, *words.EVERY, *words.CLOSERS, "either", "neither", "do not")
        )
        return bool(found) and not self._starts_a_predicate(found[1] if found else index)

    def _bears_at(self, index: int) -> bool:
        """Whether the words there are like "nothing on it"."""
        text = self._text
        with self._trying():
            text.at = index
            text.noun()
            return bool(text.take(PREPOSITIONS) and text.next in ("it", "top"))

    def _is_another_state(self, index: int, before: Formula) -> bool:
        """As in "is wet and cold", where the second may be any word."""
        text, index = self._text, index + (self._text[index] == "not")
        is_lone = text[index] not in (*STOPS, *self._lexicon.kinds) and text[index + 1] in (
            *STOPS,
            "and",
        )
        return (
            is_lone
            and text[self._text.at] != ","
            and all(len(claim.terms) == 1 for claim in before.claims())
        )

    def _is_listed(self, index: int) -> bool:
        """Whether a noun begins there, and no verb."""
        text = self._text
        if text[index] in STOPS or text[index] in self._lexicon.kinds:
            return text[index] not in STOPS
        verbs = (
            *words.OPENERS,
            *words.TAKING,
            *words.CLOSERS,
            *words.STATE_VERBS,
            *_STARTS,
            *_TURNING,
            "which",
        )
        is_verb = text[index] != "the" and (
            text.phrase_at(index, verbs) or self._lexicon.is_a_state(text[index])
        )
        return not is_verb or (
            text[index + 1] in STOPS and not text.phrase_at(index, words.CLOSERS)
        )

    def _has_a_predicate(self, index: int) -> bool:
        """Whether the nouns that begin there are the subjects of a clause."""
        text = self._text
        with self._trying():
            text.at = index
            for _ in range(_LONGEST_LOOK_AHEAD):
                text.noun()
                if self._starts_a_predicate(text.at) or not text.take(_IN_A_LIST):
                    return self._starts_a_predicate(text.at)
        return False

    @contextmanager
    def _trying(self) -> Iterator[None]:
        """Look ahead, and come back."""
        at, names, extra = self._text.at, dict(self.names), list(self._extra)
        try:
            yield
        finally:
            self._text.at, self.names, self._extra[:] = at, names, extra

    def _unclear(self, cause: str, index: int) -> MisreadingError:
        """With brackets around either side of the word."""
        text = self._text
        end = next((n for n in range(index + 1, len(text.all)) if text[n] in STOPS), len(text.all))
        before, word, after = text.text(0, index), text[index], text.text(index + 1, end)
        head, last = before.rpartition(" ")[::2]
        readings = f"({before}) {word} {after}", f"{head} ({last} {word} {after})".strip()
        return MisreadingError(f"{cause}; say each part as a clause of its own", index, *readings)


def _joined(parts: Sequence[Formula], is_choice: bool) -> Formula:
    return parts[0] if len(parts) == 1 else Compound(tuple(parts), is_choice)


def _tower(blocks: Sequence[Term], direction: str) -> Formula:
    downwards = blocks if words.DIRECTIONS[direction] else blocks[::-1]
    return Compound(tuple(Claim(ON, pair) for pair in pairwise(downwards)))
