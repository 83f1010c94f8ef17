"""The commands that use what was learned: `domain`, `plan` and `run`."""

from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from demo2plan import solving, teaching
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
from demo2plan.workspace import Workspace
from planner.fast_downward import Status

_EXIT_STATUS = {Status.SOLVED: 0, Status.UNSOLVABLE: 1, Status.TIMEOUT: 3}


def domain(workspace: WorkspaceOption = DEFAULT_WORKSPACE, json: JsonOption = False) -> None:
    """List the learned operators."""
    output, space = Output(json), Workspace(workspace)
    if not space.names() and not space.domain_path.exists():
        raise solving.nothing_learned(space)
    if space.domain_is_edited():
        output.note(f"You have edited {space.domain_path}. These are the operators as learned.")
        learned = teaching.learned_domain(space)
    else:
        with space.locked():
            learned = teaching.relearn(space).learned
    output.say([*as_text.domain(learned), f"In PDDL: {as_text.short(space.domain_path)}"])
    output.result(as_json.domain(learned, space.domain_path))


def plan(
    goal: GoalArgument,
    scene: SceneOption = None,
    surface: SurfaceOption = None,
    fact: FactOption = None,
    optimal: Annotated[bool, Option("--optimal", help="Accept only the cheapest plan.")] = False,
    timeout: Annotated[float, Option(metavar="SECONDS")] = solving.DEFAULT_TIMEOUT_S,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    json: JsonOption = False,
) -> None:
    """Plan how to reach a goal with the moves that were shown."""
    output, space = Output(json), Workspace(workspace)
    _mention_edits(output, space)
    with output.waiting("Planning"):
        found = solving.plan(
            space, goal, scene, surface or (), fact or (), optimal=optimal, timeout_s=timeout
        )
    output.say([*as_text.plan(found), f"In PDDL: {as_text.short(found.files.problem.parent)}"])
    output.result(as_json.plan(found))
    raise Exit(_EXIT_STATUS[found.status])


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
    output, space = Output(json), Workspace(workspace)
    _mention_edits(output, space)
    with output.waiting("Planning"):
        found = solving.plan(space, goal, scene, surface or (), fact or ())
    output.say(as_text.plan(found, with_steps=False))
    if found.status != Status.SOLVED:
        output.result(as_json.run(found, None, video))
        raise Exit(_EXIT_STATUS[found.status])
    with output.progress() as progress:
        log = solving.run(found, video=video, gui=gui, progress=progress)
    output.say([*as_text.run(log), *([f"Video: {video}"] if video else [])])
    output.result(as_json.run(found, log, video))
    raise Exit(0 if log.success else 1)


def _mention_edits(output: Output, workspace: Workspace) -> None:
    if workspace.domain_is_edited():
        output.note(f"Using {workspace.domain_path} as you have edited it.")
