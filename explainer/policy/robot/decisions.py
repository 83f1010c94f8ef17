"""The robot's decisions, lifted over blocks: each state is told of the block that it is moving."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from explainer.policy.behaviour import Action, Behaviour, Predicate
from world_model.logic import State
from world_model.ontology import GRIPPER, Activity
from world_model.predicates.hand import GRASPABLE, HAND_IDLE, HAND_OPEN, IN_HAND
from world_model.predicates.support import CLEAR, ON_TOP
from world_model.run_log import RunLog
from world_model.scene import place_atoms
from world_model.skill_call import SkillCall, calls_of

PLAN_AGAIN, STOP = "plan-again", "stop"
_LIFTED = "lifted"

_ENGLISH: dict[str, str] = {
    Activity.REACH: "reach for a block",
    Activity.PUT: "lift a block",
    Activity.IDLE_MOTION: "let go of a block",
    PLAN_AGAIN: "plan again",
    STOP: "stop",
}
_PREDICATES = (
    Predicate(
        IN_HAND.name,
        "the block is in my gripper",
        "the block is not in my gripper",
        ("holding a block", "my gripper is not empty"),
    ),
    Predicate(GRASPABLE.name, "I have reached the block", "I have not reached the block"),
    Predicate(
        ON_TOP.name, "the block is on its destination", "the block is not on its destination"
    ),
    Predicate(
        CLEAR.name,
        "nothing is on the block",
        "something is on the block",
        ("nothing is on it", "the block is clear"),
    ),
    *(Predicate(p.name, *p.robot_says) for p in (HAND_OPEN, HAND_IDLE) if p.robot_says),
    Predicate(_LIFTED, "I have just lifted it", "I have not just lifted it"),
)
CHECKS = (
    Predicate("has-failed", "I have found a failure", "I have found no failure"),
    Predicate("can-recover", "I can recover", "I cannot recover"),
    Predicate("has-reached-goal", "the goal stands", "the goal does not stand yet"),
)
"""They tell planning again from stopping, which no state of the table does."""


@dataclass(frozen=True)
class Decision:
    action: str
    true: tuple[str, ...]
    """The names of the predicates that held."""
    is_foreseen: bool = False
    """Whether it was only planned, when the run stopped."""


def decisions_of(log: RunLog) -> tuple[Decision, ...]:
    """The last is the one to stop."""
    done, decisions = calls_of(item.step for item in log.steps), list[Decision]()
    plans = [(i.steps_done, calls_of(i.steps)) for i in log.incidents]
    for number in range(len(done) + 1):
        for incident, (count, plan) in zip(log.incidents[: log.replans], plans, strict=False):
            if count == number:
                decisions.append(_decision(PLAN_AGAIN, incident.percept.state, plan, number))
        if number < len(done):
            # A move that was cut short has its destination in the plan of the time.
            plan = next((plan for count, plan in plans if count > number), done)
            decisions.append(
                _decision(done[number].activity, log.steps[number].before, plan, number)
            )
    plan = done
    if log.stopped and log.steps and log.incidents:
        plan, state = plans[-1][1], log.steps[-1].step.apply(log.steps[-1].before)
        for number, step in enumerate(log.incidents[-1].steps[len(done) :], start=len(done)):
            foreseen = _decision(plan[number].activity, state, plan, number)
            decisions.append(replace(foreseen, is_foreseen=True))
            state = step.apply(state)
    return (*decisions, _decision(STOP, log.final_state, plan, len(done)))


def with_checks(decisions: Sequence[Decision], success: bool) -> Iterator[Decision]:
    failed, recovers, reached = (predicate.name for predicate in CHECKS)
    ending = (reached, recovers) if success else (failed,)
    for item in decisions:
        checks = {PLAN_AGAIN: (failed, recovers), STOP: ending}.get(item.action, (recovers,))
        yield replace(item, true=(*item.true, *checks))


def robot_behaviour(decisions: Sequence[Decision], more: Sequence[Predicate] = ()) -> Behaviour:
    """Planned decisions only stand in for an action that was never observed."""
    observed = {item.action for item in decisions if not item.is_foreseen}
    kept = [item for item in decisions if not item.is_foreseen or item.action not in observed]
    planned = {item.action for item in kept} - observed
    names = sorted({*map(str, Activity), *_ENGLISH, *(item.action for item in kept)})
    english = [_ENGLISH.get(name, f"{name.replace('-', ' ')} a block") for name in names]
    predicates = (*_PREDICATES, *more)
    return Behaviour(
        predicates,
        tuple(Action(n, e, is_foreseen=n in planned) for n, e in zip(names, english, strict=True)),
        np.array([[predicate.name in item.true for predicate in predicates] for item in kept]),
        np.array([names.index(item.action) for item in kept]),
        np.arange(len(kept)) + 1,
    )


def _decision(action: str, state: State, plan: Sequence[SkillCall], steps_done: int) -> Decision:
    """It is about the next step's block or, if it is not to go on, the last one's."""
    number = max(steps_done - (action in (PLAN_AGAIN, STOP)), 0)
    block, place = (plan[number].object, plan[number].destination) if plan else ("", None)
    atoms = (
        *(predicate(GRIPPER, block) for predicate in (IN_HAND, GRASPABLE)),
        *(predicate(GRIPPER) for predicate in (HAND_OPEN, HAND_IDLE)),
    )
    true = [atom.predicate for atom in atoms if atom in state]
    if place and state.issuperset(place_atoms(block, place)):
        true.append(ON_TOP.name)
    if CLEAR(block) in state:
        true.append(CLEAR.name)
    if steps_done > 0 and plan[steps_done - 1].activity == Activity.PUT:
        true.append(_LIFTED)
    return Decision(str(action), tuple(true))
