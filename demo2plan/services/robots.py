"""The robot that a user names, and the name under which its experience is kept."""

from typing import TYPE_CHECKING, TypeAlias, cast

from demo2plan.workspace.experience import all_names, load_record, record_path
from demo2plan.workspace.store import Workspace
from executor.interfaces import Robot
from executor.user_robot import DEFAULT_TIMEOUT_S, GuardedRobot, load_robot
from planner.experience.competence import Competence

if TYPE_CHECKING:
    from executor.simulation.simulator import Simulator

Given: TypeAlias = "str | Robot | Simulator"
Performer: TypeAlias = "str | GuardedRobot | Simulator"
SIMULATED = ("tiago", "panda")


def robot_from(given: Given, timeout_s: float = DEFAULT_TIMEOUT_S) -> Performer:
    """A simulated robot's name stays a name, so that PyBullet is loaded only for a run."""
    if isinstance(given, str) and given.strip().lower() in SIMULATED:
        return given.strip().lower()
    robot = load_robot(given.strip()) if isinstance(given, str) else given
    if isinstance(robot, GuardedRobot) or (
        hasattr(robot, "furnish") and not isinstance(robot, type)
    ):
        return cast("GuardedRobot | Simulator", robot)
    return GuardedRobot(cast(Robot, robot), timeout_s)


def known_robot(workspace: Workspace, given: Given) -> Performer:
    """Where nothing is to move, the name of a robot that has experience will do."""
    if isinstance(given, str) and record_path(workspace, given.strip()).exists():
        return given.strip().lower() if given.strip().lower() in SIMULATED else given.strip()
    return robot_from(given)


def name_of(robot: Performer) -> str:
    """Its `name`, or else its class's. A plain simulator has that of its model."""
    if isinstance(robot, str):
        return robot
    own = robot.inner if isinstance(robot, GuardedRobot) else robot
    name = getattr(own, "name", None)
    return name.strip() if isinstance(name, str) and name.strip() else type(own).__name__


def is_simulated(robot: Performer) -> bool:
    return robot in SIMULATED if isinstance(robot, str) else not isinstance(robot, GuardedRobot)


def competence_of(workspace: Workspace, robot: Performer) -> Competence:
    return Competence(load_record(workspace, name_of(robot)))


def chosen_robot(workspace: Workspace, given: "Given | None") -> tuple[str, tuple[str, ...]]:
    """Its name, and those of the others with experience. If none is given and only one has
    experience, that is the one."""
    names = all_names(workspace)
    default = names[0] if len(names) == 1 else SIMULATED[0]
    name = default if given is None else name_of(known_robot(workspace, given))
    return name, tuple(other for other in names if other.casefold() != name.casefold())
