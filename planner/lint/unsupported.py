"""What Fast Downward's translator would silently misread, or refuse for the wrong reason."""

from collections.abc import Iterator

from planner.lint.files import PddlFile, PddlTask
from world_model.errors import InputError
from world_model.pddl.sexpr import Expression, LineError

_ACTION_PARTS = (":parameters", ":precondition", ":effect")
_CHOICES = ("or", "imply", "exists")


def unsupported_uses(task: PddlTask) -> Iterator[InputError]:
    yield from (error.within(task.domain.path) for error in _in_actions(task.domain))
    for init in task.problem.sections(":init"):
        for fact in init.parts:
            if fact.head in ("and", "forall", *_CHOICES):
                cause = f"`:init` is a plain list of facts. Write each out, with no `{fact.head}`."
                yield LineError(fact.line, cause).within(task.problem.path)


def _in_actions(domain: PddlFile) -> Iterator[LineError]:
    derived = {head.head for rule in domain.sections(":derived") for head in rule.parts[:1]}
    for action in domain.sections(":action"):
        for word in action[2:]:
            if isinstance(word, str) and word.startswith(":") and word not in _ACTION_PARTS:
                cause = f"an action has no `{word}`. Its parts are {', '.join(_ACTION_PARTS)}."
                yield LineError(action.after(word).line, cause)
        costs = 0
        for effect, conditional in _effects(action.after(":effect")):
            costs += effect.head == "increase" and "(total-cost)" in map(str, effect.parts[:1])
            if effect.head in _CHOICES:
                cause = f"an effect cannot use `{effect.head}`. Write an action for each outcome."
            elif effect.head in derived:
                cause = f"`{effect.head}` is derived, so no effect can set it. Set what it follows."
            elif effect.head == "increase" and conditional:
                cause = "a cost cannot stand in `when` or `forall`. Write an action for each case."
            elif costs > 1:
                cause = "this action already has a cost. Give it one `increase`, of the sum."
            else:
                continue
            yield LineError(effect.line, cause)


def _effects(effect: Expression, conditional: bool = False) -> Iterator[tuple[Expression, bool]]:
    if effect.head in ("and", "not"):
        for part in effect.parts:
            yield from _effects(part, conditional)
    elif effect.head in ("when", "forall"):
        for part in effect.parts[1:]:
            yield from _effects(part, conditional=True)
    else:
        yield effect, conditional
