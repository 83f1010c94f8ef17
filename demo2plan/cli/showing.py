"""The commands that show demo2plan a demonstration: `add` and `record`."""

import math
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from demo2plan import teaching
from demo2plan.cli import as_json, as_text
from demo2plan.cli.options import (
    DEFAULT_WORKSPACE,
    FactOption,
    JsonOption,
    ObjectsOption,
    WorkspaceOption,
)
from demo2plan.cli.output import Output, short
from demo2plan.sources import Source
from demo2plan.teaching import Relearned, Taught
from demo2plan.workspace import Workspace
from demo_capture.objects_file import read_objects
from demo_capture.track_reading import DEFAULT_BLOCK_SIZE_M
from world_model.english import counted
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
    """Learn from videos or track logs of blocks being moved."""
    output, space = Output(json), Workspace(workspace)
    if name is not None and len(files) > 1:
        raise InputError("--name names one demonstration, so give it with one file.")
    known = read_objects(objects) if objects else None
    facts = parse_facts(fact or ())
    sources = [Source(path, known, block_size) for path in files]
    for source in sources:
        source.check()
    lessons, status = [], 0
    for source in sources:
        try:
            with output.progress() as progress:
                lessons.append(
                    teaching.add(space, source, name, facts, keep_empty=keep, progress=progress)
                )
        except (InputError, NothingDemonstratedError) as error:
            if len(sources) == 1:
                raise
            output.note(str(error))
            status = max(status, 2 if isinstance(error, InputError) else 1)
        else:
            tell_lesson(output, space, lessons[-1])
    output.result(lessons_json(space, lessons))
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
    """Record a demonstration with a camera, and learn from it."""
    output, space = Output(json), Workspace(workspace)
    if seconds is not None and not (math.isfinite(seconds) and seconds > 0):
        raise InputError("--seconds must be over 0.")
    known = read_objects(objects) if objects else None
    facts = parse_facts(fact or ())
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
        with output.progress() as progress:
            source = Source(take.path, known)
            lesson = teaching.add(space, source, take_name, facts, progress=progress)
    except BaseException:
        output.note(kept)
        raise
    take.path.unlink()  # The demonstration has its own copy now.
    tell_lesson(output, space, lesson)
    output.result(lessons_json(space, [lesson]))


def tell_lesson(output: Output, workspace: Workspace, lesson: Taught) -> None:
    shown = lesson.demonstration
    if lesson.known_before:
        output.note(f"{shown.name} was added before, and counts once.")
    output.say(as_text.demo(shown))
    for warning in (*shown.warnings, *as_text.set_aside(lesson.relearned.learned, shown.name)):
        output.note(f"Warning: {warning}")
    tell_relearned(output, workspace, lesson.relearned)


def tell_relearned(output: Output, workspace: Workspace, relearned: Relearned) -> None:
    if relearned.edits_kept_in:
        output.note(f"Your edited domain was saved as {relearned.edits_kept_in}")
    operators = counted(len(relearned.learned.operators), "operator")
    output.say(as_text.changes(relearned.changes))
    output.say([f"The domain has {operators}: {short(workspace.domain_path)}"])


def lessons_json(workspace: Workspace, lessons: Sequence[Taught]) -> as_json.Json:
    demos = {lesson.demonstration.name: as_json.demo(lesson.demonstration) for lesson in lessons}
    return {
        "demos": list(demos.values()),
        "domain": str(workspace.domain_path),
        "changes": [as_json.changes(lesson.relearned.changes) for lesson in lessons],
    }
