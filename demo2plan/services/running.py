"""Have a robot carry out a plan, with the planner at hand for recovery, and keep the record."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from demo2plan.results.base import as_warnings
from demo2plan.results.plans import Plan
from demo2plan.results.runs import Run, RunStep
from demo2plan.services.experience import gather
from demo2plan.services.planning import Planner
from demo2plan.services.records import save_run
from demo2plan.services.robots import Performer, is_simulated, name_of
from demo2plan.workspace.store import Workspace
from executor.faults import Faults, check_blocks
from executor.interfaces import Mission
from executor.supervisor import supervise
from executor.user_robot import GuardedRobot, WallClock
from explainer.causal import towers
from explainer.failures import reports
from explainer.policy.robot.decisions import decisions_of
from explainer.policy.robot.planned import planned_steps
from world_model.abilities import abilities
from world_model.animation import Animation
from world_model.english import listed
from world_model.errors import InputError
from world_model.experience.attempts import attempts_in
from world_model.logic import Atom
from world_model.placements import Prevent
from world_model.progress import Progress
from world_model.run_log import RunLog
from world_model.skill_call import call_of, calls_of


@dataclass(frozen=True)
class RunOptions:
    faults: Faults
    recover: bool
    prevent: bool | Prevent
    is_filmed: bool
    gui: bool


def check_options(robot: Performer, options: RunOptions, workspace: Workspace) -> None:
    if isinstance(robot, GuardedRobot) and (options.faults or options.is_filmed or options.gui):
        raise InputError(
            "Faults, noise, a video and the viewer all need a simulated robot. Leave them out "
            "for a robot of your own."
        )
    workspace.check_is_no_copy()
    if workspace.root.exists() and not os.access(workspace.root, os.W_OK):
        raise InputError(
            f"A run keeps its record in {workspace.root}, which is read-only. Use a copy."
        )


def run_and_record(
    workspace: Workspace,
    planner: Planner,
    plan: Plan,
    robot: Performer,
    options: RunOptions,
    progress: Progress,
) -> tuple[Run, Animation | None]:
    """`planner` has the plan's domain, so all plans of one run are in the same."""
    check_blocks(options.faults.events, plan.scene.places)
    if plan.why_not:
        return Run(plan=plan), None
    task, steps = plan.grounds[0].task, plan.grounds[0].steps
    calls_of(steps)  # A step that hides its object is refused before anything moves.
    recover = partial(planner.recover, task, buildable=is_simulated(robot))
    replan, can = recover if options.recover else None, abilities(planner.in_use.domain)
    may_push = options.recover and any(ability.verb == "push" for ability in can)
    mission = Mission(task.scene, task.initial, task.goal, steps, replan, may_push)
    if isinstance(robot, GuardedRobot):
        log, name = supervise(robot, mission, WallClock(), progress), name_of(robot)
    else:
        from executor.simulation.simulator import Simulator  # Only this needs PyBullet.

        simulator = Simulator(robot) if isinstance(robot, str) else robot
        prevent = options.prevent if callable(options.prevent) else towers.prevent
        log = simulator.run(
            mission,
            options.faults,
            prevent if options.prevent else None,
            gui=options.gui,
            progress=progress,
        )
        name = simulator.model
    run = save_run(workspace, _run_of(plan, log, name, options), log.animation)
    return run if options.faults else _learned_from(workspace, run, log, robot), log.animation


def _learned_from(workspace: Workspace, run: Run, log: RunLog, robot: Performer) -> Run:
    attempts = list(attempts_in(log, run.plan.scene))
    return replace(
        run, experience_changes=tuple(gather(workspace, name_of(robot), [attempts]).changes)
    )


def _run_of(plan: Plan, log: RunLog, robot: str, options: RunOptions) -> Run:
    steps = (
        RunStep(
            number,
            str(done.step),
            round(done.start_s, 3),
            round(done.end_s, 3),
            _as_pddl(done.before),
            _as_pddl(done.after),
            call_of(done.step).english,
        )
        for number, done in enumerate(log.steps, start=1)
    )
    return Run(
        plan=plan,
        robot=robot,
        seed=options.faults.seed,
        faults=tuple(map(str, options.faults.events)),
        noise_cm=options.faults.noise_cm,
        sensor_noise_mm=options.faults.sensor_noise_mm,
        recover=options.recover,
        prevent=bool(options.prevent) and log.animation is not None,
        success=log.success,
        steps=tuple(steps),
        failures=reports(log),
        corrections=log.corrections,
        replans=log.replans,
        stopped=log.stopped,
        is_blind=log.is_blind,
        unmet=tuple(goal.condition for goal in log.unmet_goals),
        duration_s=round(log.duration_s, 3),
        final_state=_as_pddl(log.final_state),
        final_poses=log.final_centres_m,
        block_size_m=log.block_size_m,
        sizes_m={name: (w, d, h) for name, (d, w, h) in log.sizes_m.items()},
        trusted=log.trusted,
        releases=log.releases,
        decisions=decisions_of(log),
        planned=tuple(planned_steps(log, plan.grounds[0].steps, plan.goal)),
        events=log.events,
        warnings=as_warnings(_notes(log)),
    )


def _as_pddl(atoms: Iterable[Atom]) -> tuple[str, ...]:
    return tuple(map(str, sorted(atoms)))


def _notes(log: RunLog) -> Iterator[str]:
    for fault in log.unstruck:
        yield f"one fault did not strike, since its moment never came: {fault}."
    yield from log.notes
    if log.trusted:
        who = "The robot does not" if log.animation is None else "The simulator cannot"
        yield f"{who} measure {listed(log.trusted)}, so that is taken on trust."
