"""Read what a question says of a number or a category, such as "the battery is under 20"."""

import re
from collections.abc import Sequence

import numpy as np

from explainer.policy.behaviour import Behaviour
from explainer.policy.covers.clauses import Truths
from explainer.policy.language.phrases import NUMBER, best_matches, form_of, phrase_of, words_of
from explainer.policy.variables import Condition, Variable, number_text
from world_model.english import listed
from world_model.errors import InputError

Situation = tuple[Truths, str]
"""The decisions that are in it, and its English."""

_RELATIONS: dict[str, tuple[np.ufunc, str]] = {
    "at most": (np.less_equal, r"at most|up to"),
    "at least": (np.greater_equal, r"at least"),
    "below": (np.less, r"below|under|(?:less|lower|smaller|fewer) than"),
    "above": (np.greater, r"above|over|exceeds|(?:more|greater|higher|larger) than"),
}
_IS = r"(?: (?:is|are|was|drops|falls|rises|goes|gets))?(?P<not> not| no)?"
_NUMERIC = re.compile(
    rf"(?P<name>.+?){_IS}(?: (?P<relation>{'|'.join(p for _, p in _RELATIONS.values())}"
    rf"|between))? (?P<value>{NUMBER})(?: to (?P<high>{NUMBER}))?"
)
_FEW_LEVELS = 20


def with_plain_ranges(words: Sequence[str]) -> list[str]:
    """Without the "and" of "between 1 and 2", or the "or" of "2 or more", which join nothing."""
    text = re.sub(rf"\bbetween ({NUMBER}) and ({NUMBER})", r"between \1 to \2", " ".join(words))
    text = re.sub(rf"({NUMBER}) or (?:more|above|over|higher)(?! than| -?\d)", r"at least \1", text)
    text = re.sub(rf"({NUMBER}) or (?:less|below|under|lower)(?! than| -?\d)", r"at most \1", text)
    return text.split()


def comparison_in(words: Sequence[str], behaviour: Behaviour) -> Situation | None:
    """None if the words are not about a variable."""
    found = _NUMERIC.fullmatch(" ".join(words))
    numbers = [variable for variable in behaviour.variables if not variable.labels]
    if found and (variable := _named(found["name"].split(), numbers)):
        held, text = _compared(variable, found, behaviour)
        if found["not"]:
            return ~held & ~variable.blanks, f"{variable.english} is not {text}"
        return held, f"{variable.english} is {text}"
    return _category_in(words, behaviour.variables)


def examples(variables: Sequence[Variable]) -> list[str]:
    middles = (float(np.nanquantile(v.values, 0.5, method="lower")) for v in variables)
    return [Condition(*pair).in_english(True) for pair in zip(variables, middles, strict=True)]


def _named(words: Sequence[str], variables: Sequence[Variable]) -> Variable | None:
    forms = {n: [form_of(variable.name)] for n, variable in enumerate(variables)}
    matches = [m for m in best_matches(phrase_of(words), forms, ()) if not m.is_opposite]
    if len(matches) > 1:
        names = [variables[match.number].english for match in matches[:8]]
        raise InputError(f"{' '.join(words)!r} could mean {listed(names, 'or')}. Say which.")
    return variables[matches[0].number] if matches else None


def _compared(variable: Variable, found: re.Match[str], behaviour: Behaviour) -> Situation:
    values, value, relation = variable.values, float(found["value"]), found["relation"] or ""
    if (relation == "between") != bool(found["high"]):
        raise InputError(f"Write a range as '{variable.english} is between 10 and 20'.")
    if found["high"]:
        low, high = sorted((value, float(found["high"])))
        text = f"between {number_text(low)} and {number_text(high)}"
        return (low <= values) & (values <= high), text
    for english, (compare, pattern) in _RELATIONS.items():
        if re.fullmatch(pattern, relation):
            return compare(values, value), f"{english} {number_text(value)}"
    levels = np.unique(values[~variable.blanks])
    if found["not"] or len(levels) <= _FEW_LEVELS or not levels[0] <= value <= levels[-1]:
        return values == value, number_text(value)
    # One value of many is seldom met exactly, so it stands for all between the same thresholds.
    held, sides = ~variable.blanks, []
    thresholds = sorted(
        c.value for c in behaviour.learned if c.variable is variable and c.value is not None
    )
    for threshold in [t for t in thresholds if t <= value][-1:]:
        held, sides = held & (values >= threshold), [f"at least {number_text(threshold)}"]
    for threshold in [t for t in thresholds if t > value][:1]:
        held, sides = held & (values < threshold), [*sides, f"below {number_text(threshold)}"]
    return held, f"{number_text(value)} (taken as {' and '.join(sides) or 'any value'})"


def _category_in(words: Sequence[str], variables: Sequence[Variable]) -> Situation | None:
    """The variable's name may be left out, as in "you are at the dock"."""
    text, found = f" {' '.join(words)} ", []
    for variable in variables:
        labels: dict[float | None, str] = dict(enumerate(variable.labels))
        for value, label in (labels | ({None: "blank"} if variable.blanks.any() else {})).items():
            before, spelt, after = text.rpartition(f" {' '.join(words_of(label))} ")
            if not spelt:
                continue
            rest = [w for w in f"{before} {after}".split() if w not in ("in", "at", "on")]
            naming = phrase_of([*words_of(variable.english), *rest])
            if set(naming.stems) == set(phrase_of(words_of(variable.english)).stems):
                is_true = sum(word in ("not", "no", "never", "false") for word in rest) % 2 == 0
                condition = Condition(variable, value)
                found.append((condition.truths == is_true, condition.in_english(is_true)))
    if len(found) > 1:
        meanings = listed([repr(english) for _, english in found[:8]], "or")
        raise InputError(f"{text.strip()!r} could mean {meanings}. Say which.")
    return found[0] if found else None
