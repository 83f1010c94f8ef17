"""The commands that show and mend what was seen: `demos`, `correct`, `remove` and `tree`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from demo2plan.cli.add import demos_json, tell_demo
from demo2plan.cli.options import (
    DEFAULT_WORKSPACE,
    ContainerOption,
    DemoArgument,
    JsonOption,
    TypeOption,
    VerboseOption,
    WorkspaceOption,
)
from demo2plan.cli.output import Output, short
from demo2plan.output import text as as_text
from demo2plan.project import Project
from world_model.errors import InputError


def demos(
    name: Annotated[str | None, Argument(help="One to show in full.")] = None,
    video: Annotated[
        Path | None, Option(metavar="FILE", help="Write it as an MP4 with what was seen drawn on.")
    ] = None,
    labels: Annotated[
        Path | None, Option(metavar="FILE", help="Write the segments as a CSV for `tree --train`.")
    ] = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    json: JsonOption = False,
) -> None:
    output = Output(json)
    with output.project(workspace) as project:
        found = project.demos(name, video=video, labels=labels)
    shown = [demo._shown for demo in found]
    if name is None:
        output.say(as_text.demo_list(shown) if shown else [f"{project.workspace} has none yet."])
    else:
        warnings = (f"  {warning}" for warning in found[0].warnings)
        output.say([str(found[0]), *warnings, "", *as_text.segments(shown[0])])
    output.note(*(f"Wrote {path}" for path in (labels, video) if path))
    output.result({"demos": [demo.to_json() for demo in found]})


def correct(
    name: DemoArgument,
    move: Annotated[int | None, Option(metavar="N", help="The move to change, from 1.")] = None,
    onto: Annotated[
        str | None, Option(metavar="X", help="Where it really went, or 'a and b'.")
    ] = None,
    drop: Annotated[bool, Option("--drop", help="That move never happened.")] = False,
    meant: Annotated[bool, Option("--meant", help="That move was no slip.")] = False,
    insert: Annotated[str | None, Option(metavar="OBJECT", help="A missed move's block.")] = None,
    at: Annotated[float | None, Option(metavar="SECONDS", help="When it was let go.")] = None,
    start: Annotated[str | None, Option(metavar="SCENE", help="How the blocks began.")] = None,
    rename: Annotated[str | None, Option(metavar="OLD=NEW", help="Rename an object.")] = None,
    surface: Annotated[
        str | None, Option(metavar="NAME", help="Add a tray or plate, for --onto to name.")
    ] = None,
    container: ContainerOption = None,
    types: TypeOption = None,
    kinds: Annotated[
        list[str] | None,
        Option("--kind", metavar="NAME=KIND", help="Make it a block, a surface or a container."),
    ] = None,
    forget: Annotated[
        str | None, Option(metavar="NAME", help="What was taken for this object is none.")
    ] = None,
    on_top: Annotated[
        bool, Option("--on-top", help="It went onto the container, not into it.")
    ] = False,
    undo: Annotated[bool, Option("--undo", help="Take the last correction back.")] = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    json: JsonOption = False,
    verbose: VerboseOption = False,
) -> None:
    output, project = Output(json), Project(workspace)
    old, sign, new = (rename or "").partition("=")
    if rename is not None and not sign:
        raise InputError("Give one correction. A new name is written --rename OLD=NEW.")
    demo = project.correct(
        name,
        move=move,
        onto=onto,
        on_top=on_top,
        drop=drop,
        insert=insert,
        at_s=at,
        start=start,
        rename=(old, new) if sign else None,
        surface=surface,
        containers=container or (),
        types=types or (),
        undo=undo,
        kinds=kinds or (),
        forget=forget,
        meant=meant,
    )
    tell_demo(output, project, demo, verbose)
    output.result(demos_json(project, [demo]))


def remove(
    name: DemoArgument,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    json: JsonOption = False,
    verbose: VerboseOption = False,
) -> None:
    output, removal = Output(json), Project(workspace).remove(name)
    output.note(*removal.warnings)
    output.say(
        [
            f"Removed. Its files are in {short(removal.kept_in)} until you delete them.",
            removal.text(verbose=verbose),
        ]
    )
    output.result(removal.to_json())


def tree(
    train: Annotated[
        Path | None,
        Option(metavar="LABELS", help="Fit one to a CSV of demo,hand,activity,start_s,end_s."),
    ] = None,
    reset: Annotated[bool, Option("--reset", help="Go back to the shipped tree.")] = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    json: JsonOption = False,
    verbose: VerboseOption = False,
) -> None:
    output, found = Output(json), Project(workspace).tree(train, reset=reset)
    output.note(*found.warnings)
    output.say([found.text(verbose=verbose)])
    output.result(found.to_json())
