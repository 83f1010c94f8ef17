"""The commands that use what was learned: `plan` and `run`."""

from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from demo2plan import solving
from demo2plan.cli import as_json, as_text
from demo2plan.cli.options import (
    DEFAULT_WORKSPACE,
    FactOption,
    GoalArgument,
    JsonOption,
    SceneOption,
    SurfaceOption,
    WorkspaceOption,
)
from demo2plan.cli.output import Output, short
from demo2plan.cli.solve import EXIT_STATUS, EngineOption, OptimalOption, TimeoutOption
from demo2plan.posing import Question
from demo2plan.running import Runner
from demo2plan.workspace import Workspace
from executor.faults import Adversity, check_blocks, parse_faults
from planner.fast_downward import Status
from planner.options import Options

_FAULT_HELP = (
    "Make it go wrong, once: slip:BLOCK, knock:BLOCK, remove:BLOCK, or offset:BLOCK:DX,DY,DZ "
    "(cm to the robot's right, away from it, and up). Repeatable."
)
_NOISE_HELP = "The standard deviation of every release's sideways error."


def plan(
    goal: GoalArgument,
    scene: SceneOption = None,
    surface: SurfaceOption = None,
    fact: FactOption = None,
    optimal: OptimalOption = False,
    timeout: TimeoutOption = Options.timeout_s,
    engine: EngineOption = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    json: JsonOption = False,
) -> None:
    """Plan how to reach a goal with the moves that were shown."""
    output, question = Output(json), Question(goal, scene, surface or (), fact or ())
    with output.waiting("Planning"):
        answer = solving.plan(Workspace(workspace), question, Options(optimal, timeout, engine))
    _tell_notes(output, answer)
    output.say([*as_text.plan(answer.plan), f"In PDDL: {short(answer.problem.parent)}"])
    output.result(as_json.plan(answer))
    raise Exit(EXIT_STATUS[answer.plan.status])


def run(
    goal: GoalArgument,
    scene: SceneOption = None,
    surface: SurfaceOption = None,
    fact: FactOption = None,
    video: Annotated[Path | None, Option(metavar="FILE", help="Film the run as an MP4.")] = None,
    gui: Annotated[bool, Option("--gui", help="Watch it in PyBullet's viewer.")] = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    json: JsonOption = False,
    fault: Annotated[list[str] | None, Option(metavar="KIND:BLOCK", help=_FAULT_HELP)] = None,
    noise: Annotated[float, Option(metavar="CM", help=_NOISE_HELP)] = 0.0,
    seed: Annotated[int, Option(min=0, metavar="N", help="The same seed gives the same run.")] = 0,
    no_recover: Annotated[bool, Option("--no-recover", help="Stop at the first failure.")] = False,
    no_prevent: Annotated[
        bool, Option("--no-prevent", help="Let go even if the causal model foresees a fall.")
    ] = False,
) -> None:
    """Plan, and have a simulated TIAGo carry the plan out, tell what fails, and recover."""
    output, question = Output(json), Question(goal, scene, surface or (), fact or ())
    adversity = Adversity(parse_faults(fault or ()), noise, seed)
    with output.waiting("Planning"):
        runner = Runner(Workspace(workspace))
        answer = runner.plan(question)
    _tell_notes(output, answer)
    check_blocks(adversity.faults, answer.plan.task.scene.on)
    output.say(as_text.plan(answer.plan, with_steps=False))
    if answer.plan.status != Status.SOLVED:
        output.result(as_json.run(answer, None, video))
        raise Exit(EXIT_STATUS[answer.plan.status])
    with output.progress() as progress:
        outcome = runner.run(
            answer,
            adversity,
            recover=not no_recover,
            prevent=not no_prevent,
            video=video,
            gui=gui,
            progress=progress,
        )
    for unstruck in outcome.log.unstruck:
        output.note(f"Warning: one fault, {unstruck}, did not strike, since its moment never came.")
    output.say([*as_text.run(outcome.log), f"Record: {short(outcome.record)}"])
    if video:
        output.say([f"Video: {video}"])
    output.result(as_json.run(answer, outcome.log, video, outcome.record))
    raise Exit(0 if outcome.log.success else 1)


def _tell_notes(output: Output, answer: solving.Answer) -> None:
    for note in answer.notes:
        output.note(note)
