"""How each remedy of an error is applied on the command line. Only here do errors name options."""

import shlex
from collections.abc import Mapping
from typing import Any

from world_model.errors import Demo2PlanError, Remedy

_MOST_FACTS = 3
_REPEATED_OPTIONS = {Remedy.STATE_FACTS: "--fact", Remedy.STATE_TYPES: "--type"}
_TEXTS = {
    Remedy.ADD_A_DEMONSTRATION: "Use `demo2plan record` or `demo2plan add VIDEO`, or -w DIR.",
    Remedy.ADD_THE_TAKE: "To learn from it: demo2plan add {take} -w {workspace}",
    Remedy.ALLOW_MORE_TIME: "The time is set by --timeout.",
    Remedy.BOX_THE_OBJECTS: (
        "Boxes go in an --objects file. To insert a move, add with --keep and use `correct`."
    ),
    Remedy.CHOOSE_A_CAMERA: "Give it with --camera.",
    Remedy.CHOOSE_A_PORT: "The option is --port.",
    Remedy.CHOOSE_A_WORKSPACE: "The option is -w.",
    Remedy.CONFIRM_A_MOVE: (
        "If both were meant: demo2plan correct {demo} --move {move} --meant -w {workspace}"
    ),
    Remedy.FILM_THE_RUN: "Use --video run.mp4 in place of --gui.",
    Remedy.GIVE_A_PRIOR: "A prior is given with --prior.",
    Remedy.GIVE_A_VALUE: "A value is given like --set {column}={value}.",
    Remedy.GIVE_ONE_CORRECTION: (
        "They are --move N --onto X, --move N --drop, --move N --meant, "
        "--insert OBJECT --onto X --at SECONDS, --event N --drop, "
        "--insert 'OBJECT is STATE' --at SECONDS, --fact TEXT, "
        "--start SCENE, --rename OLD=NEW, --type NAME=TYPE, --container NAME, "
        "--kind NAME=KIND, --forget NAME, --undo and --redo."
    ),
    Remedy.GIVE_THE_UNITS: "The option is --units, such as --units mm.",
    Remedy.IGNORE_A_COLUMN: "The option is --ignore.",
    Remedy.IGNORE_EXPERIENCE: "To have it try all the same, use `run --no-experience`.",
    Remedy.LEARN_A_MODEL: "`demo2plan causal learn` makes more.",
    Remedy.NAME_A_SURFACE: "(A tray carries many: name it with --surface.)",
    Remedy.NAME_THE_HANDS: "Give --hand NAME for each hand.",
    Remedy.READ_BY_COLOUR: "For that, add --perceiver colour. A folder of models goes in --models.",
    Remedy.RECORD_WITHOUT_A_WINDOW: "Add --no-preview --seconds 20.",
    Remedy.RUN_OR_GIVE_A_LOG: "Use `demo2plan run`, or --log.",
    Remedy.SAY_WHAT_IS_UP: "The option is --up, such as --up y or --up 0,-0.7,-0.7.",
    Remedy.SETTLE_THE_LOG: (
        "If the log was taken wrongly, add it again with --hand, --units, --up or --view."
    ),
    Remedy.SOLVE_THE_PDDL: "`demo2plan solve` takes any classical PDDL.",
    Remedy.USE_THE_DEFAULT_ENGINE: "Leave out --engine.",
    Remedy.WRITE_LABELS: "`demos NAME --labels FILE` writes a file to start from.",
}


def remedy_text(remedy: Remedy, facts: Mapping[str, Any]) -> str:
    if flag := _REPEATED_OPTIONS.get(remedy):
        options = [f"{flag} {shlex.quote(fact)}" for fact in facts["facts"]]
        more = f" and {len(options) - _MOST_FACTS} more" if options[_MOST_FACTS:] else ""
        return f"Add {' '.join(options[:_MOST_FACTS])}{more}."
    return _TEXTS[remedy].format_map({key: shlex.quote(str(value)) for key, value in facts.items()})


def with_remedy(error: Demo2PlanError) -> str:
    return f"{error} {remedy_text(error.remedy, error.facts)}" if error.remedy else str(error)
