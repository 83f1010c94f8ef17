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
from demo2plan.cli.output import Output
from demo2plan.cli.solve import EXIT_STATUS, EngineOption, OptimalOption, TimeoutOption
from demo2plan.posing import Question
from demo2plan.workspace import Workspace
from planner.fast_downward import Status
from planner.options import Options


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
    answer = _ask(output, Workspace(workspace), question, Options(optimal, timeout, engine))
    output.say([*as_text.plan(answer.plan), f"In PDDL: {as_text.short(answer.problem.parent)}"])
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
) -> None:
    """Plan, and have a simulated TIAGo carry the plan out."""
    output, question = Output(json), Question(goal, scene, surface or (), fact or ())
    answer = _ask(output, Workspace(workspace), question, Options())
    output.say(as_text.plan(answer.plan, with_steps=False))
    if answer.plan.status != Status.SOLVED:
        output.result(as_json.run(answer, None, video))
        raise Exit(EXIT_STATUS[answer.plan.status])
    with output.progress() as progress:
        log = solving.run(answer.plan, video=video, gui=gui, progress=progress)
    output.say([*as_text.run(log), *([f"Video: {video}"] if video else [])])
    output.result(as_json.run(answer, log, video))
    raise Exit(0 if log.success else 1)


def _ask(output: Output, space: Workspace, question: Question, options: Options) -> solving.Answer:
    with output.waiting("Planning"):
        answer = solving.plan(space, question, options)
    for note in answer.notes:
        output.note(note)
    return answer
