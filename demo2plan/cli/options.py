"""The options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

DEFAULT_WORKSPACE = Path("workspace")

WorkspaceOption = Annotated[
    Path, Option("--workspace", "-w", metavar="DIR", help="The folder of demonstrations.")
]
UnusedWorkspaceOption = Annotated[Path, Option("--workspace", "-w", hidden=True)]
JsonOption = Annotated[bool, Option("--json", help="Print one JSON object instead of text.")]
ObjectsOption = Annotated[
    Path | None,
    Option(metavar="FILE", help="JSON that names and boxes the objects, for hard scenes."),
]
DemoArgument = Annotated[str, Argument(help="A demonstration, as `demos` lists it.")]
GoalArgument = Annotated[
    str, Argument(help='Towers, top block first: "red on green on blue, yellow on table".')
]
SceneOption = Annotated[
    str | None,
    Option(
        help="How the blocks start, written like a goal, or @NAME for how that demonstration "
        "ended. Without it, each block of the goal starts on the table."
    ),
]
FactOption = Annotated[
    list[str] | None,
    Option(metavar="TEXT", help='A fact of your own, such as "lighter red green". Repeatable.'),
]
SurfaceOption = Annotated[
    list[str] | None, Option(metavar="NAME", help="A name that is a tray or plate. Repeatable.")
]
