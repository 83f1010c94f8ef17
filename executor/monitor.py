"""Execution monitoring: check what is measured against the causal links of the plan."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from executor.events import Centres, Interval
from world_model.causal_links import CausalLink, causal_links
from world_model.events import Event
from world_model.logic import Literal, State, Step, all_hold, net_effects
from world_model.ontology import GRIPPER, Activity
from world_model.predicates.hand import IN_HAND
from world_model.predicates.support import ON_TOP
from world_model.run_log import Incident, LinkViolation, Percept, StepDone, UnmetGoal
from world_model.skill_call import SkillCall, call_of, calls_of

_MAY_COME_EARLY = (Activity.PUT, Activity.IDLE_MOTION)
"""Many robots lift a thing as they take it, and let go as they set it down."""


def is_done_early(step: Step, state: State, measured: Collection[str]) -> bool:
    """Whether the robot has already done all that can be measured of a step."""
    effects = (e for e in net_effects(step.effects) if e.atom.predicate in measured)
    return (
        ON_TOP.name in measured
        and call_of(step).activity in _MAY_COME_EARLY
        and all_hold(effects, state)
    )


class Monitor:
    def __init__(
        self, goal: Iterable[Literal], measured: Collection[str], percept: Percept
    ) -> None:
        self._goal, self._measured = tuple(goal), measured
        self._makers: dict[Literal, int] = {}
        """Past steps' effects that have held at every check since."""
        self._links: list[CausalLink] = []
        self._planned: tuple[Step, ...] = ()
        self._plans = 0
        self._calls: dict[int, SkillCall] = {}
        self._history: list[tuple[float, Percept]] = []
        self._track: list[tuple[float, Centres]] = []
        """Both since the last check."""
        self.events: list[Event] = []
        self.done: list[StepDone] = []
        self.percept = percept
        self.see(0.0, percept)

    def see(self, time_s: float, percept: Percept) -> None:
        """Called often during a step, so that what broke first can be told from what followed."""
        self.percept = percept
        self._history.append((time_s, percept))

    def track(self, time_s: float, centres_m: Centres) -> None:
        self._track.append((time_s, centres_m))

    def record_events(self, call: SkillCall | None = None) -> None:
        """Of the step just done or, with no call, of the time since."""
        if self.done:
            interval = Interval(len(self.done), call, self._history, self._track, self._measured)
            self.events += interval.events(self.events)

    def adopt(self, steps: Sequence[Step]) -> Incident | None:
        """Follow a plan from here, and check what it takes from the scene."""
        self._forget_undone()
        self._plans += 1
        self._planned = (*(done.step for done in self.done), *steps)
        self._links = causal_links(steps, self._goal, len(self.done), self._makers)
        self._calls = {call.number: call for call in calls_of(steps, len(self.done))}
        self.record_events()
        del self._history[:-1]
        return self._incident(self._violations(()))

    def finish_step(
        self, *, hindrance: str | None = None, error: str | None = None
    ) -> Incident | None:
        """Check the step's effects, and all that the next step, later ones and the goal rely on."""
        step, number = self._planned[len(self.done)], len(self.done) + 1
        (start_s, before), (end_s, after) = self._history[0], self._history[-1]
        self.done.append(StepDone(step, start_s, end_s, before.state, after.state))
        self.record_events(self._calls[number])
        effects = net_effects(step.effects)
        self._makers |= dict.fromkeys(effects, number)
        self._forget_undone()
        violations = self._violations([CausalLink(effect, number, number) for effect in effects])
        return self._incident(violations, hindrance, error)

    def incident_without_percept(self, error: str, is_during_step: bool) -> Incident:
        """For a robot that can no longer be observed. The percept is the last that it gave."""
        count, is_replanned = len(self.done), self._plans > 1
        incident = Incident(self._planned, count, (), self.percept, is_replanned, error=error)
        return replace(incident, is_after_step=not is_during_step)

    def unmet_goals(self) -> tuple[UnmetGoal, ...]:
        makers = {x.condition: x.established_by for x in self._links if x.needed_by is None}
        held = [Literal(IN_HAND(GRIPPER, self.percept.held), False)] if self.percept.held else []
        unmet = [need for need in self._goal if not need.holds_in(self.percept.state)]
        return tuple(UnmetGoal(need, makers.get(need)) for need in unmet or held)

    def _forget_undone(self) -> None:
        self._makers = {e: n for e, n in self._makers.items() if e.holds_in(self.percept.state)}

    def _violations(self, effects: Sequence[CausalLink]) -> tuple[LinkViolation, ...]:
        count = len(self.done)
        links = (*effects, *(link for link in self._links if link.spans(count)))
        broken = [link for link in links if not link.condition.holds_in(self.percept.state)]
        if broken and all(link.needed_by == count + 1 for link in broken):
            step = self._planned[count]
            is_undone = all(link.condition.negated() in step.effects for link in broken)
            if is_undone and is_done_early(step, self.percept.state, self._measured):
                broken = []
        violations = tuple(
            LinkViolation(x, x in effects, self._broke_s(x.condition)) for x in broken
        )
        del self._history[:-1], self._track[:-1]
        return violations

    def _incident(
        self,
        violations: tuple[LinkViolation, ...],
        hindrance: str | None = None,
        error: str | None = None,
    ) -> Incident | None:
        if not (violations or error):
            return None
        count, is_replanned = len(self.done), self._plans > 1
        incident = Incident(self._planned, count, violations, self.percept, is_replanned, hindrance)
        return replace(incident, error=error, events=tuple(self.events))

    def _broke_s(self, condition: Literal) -> float | None:
        false_since_s = None
        for time_s, percept in reversed(self._history):
            if condition.holds_in(percept.state):
                return false_since_s
            false_since_s = time_s
        return None
