"""The commands that show demo2plan a demonstration: `add` and `record`."""

import math
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from demo2plan.cli.options import (
    DEFAULT_WORKSPACE,
    FactOption,
    JsonOption,
    ObjectsOption,
    WorkspaceOption,
)
from demo2plan.cli.output import Output, short
from demo2plan.output import json as as_json
from demo2plan.results import Demo
from demo2plan.workspace.sources import Source
from demo2plan.workspace.store import Workspace
from demo_capture.objects_file import read_objects
from demo_capture.track_reading import DEFAULT_BLOCK_SIZE_M
from world_model.errors import InputError, NothingDemonstratedError
from world_model.facts import parse_facts


def add(
    files: Annotated[list[Path], Argument(help="Videos, or track logs ending in .csv.")],
    objects: ObjectsOption = None,
    name: Annotated[str | None, Option(help="Instead of the file's own name.")] = None,
    fact: FactOption = None,
    block_size: Annotated[
        float, Option(metavar="METRES", help="The width of a track log's blocks.")
    ] = DEFAULT_BLOCK_SIZE_M,
    keep: Annotated[
        bool, Option("--keep", help="Keep it even if no move is found, to `correct` it.")
    ] = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    json: JsonOption = False,
) -> None:
    output, space = Output(json), Workspace(workspace)
    if name is not None and len(files) > 1:
        raise InputError("--name names one demonstration, so give it with one file.")
    parse_facts(fact or ())
    for path in files * (len(files) > 1):  # So that none fails after the others' long work.
        Source(path, read_objects(objects) if objects else None, block_size).check()
    demos, status = [], 0
    with output.project(workspace) as project:
        for path in files:
            try:
                demo = project.add(
                    path,
                    name=name,
                    objects=objects,
                    facts=fact or (),
                    block_size_m=block_size,
                    keep=keep,
                )
            except (InputError, NothingDemonstratedError) as error:
                if len(files) == 1:
                    raise
                output.note(str(error))
                status = max(status, 2 if isinstance(error, InputError) else 1)
            else:
                demos.append(demo)
                tell_demo(output, space, demo)
    output.result(demos_json(space, demos))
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
) -> None:
    output, space = Output(json), Workspace(workspace)
    if seconds is not None and not (math.isfinite(seconds) and seconds > 0):
        raise InputError("--seconds must be over 0.")
    known = read_objects(objects) if objects else None
    parse_facts(fact or ())  # A typing error should not cost a take.
    take_name = space.free_name("take" if name is None else name, exactly=name is not None)
    from demo2plan.recording_session import RecordingSession  # MediaPipe is slow to import.

    session = RecordingSession(space, take_name, known, output.note)
    take = session.record(camera, seconds, preview=not no_preview)
    if take.path is None:
        raise NothingDemonstratedError("Nothing was recorded.")
    command = shlex.join(["demo2plan", "add", str(take.path), "-w", str(workspace)])
    kept = f"The video is kept. To learn from it: {command}"
    if not take.wanted:
        raise NothingDemonstratedError(f"You quit, so nothing was learned. {kept}")
    try:
        with output.project(workspace) as project:
            demo = project.add(take.path, name=take_name, objects=objects, facts=fact or ())
    except BaseException:
        output.note(kept)
        raise
    take.path.unlink()  # The demonstration has its own copy now.
    tell_demo(output, space, demo)
    output.result(demos_json(space, [demo]))


def tell_demo(output: Output, workspace: Workspace, demo: Demo) -> None:
    output.say([str(demo), f"In PDDL: {short(workspace.domain_path)}"])
    output.note(*demo.warnings)


def demos_json(workspace: Workspace, demos: Sequence[Demo]) -> as_json.Json:
    each = [demo.to_json() for demo in demos]
    changes = [content.pop("changes") for content in each]
    distinct = {content["name"]: content for content in each}
    return {
        "demos": list(distinct.values()),
        "domain": str(workspace.domain_path),
        "changes": changes,
    }
