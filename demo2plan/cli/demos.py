"""The commands that show and mend what was seen: `demos`, `correct`, `remove` and `tree`."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import repeat
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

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
from demo2plan.cli.repeats import ORDER
from demo2plan.project import Project
from demo2plan.results import text as as_text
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
    shown = [demo.shown for demo in found]
    if name is None:
        output.say(
            as_text.demo_list(shown)
            if shown
            else [f"{project.workspace} has no demonstration yet."]
        )
    else:
        warnings = (f"  {warning}" for warning in found[0].warnings)
        output.say([str(found[0]), *warnings, "", *as_text.segments(shown[0])])
    output.note(*(f"Wrote {path}" for path in (labels, video) if path))
    output.result({"demos": [demo.to_json() for demo in found]})


def correct(
    context: Context,
    name: DemoArgument,
    move: Annotated[
        list[int] | None, Option(metavar="N", help="The move to change, from 1.")
    ] = None,
    event: Annotated[
        list[int] | None, Option(metavar="N", help="A change of state, from 1, for --drop.")
    ] = None,
    onto: Annotated[
        list[str] | None, Option(metavar="X", help="Where it really went, or 'a and b'.")
    ] = None,
    drop: Annotated[bool, Option("--drop", help="That never happened.")] = False,
    meant: Annotated[bool, Option("--meant", help="That move was no slip.")] = False,
    insert: Annotated[
        list[str] | None,
        Option(metavar="OBJECT", help="A missed move's block, or a state: 'drawer is open'."),
    ] = None,
    at: Annotated[list[float] | None, Option(metavar="SECONDS", help="When that was.")] = None,
    start: Annotated[list[str] | None, Option(metavar="SCENE", help="How things began.")] = None,
    rename: Annotated[list[str] | None, Option(metavar="OLD=NEW", help="Rename an object.")] = None,
    surface: Annotated[
        list[str] | None, Option(metavar="NAME", help="Add a tray or plate, for --onto to name.")
    ] = None,
    fact: Annotated[
        list[str] | None, Option(metavar="TEXT", help="In place of its facts. '' for none.")
    ] = None,
    container: ContainerOption = None,
    types: TypeOption = None,
    kinds: Annotated[
        list[str] | None,
        Option("--kind", metavar="NAME=KIND", help="Make it a block, a surface or a container."),
    ] = None,
    forget: Annotated[
        list[str] | None, Option(metavar="NAME", help="What was taken for this object is none.")
    ] = None,
    on_top: Annotated[
        bool, Option("--on-top", help="It went onto the container, not into it.")
    ] = False,
    undo: Annotated[bool, Option("--undo", help="Take the last mend back.")] = False,
    redo: Annotated[bool, Option("--redo", help="Make the mend that was undone again.")] = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    json: JsonOption = False,
    verbose: VerboseOption = False,
) -> None:
    output, project = Output(json), Project(workspace)
    if not all("=" in text for text in rename or ()):
        raise InputError("Give one correction. A new name is written --rename OLD=NEW.")
    if max(map(context.meta[ORDER].count, ("undo", "redo"))) > 1:
        raise InputError("Undo or redo one mend at a time.")
    values = {"move": move, "event": event, "insert": insert, "onto": onto, "at": at}
    flags = {"drop": drop, "meant": meant, "on_top": on_top}
    demo = project.correct(
        name,
        also=_by_transition(context.meta[ORDER], values, flags),
        start=", ".join(start) if start else None,
        rename=[text.partition("=")[::2] for text in rename or ()],
        surface=surface,
        containers=container or (),
        types=types or (),
        kinds=kinds or (),
        forget=forget,
        facts=None if fact is None else list(filter(str.strip, fact)),
        undo=undo,
        redo=redo,
    )
    tell_demo(output, project, demo, verbose)
    output.result(demos_json(project, [demo]))


def _by_transition(
    order: Sequence[str], values: Mapping[str, Sequence[object] | None], flags: Iterable[str]
) -> list[dict[str, object]]:
    """The options about each move or event. The next begins with a second subject, or a repeat."""
    given = {key: iter(own or ()) for key, own in values.items()}
    given |= dict.fromkeys(flags, repeat(True))
    transitions, subjects = [dict[str, object]()], {"move", "event", "insert"}
    for option in filter(given.__contains__, order):
        key = "at_s" if option == "at" else option
        if key in transitions[-1] or (key in subjects and subjects & transitions[-1].keys()):
            transitions.append({})
        transitions[-1][key] = next(given[option])
    return transitions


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
    output.report(found, warnings=found.warnings, verbose=verbose)
