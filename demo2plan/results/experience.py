"""What a robot has learned from its own runs."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from demo2plan.results.base import Result
from world_model.english import counted, listed
from world_model.experience.record import Record, tallied
from world_model.experience.weakness import Tally, Weakness


@dataclass(frozen=True, eq=False, repr=False)
class Experience(Result):
    record: Record
    pddl: str = ""
    """The robot's own domain."""
    path: Path | None = None
    """Of that domain."""
    earlier: Record | None = None
    """As it was before the runs that have just been added."""
    kept_in: Path | None = None
    """Where the record that has just been forgotten is."""
    others: tuple[str, ...] = ()
    """The other robots that have experience."""
    warnings: tuple[str, ...] = ()

    @property
    def steps(self) -> dict[str, Tally]:
        """By operator, with those that fail most first."""
        tallies = tallied(self.record.attempts, lambda attempt: attempt.operator)
        return dict(sorted(tallies.items(), key=lambda pair: -pair[1].failures / pair[1].tries))

    @property
    def failures(self) -> int:
        return sum(attempt.has_failed for attempt in self.record.attempts)

    @property
    def rules(self) -> list[Weakness]:
        return self.record.rules

    @property
    def changes(self) -> Iterator[str]:
        """The rules that the latest runs have made or ended."""
        before, now = (
            {r.gist: r for r in own.rules} for own in (self.earlier or self.record, self.record)
        )
        yield from (f"I have learned a rule. {now[gist]}" for gist in now if gist not in before)
        yield from (f"This rule has ended: {before[g].text}" for g in before if g not in now)

    def to_json(self) -> dict[str, object]:
        return {
            "robot": self.record.robot,
            "runs": self.record.runs,
            "steps": [
                {"operator": name, "tries": tally.tries, "failures": tally.failures}
                for name, tally in self.steps.items()
            ],
            "rules": [{"text": rule.text, "evidence": rule.evidence} for rule in self.rules],
            "domain": self.path and str(self.path),
        }

    def _lines(self) -> Iterable[str]:
        robot, steps = self.record.robot, self.steps
        if self.kept_in:
            yield f"{robot} has forgotten its experience. The record is kept in {self.kept_in}."
        elif not steps:
            yield f"{robot} has no experience. It gains some in each run with no injected fault."
        else:
            tries, failures = len(self.record.attempts), self.failures
            yield (
                f"In {counted(self.record.runs, 'run')}, {robot} has tried "
                f"{counted(tries, 'step')}, and {failures or 'none'} failed."
            )
            width = max(map(len, steps))
            yield f"  {'Operator':<{width}}  Tries  Failures"
            yield from (f"  {n:<{width}}  {t.tries:>5}  {t.failures:>8}" for n, t in steps.items())
            yield from (
                ["Its rules:"]
                if self.rules
                else ["No rule explains the failures."] * bool(failures)
            )
            yield from (f"  {rule}" for rule in self.rules)
            ended = (weakness for weakness in self.record.weaknesses if weakness.has_ended)
            yield from (f"Later successes have ended this rule: {rule.text}" for rule in ended)
        yield from [f"There is also experience of {listed(self.others)}."] * bool(self.others)
