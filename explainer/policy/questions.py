"""Tell which of the three questions is asked, and about which action or situation."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from explainer.policy.behaviour import Behaviour
from explainer.policy.covers.clauses import Truths
from explainer.policy.phrases import best_matches, form_of, nearest, phrase_of, words_of
from explainer.policy.situations import situation_in
from world_model.english import listed
from world_model.errors import InputError

MAX_CHARACTERS = 2000

_YOU = r"(?:you|u|it|the \w+)"
_DOES = r"(?:do|does|did|will|would|are|is|were|was|have|has|should|can|might)"
_YOU_NOT = rf"(?:not {_YOU}|{_YOU} (?:{_DOES} )?(?:not|never)|not)"
_WHEN = r"(?:when|(?:under|in) (?:what|which) (?:conditions?|circumstances|situations?|cases))"
_IF = r"(?:when|whenever|if|while|once|in case)"
_WHAT = rf"(?:what|which actions?)(?: actions?)?(?: {_DOES})? (?:{_YOU} )?(?:going to |be )?"
_WHAT += r"(?:do|doing|take|perform|happens?)"
_FORMS = {
    "when": rf"{_WHEN}(?: {_DOES})? {_YOU} (?:going to )?(?P<about>.+)",
    "why not": rf"why(?: {_DOES})? {_YOU_NOT} (?P<about>.+)",
    "what": rf"{_WHAT} (?:, )?{_IF} (?P<about>.+)",
    "what, last": rf"{_IF} (?P<about>.+?) (?:, )?(?:then )?{_WHAT}(?: then)?",
    "what if": r"what if (?P<about>.+)",
}


@dataclass(frozen=True)
class When:
    actions: tuple[int, ...]
    """Several, if they differ only in arguments or result."""
    english: str


class WhyNot(When):
    pass


@dataclass(frozen=True)
class What:
    states: Truths
    """Which of the observed ones are in the situation."""
    english: str


def understand(behaviour: Behaviour, question: str) -> When | What:
    if len(question) > MAX_CHARACTERS:
        raise InputError(f"The question is over {MAX_CHARACTERS} characters, which is the limit.")
    text = " ".join(words_of(question))
    for form, pattern in _FORMS.items():
        if not (
            found := re.fullmatch(rf"(?:(?:so|and|hey|robot|please|tell me|,) )*{pattern}", text)
        ):
            continue
        words = _lifted(found["about"].split(), behaviour.object_names)
        if form.startswith("what"):
            return What(*situation_in(words, behaviour))
        if about := _action_in(words, behaviour):
            return (When if form == "when" else WhyNot)(*about)
    action = next((a.english for a in behaviour.actions), "stop")
    situation = next((p.when_true for p in behaviour.predicates), "the door is open")
    raise InputError(
        f"I do not understand {question[:80]!r}. Three forms work:\n  When do you {action}?\n"
        f"  Why didn't you {action}?\n  What will you do when {situation}?"
    )


def _lifted(words: Sequence[str], object_names: Sequence[str]) -> list[str]:
    text = " ".join(words)
    if names := sorted((" ".join(words_of(name)) for name in object_names), key=len, reverse=True):
        name = rf"(?:{'|'.join(map(re.escape, names))})\b"
        text = re.sub(
            rf"\b{name}(?: block| cube)?( on(?:to| top of)? (?:the )?{name}.*)?", "it", text
        )
    return text.split()


def _action_in(words: Sequence[str], behaviour: Behaviour) -> tuple[tuple[int, ...], str] | None:
    """None if the question has a condition, or is negated once more: "When do you not stop?"."""
    if re.search(rf" ({_IF}|unless|because) ", " ".join(words)):
        return None
    actions = behaviour.actions
    forms = {
        n: [form_of(t) for t in (a.name, a.english, *a.synonyms)] for n, a in enumerate(actions)
    }
    typed = phrase_of(words[words[0] == "perform" and len(words) > 1 :])
    matches = best_matches(typed, forms)
    if matches and all(match.is_opposite for match in matches) and typed.negations:
        return None
    numbers = tuple(match.number for match in matches if not match.is_opposite)
    spellings = list(dict.fromkeys(actions[n].english for n in numbers))
    if len({actions[n].family for n in numbers}) == 1:
        return numbers, listed(spellings, "or") if len(spellings) < 4 else " ".join(words)
    typed_text = " ".join(words)
    if numbers:
        raise InputError(f"{typed_text!r} could mean {listed(spellings[:8], 'or')}. Say which.")
    near = [actions[n].english for n in nearest(typed, forms)]
    known = list(dict.fromkeys(action.english for action in actions))[:20]
    hint = f"Did you mean {listed(near, 'or')}?" if near else f"I know {listed(known)}."
    if {"and", "or"} & set(words):
        raise InputError(f"Ask about one action at a time. {hint}")
    raise InputError(f"I do not {typed_text}: I have no action of that name. {hint}")
