"""Read which of a controller's actions a question is about."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from explainer.policy.behaviour import Action
from explainer.policy.language.phrases import (
    Phrase,
    best_matches,
    form_of,
    nearest,
    not_understood,
    phrase_of,
    unexplained,
)
from world_model.english import listed
from world_model.errors import InputError

_SPARE = frozenset(("to", "action", "usual", "normal"))
"""Stems that can be added to an action's name without changing what is meant."""
_CONDITION = r"(?<= )(?:when|whenever|if|while|once|unless|because|after|before|until) .+"


@dataclass(frozen=True)
class AskedActions:
    actions: tuple[int, ...]
    """Several, if they differ only in arguments or result."""
    english: str


def action_in(words: Sequence[str], actions: Sequence[Action]) -> AskedActions:
    forms = {
        n: [form_of(t) for t in (a.name, a.english, *a.synonyms)] for n, a in enumerate(actions)
    }
    text = re.sub(r"^(?:perform|choose to|decide to) ", "", " ".join(words))
    typed = phrase_of(text.split())
    matches = best_matches(typed, forms, _SPARE)
    numbers = tuple(match.number for match in matches if not match.is_opposite)
    spellings = list(dict.fromkeys(actions[n].english for n in numbers))
    if len({actions[n].family for n in numbers}) == 1:
        return AskedActions(numbers, listed(spellings, "or") if len(spellings) < 4 else text)
    if numbers:
        raise InputError(f"{text!r} could mean {listed(spellings[:8], 'or')}. Say which.")
    raise _refusal(text, actions, forms)


def _refusal(
    text: str, actions: Sequence[Action], forms: Mapping[int, Sequence[Phrase]]
) -> InputError:
    words, typed = text.split(), phrase_of(text.split())
    if condition := re.search(_CONDITION, text):
        advice = "Name a moment by its step, or ask what I will do in a situation."
        return not_understood(condition[0].split(), words, advice)
    near = [actions[n].english for n in nearest(typed, forms)]
    known = list(dict.fromkeys(action.english for action in actions))[:20]
    hint = f"Did you mean {listed(near, 'or')}?" if near else f"I know {listed(known)}."
    if {"and", "or"} & set(words):
        return InputError(f"Ask about one action at a time. {hint}")
    partial = best_matches(typed, forms, typed.stems)
    rests = [unexplained(words, forms[match.number][match.form]) for match in partial]
    # In "stop charging" the action is the later word, even if there is also one called "stop".
    if rests := [rest for rest in rests if rest]:
        return not_understood(min(rests, key=lambda rest: words.index(rest[0])), words, hint)
    return InputError(f"I do not understand {text!r}: I have no action of that name. {hint}")
