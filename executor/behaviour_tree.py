"""A plan as a py_trees tree over a user's robot. It checks every step, and does not recover."""

from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait

from py_trees.behaviour import Behaviour
from py_trees.common import Status
from py_trees.composites import Sequence

from executor.estimation import StateEstimator
from executor.interfaces import Mission
from executor.monitor import is_done_early
from executor.poses import with_senses_derived
from executor.user_robot import GuardedRobot
from world_model.errors import Demo2PlanError
from world_model.logic import EQUALS, Literal, State, Step, net_effects
from world_model.predicates.vocabulary import in_english
from world_model.skill_call import SkillCall, calls_of

_LONGEST_TICK_S = 0.1
"""A step that takes longer is left running, so that the rest of a user's tree goes on ticking."""


class _ObservationCache:
    """Observes once for all the conditions between two steps."""

    def __init__(self, robot: GuardedRobot, mission: Mission) -> None:
        self.robot = with_senses_derived(robot, mission)
        self.estimator = StateEstimator(self.robot.senses, mission.scene, mission.initial)
        self._state: State | None = None

    def state(self) -> State:
        if self._state is None:
            self._state = self.estimator.estimate(self.robot.observe()).state
        return self._state

    def forget(self) -> None:
        self._state = None


class _Holds(Behaviour):
    def __init__(self, literal: Literal, senses: _ObservationCache, before: Step | None) -> None:
        super().__init__(str(literal))
        self._literal, self._senses, self._before = literal, senses, before

    def update(self) -> Status:
        try:
            state = self._senses.state()
            if self._literal.holds_in(state) or self._is_undone_early(state):
                return Status.SUCCESS
            self.feedback_message = in_english(self._literal.negated(), as_robot=True)
        except Demo2PlanError as error:
            self.feedback_message = str(error)
        self._senses.forget()
        return Status.FAILURE

    def _is_undone_early(self, state: State) -> bool:
        step, measured = self._before, self._senses.estimator.measured
        return bool(
            step
            and self._literal.negated() in step.effects
            and is_done_early(step, state, measured)
        )


class _Perform(Behaviour):
    def __init__(self, call: SkillCall, senses: _ObservationCache) -> None:
        super().__init__(str(call))
        self._call, self._senses = call, senses
        self._outcome: Future[None] = Future()

    def initialise(self) -> None:
        thread = ThreadPoolExecutor(1)
        self._outcome = thread.submit(self._senses.robot.perform, self._call)
        thread.shutdown(wait=False)

    def update(self) -> Status:
        if not wait([self._outcome], _LONGEST_TICK_S).done:
            return Status.RUNNING
        self._senses.forget()
        if error := self._outcome.exception():
            self.feedback_message = str(error)
            return Status.FAILURE
        self._senses.estimator.trust(self._call.step)
        return Status.SUCCESS


def behaviour_tree(robot: GuardedRobot, mission: Mission) -> Behaviour:
    senses = _ObservationCache(robot, mission)

    def conditions(name: str, literals: Iterable[Literal], before: Step | None = None) -> Behaviour:
        checks = [_Holds(x, senses, before) for x in literals if x.atom.predicate != EQUALS]
        return Sequence(name, memory=True, children=checks)

    steps = [
        Sequence(
            f"step {call.number}: {call.english}",
            memory=True,
            children=[
                conditions("preconditions", call.step.preconditions, call.step),
                _Perform(call, senses),
                conditions("effects", net_effects(call.step.effects)),
            ],
        )
        for call in calls_of(mission.steps)
    ]
    return Sequence("plan", memory=True, children=[*steps, conditions("goal", mission.goal)])
