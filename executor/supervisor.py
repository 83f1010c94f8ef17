"""Follow a plan step by step; after a failure, look again and follow a new one."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from executor.clock import Clock
from executor.monitor import Monitor
from executor.robot import Robot
from executor.skills import HinderedError, Skills
from world_model.intent import intent_of
from world_model.logic import Step
from world_model.progress import Progress
from world_model.run_log import CannotGoOnError, Incident, Replan

MAX_REPLANS = 5
_MOST_ALIKE = 3
_LAST_WAIT_S = 1.0


class Supervisor:
    def __init__(
        self, skills: Skills, monitor: Monitor, clock: Clock, robot: Robot, progress: Progress
    ) -> None:
        self._skills = skills
        self._monitor = monitor
        self._clock = clock
        self._robot = robot
        self._progress = progress
        self.incidents: list[Incident] = []
        self.replans = 0

    def to_the_end(self, steps: Sequence[Step], replan: Replan | None) -> str | None:
        """Returns why the robot gave up, if it did."""
        stopped = None
        try:
            while incident := self._follow(steps):
                incident = replace(incident, tower=self._skills.placing.latest)
                self._skills.placing.latest = ()
                self.incidents.append(incident)
                self._clock.mark(incident)
                steps = self._recover(incident, replan)
                self.replans += 1
        except (CannotGoOnError, HinderedError) as error:
            stopped = str(error)
        self._clock.caption = stopped or "I have reached the goal."
        self._robot.wait(_LAST_WAIT_S)
        self._clock.glance()
        return stopped

    def _follow(self, steps: Sequence[Step]) -> Incident | None:
        monitor, intents = self._monitor, [intent_of(step) for step in steps]
        total = len(monitor.done) + len(steps)
        incident = monitor.adopt(steps)
        while intents and not incident:
            intent, hindrance = intents.pop(0), None
            self._progress("Running the robot", len(monitor.done) / total)
            self._clock.caption = f"Step {len(monitor.done) + 1} of {total}: {intent}"
            try:
                self._skills.perform(intent, len(monitor.done) + 1, intents)
            except HinderedError as error:
                hindrance = str(error)
            if not intents:  # A tower at the edge of balance is slow to start falling.
                self._robot.wait(_LAST_WAIT_S)
            self._skills.settle()
            self._clock.glance()
            incident = monitor.finish_step(hindrance)
        return incident

    def _recover(self, incident: Incident, replan: Replan | None) -> Sequence[Step]:
        if replan is None:
            raise CannotGoOnError("I was told to stop at the first failure.")
        if self.replans == MAX_REPLANS:
            raise CannotGoOnError(f"I have planned again {MAX_REPLANS} times, which is my limit.")
        alike = Counter(i.steps[i.steps_done - 1] for i in self.incidents)
        if max(alike.values()) == _MOST_ALIKE:
            raise CannotGoOnError(f"The same step has gone wrong {_MOST_ALIKE} times.")
        self._clock.caption = "Looking again"
        self._skills.withdraw()
        self._clock.glance()
        steps = replan(self._monitor.sight)
        if incident.hindrance and _only_repeats(steps, incident.steps[incident.steps_done - 1]):
            raise CannotGoOnError(incident.hindrance)
        for name in dict.fromkeys(i.support or i.block for i in map(intent_of, steps)):
            if not self._skills.reaches(name):
                raise CannotGoOnError(f"{name} is out of my reach, and the goal needs it.")
        return steps


def _only_repeats(steps: Sequence[Step], hindered: Step) -> bool:
    """Whether a plan comes to a step again before it has moved any other block."""
    block = intent_of(hindered).block
    return hindered in takewhile(lambda step: intent_of(step).block == block, steps)
