"""Errors meant for users. Each says what failed, what was received and what would work."""


class Demo2PlanError(Exception):
    """The base of every error that the product raises on purpose."""


class InputError(Demo2PlanError):
    """A file, goal or option cannot be used as given."""


class NewerFormatError(InputError):
    """A later release wrote the file. Unlike a damaged one, it must not be passed over."""


class NothingDemonstratedError(Demo2PlanError):
    """The input was readable, but there is nothing in it to learn from."""


class SetupError(Demo2PlanError):
    """The machine lacks something that the work needs."""


class Demo2PlanWarning(UserWarning):
    """Something was left out, and the work went on."""
