"""Errors meant for users. Each says what failed, what was received and what would work."""

from collections.abc import Mapping
from enum import Enum, auto


class Remedy(Enum):
    """What would fix an error. The command line and the studio each word it in their own way."""

    ADD_A_DEMONSTRATION = auto()
    ADD_THE_TAKE = auto()
    ALLOW_MORE_TIME = auto()
    BOX_THE_OBJECTS = auto()
    CHOOSE_A_CAMERA = auto()
    CHOOSE_A_PORT = auto()
    CHOOSE_A_WORKSPACE = auto()
    CONFIRM_A_MOVE = auto()
    FILM_THE_RUN = auto()
    GIVE_A_PRIOR = auto()
    GIVE_A_VALUE = auto()
    GIVE_ONE_CORRECTION = auto()
    GIVE_THE_UNITS = auto()
    IGNORE_A_COLUMN = auto()
    IGNORE_EXPERIENCE = auto()
    LEARN_A_MODEL = auto()
    NAME_A_SURFACE = auto()
    NAME_THE_HANDS = auto()
    READ_BY_COLOUR = auto()
    RECORD_WITHOUT_A_WINDOW = auto()
    RUN_OR_GIVE_A_LOG = auto()
    SAY_WHAT_IS_UP = auto()
    SETTLE_THE_LOG = auto()
    SOLVE_THE_PDDL = auto()
    STATE_FACTS = auto()
    STATE_TYPES = auto()
    USE_THE_DEFAULT_ENGINE = auto()
    WRITE_LABELS = auto()


class Demo2PlanError(Exception):
    """The base of every error that the product raises on purpose."""

    def __init__(self, message: str = "", remedy: Remedy | None = None, **facts: object) -> None:
        super().__init__(message)
        self.remedy = remedy
        self.facts: Mapping[str, object] = facts
        """Values that the message is about, such as a `path` and a `line`."""


class InputError(Demo2PlanError):
    """A file, goal or setting cannot be used as given."""

    def within(self, opening: str, ending: str = "") -> "InputError":
        """The same cause, remedy and facts, in a sentence that says where it arose."""
        return InputError(f"{opening}: {self}. {ending}".strip(), self.remedy, **self.facts)


class NewerFormatError(InputError):
    """A later release wrote the file. Unlike a damaged one, it must not be passed over."""


class NothingDemonstratedError(Demo2PlanError):
    """The input was readable, but there is nothing in it to learn from."""


class SetupError(Demo2PlanError):
    """The machine lacks something that the work needs."""


class Demo2PlanWarning(UserWarning):
    """Something was left out, and the work went on."""
