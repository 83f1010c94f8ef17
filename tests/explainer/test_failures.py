"""The monitor and the reports on made-up states, so that any condition can be made to break."""

import random

from hypothesis import given
from hypothesis import strategies as st

from executor.monitor import Monitor
from explainer.failures import report
from tests.planner.planning import FOUR_KINDS, plan
from tests.scenes import parse_task
from world_model.logic import Literal
from world_model.predicates.hand import IN_HAND
from world_model.predicates.support import ON_TOP, RESTING
from world_model.predicates.vocabulary import MEASURED_PREDICATES
from world_model.run_log import Percept

TASK = parse_task("c on b on a", "a on b on c")
STEPS = plan(FOUR_KINDS, TASK).steps
GOAL = TASK.goal


def follow(count):
    """A monitor that has seen `count` steps go as planned, and the state after one more."""
    state = TASK.initial
    monitor = Monitor(GOAL, MEASURED_PREDICATES, Percept(state))
    assert monitor.adopt(STEPS) is None
    for number, step in enumerate(STEPS[:count], start=1):
        state = step.apply(state)
        monitor.see(number, Percept(state))
        assert monitor.finish_step() is None
    return monitor, STEPS[count].apply(state)


def first_to_fail(state, count):
    """By plain replay: the first later step that cannot be taken, 0 for the goal, or None."""
    for number, step in enumerate(STEPS[count:], start=count + 1):
        if not all(need.holds_in(state) for need in step.preconditions):
            return number
        state = step.apply(state)
    return None if all(need.holds_in(state) for need in GOAL) else 0


@given(st.integers(0, len(STEPS) - 1), st.integers(0, 10_000))
def test_a_lost_atom_is_reported_exactly_when_the_rest_of_the_plan_would_fail(count, seed):
    monitor, state = follow(count)
    lost = Literal(random.Random(seed).choice(sorted(state)))
    monitor.see(count + 0.5, Percept(state))
    monitor.see(count + 1, Percept(state - {lost.atom}))
    incident, failing = monitor.finish_step(), first_to_fail(state - {lost.atom}, count + 1)
    if lost in STEPS[count].effects:
        expected = "effect", count + 1
    elif failing is None:
        assert incident is None
        return
    else:
        expected = ("precondition", failing) if failing else ("goal", count + 1)
    told = report(incident)
    makers = [n for n, step in enumerate(STEPS[: count + 1], start=1) if lost in step.effects]
    assert (told.kind, told.step) == expected
    assert (told.condition, told.established_by) == (str(lost), max(makers, default=None))


def test_what_broke_first_is_told_and_of_what_broke_together_the_grip():
    grip, support = IN_HAND("gripper", "a"), ON_TOP("b", "c")
    for first, told in (({support}, support), ({support, RESTING("b"), grip}, grip)):
        monitor, state = follow(2)
        monitor.see(2.2, Percept(state))
        monitor.see(2.4, Percept(state - first))
        monitor.see(3.0, Percept(state - first - {grip}))
        assert report(monitor.finish_step()).condition == str(told)


def test_a_condition_that_flickers_and_returns_is_no_failure():
    monitor, state = follow(2)
    monitor.see(2.5, Percept(state - {ON_TOP("b", "c")}))
    monitor.see(3.0, Percept(state))
    assert monitor.finish_step() is None
