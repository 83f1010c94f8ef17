"""Errors as the studio tells them: with its own remedies, and without the workspace's path."""

import os
import re
from pathlib import Path

from demo2plan.files import describe_os_error
from world_model.errors import Demo2PlanError, Remedy

_REMEDIES = {
    Remedy.ADD_A_DEMONSTRATION: "Show one on the Demonstrate page.",
    Remedy.BOX_THE_OBJECTS: "Click an object on the picture to add it.",
    Remedy.GIVE_THE_UNITS: 'Fill in "Unit" beside the log.',
    Remedy.NAME_A_SURFACE: "A tray carries many: make it a surface.",
    Remedy.NAME_THE_HANDS: 'Fill in "Hands" beside the log.',
    Remedy.READ_BY_COLOUR: 'For that, press "Read by colour" beside the video.',
    Remedy.RUN_OR_GIVE_A_LOG: "Press Run first.",
    Remedy.SAY_WHAT_IS_UP: 'Fill in "Up" beside the log.',
}
"""The other remedies are options of commands, which the studio has no use for."""


def explained(error: Demo2PlanError | OSError, root: Path) -> str:
    if isinstance(error, OSError):
        return without_paths(describe_os_error(error), root)
    remedy = _REMEDIES.get(error.remedy, "") if error.remedy else ""
    return without_paths(f"{error} {remedy}".strip(), root)


def without_paths(text: str, root: Path) -> str:
    """Takes and photos go by their names, and a stored video by its demonstration's."""
    inside, sep = re.escape(f"{root}{os.sep}"), re.escape(os.sep)
    text = re.sub(rf"{inside}demos{sep}([^{sep}]+){sep}source\.\w+", r"\1", text)
    text = re.sub(rf"{inside}((takes|photos){sep})?", "", text)
    return re.sub(f"^{re.escape(str(root))}", "This workspace", text).replace(
        str(root), "this workspace"
    )
