"""Have any robot follow a plan step by step; after a failure, look again and follow a new one."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from executor.estimation import StateEstimator
from executor.events import TRACKING_PERIOD_S
from executor.interfaces import (
    Clock,
    HinderedError,
    Mission,
    Robot,
    RobotLostError,
    RobotWrapper,
    StepError,
)
from executor.monitor import Monitor
from executor.poses import PosedRobot, with_senses_derived
from world_model.logic import Step
from world_model.predicates.hand import HAND_PREDICATES
from world_model.progress import Progress, no_progress
from world_model.run_log import CannotGoOnError, Incident, Percept, RunLog, outcomes
from world_model.skill_call import SkillCall, call_of, calls_of

MAX_REPLANS = 5
_MOST_ALIKE = 3
_LOOK_PERIOD_S = 0.1
_TASK = "Running the robot"


def supervise(
    robot: Robot, mission: Mission, clock: Clock, progress: Progress = no_progress
) -> RunLog:
    return _Supervisor(with_senses_derived(robot, mission), mission, clock, progress).to_the_end()


class _Supervisor:
    def __init__(
        self, robot: RobotWrapper, mission: Mission, clock: Clock, progress: Progress
    ) -> None:
        self._robot, self._mission, self._clock, self._progress = robot, mission, clock, progress
        self._estimator = StateEstimator(robot.senses, mission.scene, mission.initial)
        self._monitor = Monitor(mission.goal, self._estimator.measured, Percept(mission.initial))
        self._incidents: list[Incident] = []
        self._replans = 0
        self._is_performing = False

    def to_the_end(self) -> RunLog:
        monitor, steps, stopped, is_lost = self._monitor, self._mission.steps, None, False
        try:
            self._look()
            self._clock.every(_LOOK_PERIOD_S, self._look)
            self._clock.every(TRACKING_PERIOD_S, self._track)
            while incident := self._follow(steps):
                self._incidents.append(replace(incident, tower=self._robot.unsettled_tower()))
                steps = self._recover(incident)
                self._replans += 1
        except (CannotGoOnError, HinderedError, StepError) as error:
            stopped = str(error)
        except RobotLostError as error:
            stopped, is_lost = str(error), True
            self._incidents.append(monitor.incident_without_percept(stopped, self._is_performing))
        monitor.record_events()
        self._progress(_TASK, 1.0)
        poses, notes = {}, []
        try:
            poses = {} if is_lost else dict(self._robot.poses())
        except (RobotLostError, StepError) as error:
            notes.append(f"there are no final poses. {error}")
        return RunLog(
            poses,
            monitor.unmet_goals(),
            self._clock.time_s,
            tuple(monitor.done),
            tuple(self._incidents),
            self._replans,
            stopped,
            monitor.percept.state,
            events=tuple(monitor.events),
            is_blind=is_lost,
            trusted=self._trusted(),
            notes=tuple(notes),
        )

    def _look(self) -> None:
        self._monitor.see(self._clock.time_s, self._estimator.estimate(self._robot.observe()))
        if isinstance(self._robot, PosedRobot):
            self._track()

    def _track(self) -> None:
        self._monitor.track(self._clock.time_s, self._robot.poses())

    def _follow(self, steps: Sequence[Step]) -> Incident | None:
        steps_done = len(self._monitor.done)
        incident = self._monitor.adopt(steps)
        for call in () if incident else calls_of(steps, steps_done):
            self._progress(_TASK, (call.number - 1) / (steps_done + len(steps)))
            if incident := self._perform(call):
                break
        return incident

    def _perform(self, call: SkillCall) -> Incident | None:
        hindrance = error = None
        self._is_performing = True
        try:
            try:
                self._robot.perform(call)
                self._estimator.trust(call.step)
            except HinderedError as refusal:
                hindrance = str(refusal)
            except StepError as failure:
                error = str(failure)
            self._is_performing = False
            self._look()
        except RobotLostError:
            self._monitor.see(self._clock.time_s, self._monitor.percept)
            self._monitor.finish_step()
            raise
        return self._monitor.finish_step(hindrance=hindrance, error=error)

    def _recover(self, incident: Incident) -> Sequence[Step]:
        replan = self._mission.replan
        if replan is None:
            raise CannotGoOnError("I was told to stop at the first failure.")
        if self._replans == MAX_REPLANS:
            raise CannotGoOnError(f"I have planned again {MAX_REPLANS} times, which is my limit.")
        alike = Counter(str(i.steps[i.steps_done - 1]) for i in self._incidents if i.steps_done)
        if max(alike.values(), default=0) == _MOST_ALIKE:
            raise CannotGoOnError(f"The same step has gone wrong {_MOST_ALIKE} times.")
        self._robot.withdraw()
        self._look()
        self._estimator.trust_withdrawal(self._monitor.percept)
        self._look()
        steps = replan(self._monitor.percept, outcomes(self._monitor.done, self._incidents))
        if incident.hindrance and _only_repeats(steps, incident.steps[incident.steps_done - 1]):
            raise CannotGoOnError(incident.hindrance)
        for name in dict.fromkeys(call.target or call.object for call in map(call_of, steps)):
            if not self._robot.reaches(name):
                raise CannotGoOnError(f"{name} is out of my reach, and the goal needs it.")
        return steps

    def _trusted(self) -> tuple[str, ...]:
        """What the steps change or the goal asks for, and was never checked."""
        effects = (effect for done in self._monitor.done for effect in done.step.effects)
        words = {literal.atom.predicate for literal in (*effects, *self._mission.goal)}
        return tuple(sorted(words - self._estimator.measured - HAND_PREDICATES))


def _only_repeats(steps: Sequence[Step], hindered: Step) -> bool:
    """Whether a plan comes to a step again before it has moved any other object."""
    name = call_of(hindered).object
    return str(hindered) in map(str, takewhile(lambda step: call_of(step).object == name, steps))
