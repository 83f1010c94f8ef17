"""`quickstart`: a sample video through every stage."""

import shlex
from importlib.resources import as_file, files
from pathlib import Path

from typer import Exit

from demo2plan import teaching
from demo2plan.cli import as_json, as_text
from demo2plan.cli.options import JsonOption, WorkspaceOption
from demo2plan.cli.output import Output, short
from demo2plan.cli.showing import tell_lesson
from demo2plan.posing import Question
from demo2plan.report import write_report
from demo2plan.running import Runner
from demo2plan.sources import Source
from demo2plan.workspace import Workspace
from executor.faults import NO_ADVERSITY
from planner.fast_downward import Status


def quickstart(
    workspace: WorkspaceOption = Path("sample-workspace"), json: JsonOption = False
) -> None:
    """Learn from a sample video, plan a tower that it never shows, and have the robot build it."""
    output, space = Output(json), Workspace(workspace)
    output.say(["Watching the sample, a synthetic video of a rendered hand."])
    with as_file(files("demo2plan") / "sample.mp4") as sample, output.progress() as progress:
        lesson = teaching.add(space, Source(sample), progress=progress)
    tell_lesson(output, space, lesson)

    blocks = list(lesson.demonstration.first_scene.on)
    goal = " on ".join(blocks)
    output.say(["", f'Planning "{goal}", which was never shown.'])
    runner = Runner(space)
    answer = runner.plan(Question(goal))
    found = answer.plan
    output.say(as_text.plan(found, with_steps=False))
    video, log, record = space.root / "run.mp4", None, None
    if found.status == Status.SOLVED:
        with output.progress() as progress:
            outcome = runner.run(answer, NO_ADVERSITY, video=video, progress=progress)
        log, record = outcome.log, outcome.record
        output.say(as_text.run(log))
        output.say(_next_steps(space, video, lesson.demonstration.name, blocks))
    report = write_report(space)
    output.say(["", f"See all of this in one page: {short(report)}"])
    output.result(
        {
            "domain": as_json.domain(lesson.relearned.learned, space.domain_path),
            "plan": as_json.plan(answer),
            "run": as_json.run(answer, log, video, record),
            "report": str(report),
        }
    )
    raise Exit(0 if log and log.success else 1)


def _next_steps(workspace: Workspace, video: Path, demo: str, blocks: list[str]) -> list[str]:
    here = f"-w {shlex.quote(short(workspace.root))}"
    return [
        "",
        f"Read the domain:  {short(workspace.domain_path)}",
        f"Watch the robot:  {short(video)}",
        "Then try:",
        f"  demo2plan demos {demo} --video seen.mp4 {here}",
        f'  demo2plan plan "{" on ".join(reversed(blocks))}" --scene @{demo} {here}',
        f'  demo2plan run "{" on ".join(blocks[:2])}" --fault slip:{blocks[0]} {here}',
        f"  demo2plan studio {here}",
        "  demo2plan record        # your own blocks, with a webcam",
        "  demo2plan add VIDEO     # or filmed with a phone",
    ]
