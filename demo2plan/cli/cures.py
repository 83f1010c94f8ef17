"""How each cure of an error is applied on the command line. Only here do errors name options."""

import shlex
from collections.abc import Mapping
from typing import Any

from world_model.errors import Cure, Demo2PlanError

_MOST_FACTS = 3
_REPEATED_OPTIONS = {Cure.STATE_FACTS: "--fact", Cure.STATE_TYPES: "--type"}
_TEXTS = {
    Cure.ADD_A_DEMONSTRATION: "Use `demo2plan record` or `demo2plan add VIDEO`, or -w DIR.",
    Cure.ADD_THE_TAKE: "To learn from it: demo2plan add {take} -w {workspace}",
    Cure.ALLOW_MORE_TIME: "The options are --timeout and --optimal.",
    Cure.BOX_THE_OBJECTS: (
        "Boxes go in an --objects file. To insert a move, add with --keep and use `correct`."
    ),
    Cure.CHOOSE_A_CAMERA: "Give it with --camera.",
    Cure.CHOOSE_A_PORT: "The option is --port.",
    Cure.CHOOSE_A_WORKSPACE: "The option is -w.",
    Cure.CONFIRM_A_MOVE: (
        "If both were meant: demo2plan correct {demo} --move {move} --meant -w {workspace}"
    ),
    Cure.FILM_THE_RUN: "Use --video run.mp4 in place of --gui.",
    Cure.GIVE_A_PRIOR: "A prior is given with --prior.",
    Cure.GIVE_A_VALUE: "A value is given like --set {column}={value}.",
    Cure.GIVE_ONE_CORRECTION: (
        "They are --move N --onto X, --move N --drop, --move N --meant, "
        "--insert OBJECT --onto X --at SECONDS, --event N --drop, "
        "--insert 'OBJECT is STATE' --at SECONDS, --fact TEXT, "
        "--start SCENE, --rename OLD=NEW, --type NAME=TYPE, --container NAME, "
        "--kind NAME=KIND, --forget NAME, --undo and --redo."
    ),
    Cure.GIVE_THE_UNITS: "The option is --units, such as --units mm.",
    Cure.IGNORE_A_COLUMN: "The option is --ignore.",
    Cure.IGNORE_EXPERIENCE: "To have it try all the same, use `run --no-experience`.",
    Cure.LEARN_A_MODEL: "`demo2plan causal learn` makes more.",
    Cure.NAME_A_SURFACE: "(A tray carries many: name it with --surface.)",
    Cure.NAME_THE_HANDS: "Give --hand NAME for each hand.",
    Cure.READ_BY_COLOUR: "For that, add --perceiver colour. A folder of models goes in --models.",
    Cure.RECORD_WITHOUT_A_WINDOW: "Add --no-preview --seconds 20.",
    Cure.RUN_OR_GIVE_A_LOG: "Use `demo2plan run`, or --log.",
    Cure.SAY_WHAT_IS_UP: "The option is --up, such as --up y or --up 0,-0.7,-0.7.",
    Cure.SETTLE_THE_LOG: (
        "If the log was taken wrongly, add it again with --hand, --units, --up or --view."
    ),
    Cure.SOLVE_THE_PDDL: "`demo2plan solve` takes any classical PDDL.",
    Cure.USE_THE_DEFAULT_ENGINE: "Leave out --engine.",
    Cure.WRITE_LABELS: "`demos NAME --labels FILE` writes a file to start from.",
}


def cure_text(cure: Cure, facts: Mapping[str, Any]) -> str:
    if flag := _REPEATED_OPTIONS.get(cure):
        options = [f"{flag} {shlex.quote(fact)}" for fact in facts["facts"]]
        more = f" and {len(options) - _MOST_FACTS} more" if options[_MOST_FACTS:] else ""
        return f"Add {' '.join(options[:_MOST_FACTS])}{more}."
    return _TEXTS[cure].format_map({key: shlex.quote(str(value)) for key, value in facts.items()})


def with_cure(error: Demo2PlanError) -> str:
    return f"{error} {cure_text(error.cure, error.facts)}" if error.cure else str(error)
