"""All that the robot remembers of one run, and the sentences that tell it."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from explainer import narration
from explainer.failures import FailureReport
from explainer.policy.robot.decisions import Decision
from explainer.policy.robot.planned import PlannedStep, StepStatus
from world_model.english import listed
from world_model.events import CHECKS, MISHAPS, Event, EventKind
from world_model.logic import Literal, State
from world_model.ontology import Activity, Entity
from world_model.placements import Correction

_MOST_LISTED = 8
_ON_THE_WAY = (Activity.REACH, Activity.TAKE, Activity.PUT)


@dataclass(frozen=True)
class Account:
    number: int
    entities: Mapping[str, Entity]
    goal: str
    planned: Sequence[PlannedStep]
    """In order, from step 1."""
    measured: Sequence[Event]
    states: Sequence[State]
    """At the start, after each step, and at the end."""
    times_s: Sequence[float]
    """Of those states."""
    decisions: Sequence[Decision]
    failures: Sequence[FailureReport]
    corrections: Sequence[Correction]
    replans: int
    stopped: str | None
    unmet: Sequence[Literal]
    success: bool
    recover: bool
    is_blind: bool
    trusted: Sequence[str]

    @property
    def steps_done(self) -> int:
        return len(self.states) - 2

    @cached_property
    def events(self) -> list[Event]:
        """In order: what was measured, the steps that measure nothing, and the robot's checks."""
        done = (
            planned.expected()[0] for planned in self.planned if planned.fate == StepStatus.DONE
        )
        more = [event for event in done if event.kind == EventKind.ACT]
        for fix in self.corrections:
            more.append(Event(0, fix.step, EventKind.CORRECTION, self.planned[fix.step - 1].object))
        for number, failure in enumerate(self.failures):
            name = next((n for n in failure.objects if n in self.entities), "")
            kinds = (EventKind.FAILURE, EventKind.REPLAN)[: 1 + (number < self.replans)]
            more += (Event(0, failure.found_after, kind, name) for kind in kinds)
            blamed = dict.fromkeys((cause.step, cause.object) for cause in failure.causes)
            more += (Event(0, step, EventKind.MISPLACEMENT, name) for step, name in blamed if step)
        timed = (replace(event, time_s=self.times_s[event.step]) for event in more)
        return sorted([*self.measured, *timed], key=lambda e: (e.step, e.is_after_step))

    def moment(self, steps_done: int) -> str:
        """One more than were done is the end."""
        later = f"after step {steps_done}" if steps_done <= self.steps_done else "at the end"
        return later if steps_done else "at the start"

    def at(self, step: int, kinds: Collection[EventKind]) -> list[Event]:
        return [event for event in self.events if event.step == step and event.kind in kinds]

    def told(self, events: Iterable[Event], *, why: bool = False) -> Iterator[str]:
        """What was done several times alike is one sentence, as are the mishaps of one step.

        With `why`, actions come with their purposes, and the rest with what led to them.
        """
        groups: dict[object, list[Event]] = {}
        for event in events:
            key: object = event.kind in MISHAPS or event.kind, event.step, event.is_after_step
            if event.kind not in MISHAPS | CHECKS:
                key = narration.action(event), why and self.planned[event.step - 1].purpose
            groups.setdefault(key, []).append(event)
        for group in groups.values():
            if group[0].kind in MISHAPS | CHECKS:
                yield from (self._mishap if group[0].kind in MISHAPS else self._check)(group, why)
                continue
            event, steps = group[-1], [str(event.step) for event in group]
            at = f"{'after' if event.is_after_step else 'at'} step{'s' * (len(steps) > 1)}"
            text = f"I {narration.action(event)} {at} {listed(steps)}"
            yield from self.explained(text, event) if why else [f"{text}."]
        changes = (group[0] for group in groups.values() if group[0].kind == EventKind.SET_STATE)
        if trusted := sorted({change.word for change in changes if not change.is_measured}):
            yield narration.trust(trusted)

    def explained(self, clause: str, event: Event) -> list[str]:
        """The sentences that a clause about an event makes, with what its step was for."""
        planned, own = self.planned[event.step - 1], f"{clause}."
        if event.is_after_step or planned.object not in (event.object, event.other):
            return [own, "That was no part of my plan."]
        if planned.purpose is None:
            return [own, "The run's record does not say what that was for."]
        if not planned.purpose:
            return [own, "It was in my plan, but I find no later step or goal that needed it."]
        if planned.target and planned.activity != Activity.USE:
            return [f"{clause}, to use it on {planned.target}, {planned.purpose}."]
        if planned.destination and planned.activity in _ON_THE_WAY:
            where = planned.destination.in_english(moving=True)
            return [own, f"I was moving it {where}, {planned.purpose}."]
        return [f"{clause}, {planned.purpose}."]

    def outcome(self) -> Iterator[str]:
        if self.success:
            yield f"I reached the goal{', with a new plan' * bool(self.replans)}."
            yield from [narration.trust(self.trusted)] * bool(self.trusted)
            return
        yield f"I stopped {self.moment(self.steps_done)}, short of the goal."
        if self.stopped:
            yield self.stopped if self.recover or self.is_blind else "Recovery was switched off."

    def _mishap(self, group: Sequence[Event], why: bool) -> Iterator[str]:
        step, is_after = group[0].step, group[0].is_after_step
        all_then = [event for event in self.at(step, MISHAPS) if event.is_after_step == is_after]
        own = [
            [e for e in all_then if e.object == n] for n in dict.fromkeys(e.object for e in group)
        ]
        clauses = ", and ".join(map(narration.mishap, own))
        yield f"{'After' if is_after else 'In'} step {step}, {clauses}."
        if any(e.kind == EventKind.FALL and not e.is_measured for events in own for e in events):
            yield "I did not see it on its way, so it may have fallen or have been moved."
        causes = [c for f in self.failures if f.found_after == step for c in f.causes]
        if why and causes:
            yield f"That was because {narration.blame(causes, self.measured)}."
        elif why and any(event.kind == EventKind.FALL for event in group):
            yield "I measured no cause for that."

    def _check(self, group: Sequence[Event], why: bool) -> Iterator[str]:
        kind, step = group[0].kind, group[0].step
        if kind == EventKind.CORRECTION:
            yield from (fix.text for fix in self.corrections if fix.step == step)
        elif kind == EventKind.MISPLACEMENT:
            causes = dict.fromkeys(c for f in self.failures for c in f.causes if c.step == step)
            yield f"I measured that {narration.blame(list(causes), self.measured)}."
        elif kind == EventKind.REPLAN:
            yield f"I looked again and made a new plan {self.moment(step)}."
            yield from self.told(self.at(step, [EventKind.FAILURE]) * why, why=True)
        else:
            for failure in (f for f in self.failures if f.found_after == step):
                is_seen = not (failure.loss or (failure.remark and self.is_blind))
                broken = [failure.broken] if failure.broken and is_seen else []
                fact = "".join(f": {narration.as_it_was(x.negated())}" for x in broken)
                yield f"I found a failure {self.moment(step)}{fact}."
                yield from filter(None, [failure.remark])
            yield from self.told(self.at(step, MISHAPS) * (why or not fact), why=why)


def span(runs: Sequence[Account]) -> str:
    first, last = runs[0].number, runs[-1].number
    if len(runs) <= 2:
        return f"run {last}" if first == last else f"runs {first} and {last}"
    if last - first < len(runs):
        return f"runs {first} to {last}"
    numbers = [str(run.number) for run in runs]
    return f"runs {listed(numbers)}" if len(runs) <= _MOST_LISTED else f"{len(runs)} of my runs"
