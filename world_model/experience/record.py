"""All that one robot has tried, and the chance of failing that follows for each operator."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

from world_model.experience.attempts import Attempt
from world_model.experience.weakness import Tally, Weakness

FEWEST_FAILURES, FEWEST_RUNS = 3, 2
"""A rule needs at least this many failures, in this many runs."""
_PRIOR_TRIES = 3
"""Pseudo-counts: successes for each skill, and tries at its skill's rate for each operator."""


@dataclass(frozen=True)
class Record:
    robot: str
    attempts: tuple[Attempt, ...] = ()
    weaknesses: tuple[Weakness, ...] = ()

    @property
    def runs(self) -> int:
        return self.attempts[-1].run if self.attempts else 0

    @property
    def rules(self) -> list[Weakness]:
        return [weakness for weakness in self.weaknesses if not weakness.has_ended]

    def failure_chance(self, operator: str, skill: str) -> float:
        """The smoothed failure rate where no rule applies. An untried operator has its skill's."""
        by_operator, by_skill = self._open
        own, kin = by_operator.get(operator, Tally()), by_skill.get(skill, Tally())
        prior = kin.failures / (kin.tries + _PRIOR_TRIES)
        return (own.failures + _PRIOR_TRIES * prior) / (own.tries + _PRIOR_TRIES)

    @cached_property
    def _open(self) -> tuple[dict[str, Tally], dict[str, Tally]]:
        settled = [w for w in self.weaknesses if w.condition or w.has_ended]
        rest = [a for a in self.attempts if not any(w.covers(a) for w in settled)]
        return tallied(rest, lambda a: a.operator), tallied(rest, lambda a: a.skill)


def tallied(attempts: Iterable[Attempt], key: Callable[[Attempt], str]) -> dict[str, Tally]:
    counts = Counter((key(attempt), attempt.has_failed) for attempt in attempts)
    names = dict.fromkeys(name for name, _ in counts)
    return {n: Tally(counts[n, False] + counts[n, True], counts[n, True]) for n in names}
