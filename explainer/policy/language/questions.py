"""Tell which question is asked, and about which moment."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from explainer.policy.language.phrases import words_of
from world_model.errors import InputError

MAX_CHARACTERS = 2000
LAST_STEP = -1


class Form(Enum):
    WHEN = auto()
    WHEN_DID = auto()
    WHY = auto()
    WHY_NOT = auto()
    WHAT = auto()
    WHAT_DID = auto()
    WHY_EVENT = auto()
    """Why something happened that was not the controller's own action."""


_YOU = r"(?:you|u|it|(?:the )?(?:robot|controller|agent|policy|arm|system))"
_DOES = r"(?:do|does|did|will|would|are|is|were|was|have|has|should|can|could|might)"
_YOU_NOT = rf"(?:not {_YOU}|{_YOU} (?:{_DOES} )?(?:not|never)|not)"
_WHEN = r"(?:when|(?:under|in) (?:what|which) (?:conditions?|circumstances|situations?|cases))"
_IF = r"(?:when|whenever|if|while|once|in case)"
_WHAT = rf"(?:what|which actions?)(?: actions?)?(?: {_DOES})? (?:{_YOU} )?(?:going to |be )?"
_WHAT += r"(?:do|doing|take|perform|happens?)"
_OPENING = r"(?:(?:so|and|hey|robot|please|tell me|,) )*"
_OF_HABITS = (
    (Form.WHEN_DID, rf"when did {_YOU} (?P<about>.+)"),
    (Form.WHEN, rf"{_WHEN}(?: {_DOES})? {_YOU} (?:going to )?(?P<about>.+)"),
    (Form.WHAT, rf"{_WHAT} (?:, )?{_IF} (?P<about>.+)"),
    (Form.WHAT, rf"{_IF} (?P<about>.+?) (?:, )?(?:then )?{_WHAT}(?: then)?"),
    (Form.WHAT, r"what if (?P<about>.+)"),
)
_OF_MOMENTS = (
    (Form.WHY_NOT, rf"why(?: {_DOES})? {_YOU_NOT} (?P<about>.+)"),
    (Form.WHY, rf"why(?: {_DOES})? {_YOU} (?P<about>.+)"),
    (Form.WHAT_DID, rf"what (?:did {_YOU} do|happened)(?P<about>)"),
    (Form.WHY_EVENT, r"what (?P<about>went wrong|failed)"),
    (Form.WHY_EVENT, r"why (?:did|has|is|was) (?P<about>.+)"),
    # The answer to a "why" says first whether it was so.
    (Form.WHY, rf"did {_YOU} (?P<about>.+)"),
    (Form.WHY_EVENT, r"did (?P<about>.+)"),
)
_AT = r"(?:(?:at|in|on|during|of) )?(?:the )?"
_STEP = r"(?:step|row|decision)"
_MOMENT = re.compile(
    rf"(?<!\S)(?:{_AT}(?:{_STEP} (?:number )?(?P<step>\d+)|(?P<nth>\d+)(?:st|nd|rd|th) {_STEP}"
    rf"|(?P<first>first {_STEP})|(?P<last>(?:last|final) {_STEP})|(?:last|latest) run)"
    r"|(?:in|of|during) run (?P<run>\d+)|(?P<start>at the (?:start|beginning))"
    r"|(?P<end>at the end|(?:just |right )?now))(?!\S)"
)


@dataclass(frozen=True)
class Question:
    form: Form
    words: tuple[str, ...]
    """The action or situation."""
    step: int | None = None
    run: int | None = None


def checked_words(typed: str) -> list[str]:
    if len(typed) > MAX_CHARACTERS:
        raise InputError(f"The question is over {MAX_CHARACTERS} characters, which is the limit.")
    return words_of(typed)


def habit_in(words: Sequence[str]) -> Question | None:
    for form, pattern in _OF_HABITS:
        if found := re.fullmatch(_OPENING + pattern, " ".join(words)):
            return Question(form, tuple(found["about"].split()))
    return None


def read_question(typed: str, action: str, situation: str) -> Question:
    """The action and the situation are examples, for a refusal."""
    words = checked_words(typed)
    if habit := habit_in(words):
        return habit
    text = " ".join(words)
    timeless = " ".join(_MOMENT.sub("", text).split()).strip(" ,")
    for form, pattern in _OF_MOMENTS:
        if found := re.fullmatch(_OPENING + pattern, timeless):
            return Question(form, tuple(found["about"].split()), *_moment_in(text))
    raise InputError(
        f"I do not understand {typed[:80]!r}. These forms work:\n  When do you {action}?\n"
        f"  Why did you {action} at step 3?\n  Why didn't you {action}?\n"
        f"  What will you do when {situation}?\n  What did you do at step 3?"
    )


def _moment_in(text: str) -> tuple[int | None, int | None]:
    steps, runs = set[int](), set[int]()
    for found in _MOMENT.finditer(text):
        if found["run"]:
            runs.add(int(found["run"]))
        elif number := found["step"] or found["nth"]:
            steps.add(int(number))
        elif found.lastgroup:
            steps.add(1 if found.lastgroup in ("first", "start") else LAST_STEP)
    if len(steps) > 1 or len(runs) > 1:
        raise InputError("Ask about one moment at a time.")
    return min(steps, default=None), min(runs, default=None)
