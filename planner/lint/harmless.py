"""What Fast Downward refuses although it changes nothing. It is taken out, with a warning."""

import re
from dataclasses import replace

from planner.lint.files import PddlFile, PddlTask
from world_model.english import listed

_NUMERIC = (
    r"\(\s*(?:decrease|assign|scale-up|scale-down|[<>]=?|[-+*/])[\s(]"
    r"|\(\s*increase\s*\(\s*+(?!total-cost)"
)
_DURATIVE = r":durative-action\b(?!s)"
_USES = {
    **dict.fromkeys((":fluents", ":numeric-fluents", ":object-fluents"), _NUMERIC),
    **dict.fromkeys(
        (":durative-actions", ":duration-inequalities", ":continuous-effects"), _DURATIVE
    ),
    ":timed-initial-literals": r"\(\s*at\s+\d",
    ":preferences": r"\(\s*preference\s",
    ":constraints": r"\(\s*:constraints\b",
    ":time": r"\(\s*:(?:process|event)\b",
    ":non-deterministic": r"\(\s*oneof\b",
    ":probabilistic-effects": r"\(\s*probabilistic\b",
}
"""For each requirement beyond classical planning, what shows that it is used."""
_REQUIREMENTS = re.compile(r"\(\s*:requirements[^()]*\)")
_TOTAL_TIME = re.compile(r"\(\s*:metric\s+minimize\s+(?:\(\s*total-time\s*\)|total-time)\s*\)")


def without_the_harmless(task: PddlTask) -> tuple[PddlTask, list[str]]:
    """Every line stays in its place."""
    both = _REQUIREMENTS.sub("", f"{task.domain.text} {task.problem.text}")
    files, warnings = [], []
    for file in (task.domain, task.problem):
        for section in list(_REQUIREMENTS.finditer(file.text)):
            words = re.findall(r":[\w-]+", section[0])
            if unused := [w for w in words if w in _USES and not re.search(_USES[w], both)]:
                cause = f"{listed(unused)} {'are' if unused[1:] else 'is'} never used, so ignored."
                warnings.append(str(file.fault(section.start(), cause)))
                pattern = rf"(?:{'|'.join(unused)})(?![\w-])"
                file = _with(file, section, re.sub(pattern, lambda w: " " * len(w[0]), section[0]))
        if (metric := _TOTAL_TIME.search(file.text)) and not re.search(_DURATIVE, both):
            cause = "no action takes time, so `total-time` is taken to be the number of steps."
            warnings.append(str(file.fault(metric.start(), cause)))
            file = _with(file, metric, re.sub(r"\S", " ", metric[0]))
        files.append(file)
    return PddlTask(*files), warnings


def _with(file: PddlFile, old: re.Match[str], new: str) -> PddlFile:
    return replace(file, text=file.text[: old.start()] + new + file.text[old.end() :])
