"""Read a situation: predicates joined by "and", "or", "not", commas and brackets."""

from collections.abc import Sequence

import numpy as np

from explainer.policy.behaviour import Behaviour
from explainer.policy.descriptions import said
from explainer.policy.language.comparisons import (
    Situation,
    comparison_in,
    examples,
    with_plain_ranges,
)
from explainer.policy.language.phrases import HARMLESS, best_matches, form_of, nearest, phrase_of
from world_model.english import listed
from world_model.errors import InputError

MAX_BRACKETS_DEEP = 20
_JOINERS = {
    "and": "and",
    "but": "and",
    "with": "and",
    "without": "and",
    "nor": "and",
    "or": "or",
    ",": ",",
}
_VERBS = ("is", "are", "was", "were", "has", "have")
_VALUES = {"true", "false", "on", "off", "open", "closed", "not", "both", "all", "0", "1"}
_FILLERS = ("either", "both", "all", "when", "if")
_WHEN_FALSE = 2


def situation_in(words: Sequence[str], behaviour: Behaviour) -> Situation:
    depths = np.cumsum([(word == "(") - (word == ")") for word in words])
    if depths[-1] or depths.min() < 0 or depths.max() > MAX_BRACKETS_DEEP:
        raise InputError(f"The brackets must pair up, at most {MAX_BRACKETS_DEEP} deep.")
    return _Reader(behaviour).whole(with_plain_ranges(words))


def _with_shared_ending(parts: list[list[str]]) -> list[list[str]]:
    """ "A and B are false" is said of both."""
    done, ending = [], list[str]()
    for part in reversed(parts):
        verb = next((n for n, word in enumerate(part) if word in _VERBS), None)
        if verb is not None:
            is_shared = part[verb] in ("are", "were") and set(part[verb + 1 :]) <= _VALUES
            ending = part[verb:] * is_shared
        done.append(part + ending if verb is None else part)
    return done[::-1]


def _with_truths(words: list[str]) -> list[str]:
    """ "Is 0" and "is 1" are said of predicates too."""
    truth = {"0": "false", "1": "true"}.get("".join(words[-1:]))
    return [*words[:-1], truth] if truth and words[-2:-1] in (["is"], ["are"], ["not"]) else words


class _Reader:
    def __init__(self, behaviour: Behaviour) -> None:
        self._behaviour = behaviour
        self._forms = {
            n: [form_of(text) for text in (p.name, p.when_true, p.when_false, *p.synonyms)]
            for n, p in enumerate(behaviour.predicates)
        }

    def whole(self, words: list[str]) -> Situation:
        """ "And" binds tighter than "or". A comma is the joiner that comes next."""
        parts, joiners = self._split(words)
        parts = _with_shared_ending(parts)
        groups, joiner = [[self._part(parts[-1])]], "and"
        for part, typed in zip(parts[-2::-1], joiners[::-1], strict=True):
            joiner = joiner if typed == "," else typed
            groups[:0] = [[]] * (joiner == "or")
            groups[0].insert(0, self._part(part))
        held = np.any([np.all([s for s, _ in group], axis=0) for group in groups], axis=0)
        return held, " or ".join(" and ".join(text for _, text in group) for group in groups)

    def _split(self, words: list[str]) -> tuple[list[list[str]], list[str]]:
        parts, joiners, depth, start = list[list[str]](), list[str](), 0, 0
        for place, word in enumerate([*words, ","]):
            depth += (word == "(") - (word == ")")
            if depth or word not in _JOINERS or self._is_in_a_name(words, start, place):
                continue
            if place > start:
                parts.append(
                    ["not"] * (start > 0 and words[start - 1] in ("nor", "without"))
                    + words[start:place]
                )
                joiners.append(_JOINERS[word])
            elif joiners and word != ",":
                joiners[-1] = _JOINERS[word]
            start = place + 1
        if not parts:
            raise InputError("Name a situation after 'when'.")
        return parts, joiners[:-1]

    def _is_in_a_name(self, words: list[str], start: int, place: int) -> bool:
        """As the "and" of `safe_and_sound` is."""
        around = "".join(words[max(place - 1, start) : place + 2])
        is_inside = start < place < len(words) - 1 and words[place] != ","
        return is_inside and any(around in f.letters for fs in self._forms.values() for f in fs)

    def _part(self, words: list[str]) -> Situation:
        words = ["not" if word == "neither" else word for word in words if word not in _FILLERS]
        is_negated = words[:2] == ["not", "("]
        if words[is_negated : is_negated + 1] == ["("] and words[-1] == ")":
            held, text = self.whole(words[is_negated + 1 : -1])
            return held ^ is_negated, f"{'not ' * is_negated}({text})"
        typed, predicates = phrase_of(_with_truths(words)), self._behaviour.predicates
        matches = best_matches(typed, self._forms, HARMLESS)
        is_exact = any(self._forms[m.number][m.form].letters == typed.letters for m in matches)
        if not is_exact and (comparison := comparison_in(words, self._behaviour)):
            return comparison
        if len(matches) == 1:
            is_false = matches[0].is_opposite != (matches[0].form == _WHEN_FALSE)
            literal = 2 * matches[0].number + is_false
            held = self._behaviour.situations[:, matches[0].number] != is_false
            return held, said(self._behaviour, literal)
        text = " ".join(words)
        near = [match.number for match in matches[:8]] or nearest(typed, self._forms)
        names = [repr(predicates[n].when_true) for n in near or range(len(predicates))[:20]]
        names += map(repr, examples(self._behaviour.variables[:20] * (not near)))
        if matches:
            raise InputError(f"{text!r} could mean {listed(names, 'or')}. Say which.")
        hint = (
            f"Did you mean {listed(names, 'or')}, or the opposite?"
            if near
            else f"I know {listed(names) or 'none'}."
        )
        raise InputError(f"I do not understand {text!r}: I have no predicate for it. {hint}")
