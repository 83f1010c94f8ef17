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
VerboseOption = Annotated[
    bool, Option("--verbose", "-v", help="Also list the operators, or the steps in PDDL.")
]
ObjectsOption = Annotated[
    Path | None,
    Option(metavar="FILE", help="JSON that names and boxes the objects, for hard scenes."),
]
PerceiverOption = Annotated[
    str | None, Option(metavar="neural|colour", help="How a video's objects are seen [neural].")
]
ModelsOption = Annotated[
    Path | None,
    Option(
        metavar="DIR",
        envvar="DEMO2PLAN_MODELS",
        help="A folder with the networks' weights, in place of a download.",
    ),
]
PlannedRobotOption = Annotated[
    str | None,
    Option(metavar="NAME", help="Heed this robot's experience: tiago, panda, or your own."),
]
FewestMovesOption = Annotated[
    bool, Option("--fewest-moves", help="Count moves, in place of the demonstrated costs.")
]
JobsOption = Annotated[int | None, Option(min=1, metavar="N", help="Cores to use [all].")]
SchedulerOption = Annotated[str | None, Option(metavar="ADDRESS", help="A Dask cluster's.")]
DemoArgument = Annotated[str, Argument(help="A demonstration, as `demos` lists it.")]
GoalArgument = Annotated[
    str,
    Argument(
        help='Such as "red on green on blue, apple in bowl, drawer is not open", '
        "a photo, or @NAME for how that demonstration ended."
    ),
]
SceneOption = Annotated[
    str | None,
    Option(
        help="How things start: written like a goal, a scene file (.json), a photo, @NAME for how "
        "that demonstration ended, or @NAME:start. Without it, each block starts on the table."
    ),
]
FactOption = Annotated[
    list[str] | None,
    Option(metavar="TEXT", help='A fact of your own, such as "lighter red green". Repeatable.'),
]
SurfaceOption = Annotated[
    list[str] | None, Option(metavar="NAME", help="A name that is a tray or plate. Repeatable.")
]


ContainerOption = Annotated[
    list[str] | None, Option(metavar="NAME", help="A name that is a bowl or box. Repeatable.")
]
TypeOption = Annotated[
    list[str] | None,
    Option("--type", metavar="NAME=TYPE", help="An object's type, as in apple=fruit. Repeatable."),
]
