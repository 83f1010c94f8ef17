"""The commands that show demo2plan a demonstration: `add` and `record`."""

import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from demo2plan.cli.options import (
    DEFAULT_WORKSPACE,
    ContainerOption,
    FactOption,
    JobsOption,
    JsonOption,
    ModelsOption,
    ObjectsOption,
    PerceiverOption,
    SchedulerOption,
    TypeOption,
    VerboseOption,
    WorkspaceOption,
)
from demo2plan.cli.output import Output, short
from demo2plan.cli.remedies import remedy_text, with_remedy
from demo2plan.project import Project
from demo2plan.results import json as as_json
from demo2plan.results.demos import Demo
from demo_capture.track_log.options import DEFAULT_BLOCK_SIZE_M
from world_model.doubts import Concern
from world_model.errors import InputError, Remedy

_GUESSES = (Concern.FRAME_TAKEN, Concern.HANDS_TAKEN, Concern.UNIT_TAKEN)


def add(
    files: Annotated[
        list[Path], Argument(help="Videos, or track logs: CSV, TRC, C3D or ROS bags.")
    ],
    objects: ObjectsOption = None,
    name: Annotated[str | None, Option(help="Instead of the file's own name.")] = None,
    fact: FactOption = None,
    block_size: Annotated[
        float, Option(metavar="METRES", help="About how wide a track log's blocks are.")
    ] = DEFAULT_BLOCK_SIZE_M,
    hand: Annotated[
        list[str] | None, Option(metavar="NAME", help="A hand among a log's tracks. It may repeat.")
    ] = None,
    up: Annotated[
        str | None, Option(metavar="AXIS", help="A log's way up, such as y, -z or 0,-0.7,-0.7.")
    ] = None,
    units: Annotated[
        str | None, Option(metavar="UNIT", help="Of a log's positions: m, dm, cm, mm, in or ft.")
    ] = None,
    view: Annotated[
        str | None,
        Option(
            metavar="RIGHT,AWAY", help="A log's axes to the viewer's right and away, like x,-z."
        ),
    ] = None,
    keep: Annotated[
        bool, Option("--keep", help="Keep it even if no move is found, to `correct` it.")
    ] = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    json: JsonOption = False,
    container: ContainerOption = None,
    types: TypeOption = None,
    perceiver: PerceiverOption = None,
    models: ModelsOption = None,
    jobs: JobsOption = None,
    scheduler: SchedulerOption = None,
    verbose: VerboseOption = False,
) -> None:
    output = Output(json)
    if name is not None and len(files) > 1:
        raise InputError("--name names one demonstration, so give it with one file.")
    with output.project(workspace, models) as project:
        outcomes = project.add_all(
            files,
            name=name,
            objects=objects,
            facts=fact or (),
            block_size_m=block_size,
            keep=keep,
            containers=container or (),
            types=types or (),
            perceiver=perceiver,
            hands=hand or (),
            up=up,
            units=units,
            view=view,
            jobs=jobs,
            scheduler=scheduler,
        )
    demos, status = [], 0
    for outcome in outcomes:
        if isinstance(outcome, Demo):
            demos.append(outcome)
            tell_demo(output, project, outcome, verbose)
        elif len(files) == 1:
            raise outcome
        else:
            output.note(with_remedy(outcome))
            status = max(status, 2 if isinstance(outcome, InputError) else 1)
    output.result(demos_json(project, demos))
    raise Exit(status)


def record(
    name: Annotated[str | None, Argument(help="A name for the demonstration.")] = None,
    camera: Annotated[
        str, Option(metavar="INDEX|URL|FILE", help="A webcam, a stream, or a file played as one.")
    ] = "0",
    objects: ObjectsOption = None,
    fact: FactOption = None,
    seconds: Annotated[float | None, Option(help="Start at once, and stop after so long.")] = None,
    no_preview: Annotated[
        bool, Option("--no-preview", help="Open no window: start at once; Ctrl-C stops.")
    ] = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    json: JsonOption = False,
    perceiver: PerceiverOption = None,
    models: ModelsOption = None,
    verbose: VerboseOption = False,
) -> None:
    output = Output(json)
    with output.project(workspace, models) as project:
        demo = project.record(
            name,
            camera=camera,
            objects=objects,
            facts=fact or (),
            seconds=seconds,
            preview=not no_preview,
            tell=output.note,
            perceiver=perceiver,
        )
    tell_demo(output, project, demo, verbose)
    output.result(demos_json(project, [demo]))


def tell_demo(output: Output, project: Project, demo: Demo, verbose: bool = False) -> None:
    output.say([demo.text(verbose=verbose), f"In PDDL: {short(project.workspace / 'domain.pddl')}"])
    if nouns := [f"--type {o.name}={o.noun}" for o in demo.shown.objects if o.noun and not o.type]:
        accepting = f"demo2plan correct {demo.name} {' '.join(nouns)}"
        place = shlex.quote(short(project.workspace))
        output.say([f"To keep these rules to such things, make them types: {accepting} -w {place}"])
    output.note(*demo.warnings)
    if any(doubt.concern in _GUESSES for doubt in demo.shown.doubts):
        output.note(remedy_text(Remedy.SETTLE_THE_LOG, {}))
    for slip in demo.slips:
        facts = {
            "demo": slip.demo,
            "move": slip.wrong.number,
            "workspace": short(project.workspace),
        }
        output.note(remedy_text(Remedy.CONFIRM_A_MOVE, facts))


def demos_json(project: Project, demos: Sequence[Demo]) -> as_json.Json:
    each = [demo.to_json() for demo in demos]
    changes = [content.pop("changes") for content in each]
    rules = [content.pop("rules") for content in each]
    distinct = {content["name"]: content for content in each}
    return {
        "demos": list(distinct.values()),
        "domain": str(project.workspace / "domain.pddl"),
        "rules": rules[-1] if rules else [],
        "changes": changes,
    }
