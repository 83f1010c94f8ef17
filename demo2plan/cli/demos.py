"""The commands that show and mend what was seen: `demos`, `correct`, `remove` and `tree`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from demo2plan.cli.add import demos_json, tell_demo
from demo2plan.cli.options import DEFAULT_WORKSPACE, DemoArgument, JsonOption, WorkspaceOption
from demo2plan.cli.output import Output, short
from demo2plan.output import json as as_json
from demo2plan.output import text as as_text
from demo2plan.results import Demo
from demo2plan.workspace import demos as teaching
from demo2plan.workspace.corrections import (
    AddSurface,
    Correction,
    Drop,
    Insert,
    Redirect,
    Rename,
    Restart,
)
from demo2plan.workspace.files import write_whole
from demo2plan.workspace.labels import labels_text, train_tree
from demo2plan.workspace.sources import is_track_log
from demo2plan.workspace.store import StoredDemo, Workspace
from planner.goals import parse_scene
from segmentation.tree import rules
from world_model.demonstration import Demonstration
from world_model.english import counted
from world_model.errors import InputError
from world_model.recording import ObservedMove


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
    output, space = Output(json), teaching.opened(workspace)
    if video and name is None:
        raise InputError("--video draws one demonstration, so name it: demos NAME --video FILE.")
    stored = space.demos() if name is None else [space.demo(space.find(name))]
    shown = [demo.demonstration for demo in stored]
    if name is None:
        output.say(as_text.demo_list(shown) if shown else [f"{space.root} has none yet."])
    else:
        warnings = (f"  Warning: {warning}" for warning in shown[0].warnings)
        output.say([*as_text.demo(shown[0]), *warnings, "", *as_text.segments(shown[0])])
    if labels:
        if labels.exists():
            raise InputError(f"{labels} exists, and may hold your labels. Give a new name.")
        write_whole(labels, labels_text(space, [demo.name for demo in stored]).encode())
        output.note(f"Wrote {labels}")
    if video:
        _draw(output, space, stored[0], video)
        output.note(f"Wrote {video}")
    output.result({"demos": [as_json.demo(demonstration) for demonstration in shown]})


def correct(
    name: DemoArgument,
    move: Annotated[int | None, Option(metavar="N", help="The move to change, from 1.")] = None,
    onto: Annotated[str | None, Option(metavar="X", help="What the block really went on.")] = None,
    drop: Annotated[bool, Option("--drop", help="That move never happened.")] = False,
    insert: Annotated[str | None, Option(metavar="OBJECT", help="A missed move's block.")] = None,
    at: Annotated[float | None, Option(metavar="SECONDS", help="When it was let go.")] = None,
    start: Annotated[str | None, Option(metavar="SCENE", help="How the blocks began.")] = None,
    rename: Annotated[str | None, Option(metavar="OLD=NEW", help="Rename an object.")] = None,
    surface: Annotated[
        str | None, Option(metavar="NAME", help="Add a tray or plate, for --onto to name.")
    ] = None,
    undo: Annotated[bool, Option("--undo", help="Take the last correction back.")] = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    json: JsonOption = False,
) -> None:
    output, space = Output(json), teaching.opened(workspace)
    shown = space.demo(space.find(name)).demonstration
    corrections: list[Correction] = [AddSurface(_word(surface))] if surface else []
    match move, onto, drop, insert, at, start, rename:
        case int(), str(), False, None, None, None, None:
            wrong = _numbered(shown, move)
            corrections.append(Redirect(wrong.block, wrong.release_s, _word(onto)))
        case int(), None, True, None, None, None, None:
            wrong = _numbered(shown, move)
            corrections.append(Drop(wrong.block, wrong.release_s))
        case None, str(), False, str(), float(), None, None:
            corrections.append(Insert(_word(insert), at, _word(onto)))
        case None, None, False, None, None, str(), None:
            surfaces = [*shown.first_scene.surfaces, *([_word(surface)] if surface else [])]
            corrections.append(Restart(dict(parse_scene(start, surfaces).on)))
        case None, None, False, None, None, None, str() if "=" in rename:
            old, _, new = rename.partition("=")
            corrections.append(Rename(_word(old), _word(new)))
        case None, None, False, None, None, None, None if surface or undo:
            pass
        case _:
            raise InputError(
                "Give one correction: --move N --onto X, --move N --drop, "
                "--insert OBJECT --onto X --at SECONDS, --start SCENE, --rename OLD=NEW or --undo."
            )
    if undo and corrections:
        raise InputError("Give --undo by itself, and then the new correction.")
    demo = Demo(
        teaching.undo(space, shown.name)
        if undo
        else teaching.correct(space, shown.name, corrections)
    )
    tell_demo(output, space, demo)
    output.result(demos_json(space, [demo]))


def remove(
    name: DemoArgument, workspace: WorkspaceOption = DEFAULT_WORKSPACE, json: JsonOption = False
) -> None:
    output, space = Output(json), teaching.opened(workspace)
    kept_in, relearned = teaching.remove(space, space.find(name))
    output.say([f"Removed. Its files are in {short(kept_in)} until you delete them."])
    _tell(output, relearned)
    output.result({"demos": [as_json.demo(demo.demonstration) for demo in space.demos()]})


def tree(
    train: Annotated[
        Path | None,
        Option(metavar="LABELS", help="Fit one to a CSV of demo,hand,activity,start_s,end_s."),
    ] = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    json: JsonOption = False,
) -> None:
    output, space = Output(json), teaching.opened(workspace)
    relearned = teaching.adopt_tree(space, train_tree(space, train)) if train else None
    own = space.tree_path.exists()
    origin = f"your labels ({short(space.tree_path)})" if own else "synthetic motions"
    sentences = rules(space.tree())
    output.say([f"Trained on {origin}. A hand's activity is:", *(f"  {s}" for s in sentences)])
    if relearned:
        _tell(output, relearned)
    output.result({"rules": sentences})


def _tell(output: Output, relearned: teaching.Relearned) -> None:
    output.note(*as_text.edits_kept(relearned))
    output.say(as_text.relearned(relearned))


def _draw(output: Output, workspace: Workspace, demo: StoredDemo, video: Path) -> None:
    from demo_capture import overlay  # Brings in OpenCV and FFmpeg.

    source = workspace.folder(demo.name) / demo.source
    if video.resolve().is_relative_to(source.parent.parent):
        raise InputError(f"{video} is among the stored demonstrations. Write it elsewhere.")
    recording = teaching.corrected_tracks(workspace, demo)
    with output.progress() as progress:
        if is_track_log(source):
            overlay.annotate_log(recording, demo.demonstration, video, progress)
        else:
            overlay.annotate_video(source, recording, demo.demonstration, video, progress)


def _numbered(shown: Demonstration, number: int) -> ObservedMove:
    if not 1 <= number <= len(shown.moves):
        moves = counted(len(shown.moves), "move")
        raise InputError(f"There is no move {number}: {shown.name} has {moves}, numbered from 1.")
    return shown.moves[number - 1]


def _word(typed: str) -> str:
    return typed.strip().lower()
