"""`quickstart`: a sample video through every stage."""

import shlex
import shutil
import sys
from importlib.resources import as_file, files
from pathlib import Path

from typer import Exit

from demo2plan.cli.add import tell_demo
from demo2plan.cli.options import JsonOption, WorkspaceOption
from demo2plan.cli.output import Output, short
from world_model.errors import SetupError


def quickstart(
    workspace: WorkspaceOption = Path("sample-workspace"), json: JsonOption = False
) -> None:
    output = Output(json)
    output.say(["Watching the sample, a synthetic video of a rendered hand."])
    with as_file(files("demo2plan") / "sample.mp4") as sample, output.project(workspace) as project:
        demo = project.add(sample, perceiver="colour")  # Which needs no download.
    tell_demo(output, project, demo)

    blocks = list(demo.objects)
    goal = " on ".join(blocks)
    found = project.plan(goal, buildable=True)
    output.say(["", f'Planning "{goal}", which was never shown.', str(found)])
    done = None
    try:
        with output.project(workspace) as project:
            done = project.run(found, video=project.workspace / "run.mp4")
        output.say([str(done)])
    except SetupError as error:  # All else can still be tried.
        output.note(f"The robot was left out. {error}")
    output.say(_next_steps(project.workspace, done.video if done else None, demo.name, blocks))
    report = project.report()
    output.say(["", f"See all of this in one page: {short(report)}"])
    results = {"domain": project.domain(), "plan": found, "run": done}
    output.result(
        {k: part and part.to_json() for k, part in results.items()} | {"report": str(report)}
    )
    raise Exit(0 if done is None or done.success else 1)


def _next_steps(workspace: Path, video: Path | None, demo: str, blocks: list[str]) -> list[str]:
    here = f"-w {shlex.quote(short(workspace))}"
    return [
        "",
        f"Read the domain:  {short(workspace / 'domain.pddl')}",
        *([f"Watch the robot:  {short(video)}"] if video else []),
        "Then try:",
        *([] if shutil.which("demo2plan") else [f"  {_activation()}"]),
        f"  demo2plan demos {demo} --video seen.mp4 {here}",
        f'  demo2plan plan "{" on ".join(reversed(blocks))}" --scene @{demo} {here}',
        f'  demo2plan run "{" on ".join(blocks[:2])}" --fault slip:{blocks[0]} {here}',
        f"  demo2plan studio {here}",
        "  demo2plan record        # your own blocks, with a webcam",
        "  demo2plan add VIDEO     # or filmed with a phone",
    ]


def _activation() -> str:
    script = short(Path(sys.executable).with_name("activate"))
    return script if sys.platform == "win32" else f"source {shlex.quote(script)}"
