"""The commands that use what was learned: `plan`, `run` and `film`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from demo2plan.cli.options import (
    DEFAULT_WORKSPACE,
    ContainerOption,
    FactOption,
    FewestMovesOption,
    GoalArgument,
    JsonOption,
    ModelsOption,
    PlannedRobotOption,
    SceneOption,
    SurfaceOption,
    TypeOption,
    VerboseOption,
    WorkspaceOption,
)
from demo2plan.cli.output import Output, short
from demo2plan.cli.remedies import remedy_text
from demo2plan.cli.solve import EXIT_STATUS, EngineOption, OptimalOption, TimeoutOption
from demo2plan.project import Project
from demo2plan.requests.question import is_photo
from demo2plan.results.plans import Plan
from demo2plan.views.film.settings import DEFAULT_SIZE_PX, video_size_px
from planner.solver import Options, Status
from world_model.errors import Remedy

_FAULT_HELP = (
    "Make it go wrong, once: slip:BLOCK, knock:BLOCK, remove:BLOCK, undo:BLOCK, or "
    "offset:BLOCK:DX,DY,DZ (cm to the robot's right, away from it, and up). Repeatable."
)
_NOISE_HELP = "The standard deviation of every release's sideways error."
_SENSOR_NOISE_HELP = "The standard deviation of every position that the robot measures."
_ROBOT_HELP = "tiago or panda, which are simulated, or your own as MODULE:CLASS or FILE.py:CLASS."
_STEP_TIMEOUT_HELP = "How long your own robot may take over one step."
_PLAN_HELP = "Follow this plan, of the full or the compact domain, in place of searching for one."
_NO_EXPERIENCE_HELP = "Plan as if the robot had learned nothing. It still learns from this run."
_DEFAULT_SIZE = "x".join(map(str, DEFAULT_SIZE_PX))

SizeOption = Annotated[str, Option(metavar="WxH", help="The video's size, as 1280x720 or 720p.")]


def plan(
    goal: GoalArgument,
    scene: SceneOption = None,
    surface: SurfaceOption = None,
    fact: FactOption = None,
    container: ContainerOption = None,
    types: TypeOption = None,
    optimal: OptimalOption = False,
    timeout: TimeoutOption = Options.timeout_s,
    engine: EngineOption = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    json: JsonOption = False,
    models: ModelsOption = None,
    verbose: VerboseOption = False,
    robot: PlannedRobotOption = None,
    fewest_moves: FewestMovesOption = False,
) -> None:
    output = Output(json)
    with redirect_stdout(sys.stderr), _planning(output, workspace, models, goal, scene) as project:
        found = project.plan(
            goal,
            scene,
            surfaces=surface or (),
            facts=fact or (),
            containers=container or (),
            types=types or (),
            optimal=optimal,
            timeout_s=timeout,
            engine=engine,
            robot=robot,
            fewest_moves=fewest_moves,
        )
    output.note(*found.warnings)
    found = _with_remedies(found)
    output.report(found, f"In PDDL: {short(found.problem_path.parent)}", verbose=verbose)
    raise Exit(EXIT_STATUS[Status(found.status)])


def run(
    goal: GoalArgument,
    scene: SceneOption = None,
    surface: SurfaceOption = None,
    fact: FactOption = None,
    container: ContainerOption = None,
    types: TypeOption = None,
    video: Annotated[Path | None, Option(metavar="FILE", help="Film the run as an MP4.")] = None,
    gui: Annotated[bool, Option("--gui", help="Watch it in PyBullet's viewer.")] = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    json: JsonOption = False,
    fault: Annotated[list[str] | None, Option(metavar="KIND:BLOCK", help=_FAULT_HELP)] = None,
    noise: Annotated[float, Option(metavar="CM", help=_NOISE_HELP)] = 0.0,
    seed: Annotated[
        int, Option(min=0, metavar="N", help="On one machine, a seed repeats a run.")
    ] = 0,
    no_recover: Annotated[bool, Option("--no-recover", help="Stop at the first failure.")] = False,
    no_prevent: Annotated[
        bool, Option("--no-prevent", help="Let go even if the causal model foresees a fall.")
    ] = False,
    models: ModelsOption = None,
    robot: Annotated[str, Option(metavar="NAME", help=_ROBOT_HELP)] = "tiago",
    sensor_noise: Annotated[float, Option(metavar="MM", help=_SENSOR_NOISE_HELP)] = 0.0,
    video_size: SizeOption = _DEFAULT_SIZE,
    step_timeout: Annotated[float, Option(metavar="S", help=_STEP_TIMEOUT_HELP)] = 60.0,
    plan_file: Annotated[Path | None, Option("--plan", metavar="FILE", help=_PLAN_HELP)] = None,
    no_experience: Annotated[bool, Option("--no-experience", help=_NO_EXPERIENCE_HELP)] = False,
    fewest_moves: FewestMovesOption = False,
) -> None:
    from demo2plan.services.robots import robot_from
    from executor.faults import Faults, parse_faults

    output = Output(json)
    # A typing error should not wait for the planner.
    Faults(parse_faults(fault or ()), noise, seed, sensor_noise)
    video_size_px(video_size)
    # Whatever a user's robot prints must not mix with the result.
    with redirect_stdout(sys.stderr), _planning(output, workspace, models, goal, scene) as project:
        performer = robot_from(robot, step_timeout)
        found = project.plan(
            goal,
            scene,
            surfaces=surface or (),
            facts=fact or (),
            containers=container or (),
            types=types or (),
            robot=performer,
            steps=plan_file,
            fewest_moves=fewest_moves,
            experience=not no_experience,
        )
    output.note(*found.warnings)
    output.say([str(_with_remedies(found))])
    with redirect_stdout(sys.stderr), output.project(workspace) as project:
        done = project.run(
            found,
            faults=fault or (),
            noise_cm=noise,
            seed=seed,
            recover=not no_recover,
            prevent=not no_prevent,
            video=video,
            gui=gui,
            robot=performer,
            sensor_noise_mm=sensor_noise,
            video_size=video_size,
            experience=not no_experience,
        )
    output.note(*done.warnings)
    if done.record:
        output.say(
            [
                str(done),
                *done.experience_changes,
                f"Record: {short(done.record)}",
                *([f"Video: {video}"] if video else []),
            ]
        )
    output.result(done.to_json() | {"plan": _with_remedies(found).to_json()})
    raise Exit(EXIT_STATUS[Status(found.status)] or int(not done.success))


def film(
    video: Annotated[Path, Argument(metavar="FILE", help="The MP4 to write.")],
    number: Annotated[
        int | None,
        Option("--run", metavar="N", help="The run's number. The default is the latest."),
    ] = None,
    size: SizeOption = _DEFAULT_SIZE,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    json: JsonOption = False,
) -> None:
    output = Output(json)
    with output.project(workspace) as project:
        path = project.film(video, number, size=size)
    output.say([f"Video: {short(path)}"])
    output.result({"path": str(path)})


@contextmanager
def _planning(
    output: Output, workspace: Path, models: Path | None, *texts: str | None
) -> Iterator[Project]:
    """A project that shows a spinner, or its progress if a photo is to be read."""
    if any(map(is_photo, texts)):
        with output.project(workspace, models) as project:
            yield project
    else:
        with output.waiting("Planning"):
            yield Project(workspace)


def _with_remedies(found: Plan) -> Plan:
    """The plan with the options that might help added to its explanation."""
    if (why_not := found.why_not) is None:
        return found
    lacks = {Remedy.STATE_FACTS: found.missing_facts, Remedy.STATE_TYPES: found.missing_types}
    advice = [remedy_text(remedy, {"facts": facts}) for remedy, facts in lacks.items() if facts]
    advice += [remedy_text(Remedy.ALLOW_MORE_TIME, {})] * (found.status == Status.TIMEOUT)
    advice += [remedy_text(Remedy.IGNORE_EXPERIENCE, {})] * why_not.is_from_experience
    return replace(found, why_not=replace(why_not, text=" ".join([why_not.text, *advice])))
