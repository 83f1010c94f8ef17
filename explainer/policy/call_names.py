"""Name the calls of an annotated function, with their arguments and result, as actions."""

import inspect
from collections.abc import Callable, Mapping
from string import Formatter
from typing import Any

from explainer.policy.behaviour import Action
from explainer.policy.policy_log import spaced
from world_model.errors import InputError


class Namer:
    """Each call of one function, as an action."""

    def __init__(
        self, function: Callable[..., object], english: str | None, arguments: bool
    ) -> None:
        self._signature, name = inspect.signature(function), function.__name__
        self._english = english or spaced(name)
        parts = list(Formatter().parse(self._english))
        self._mentioned = [field for _, field, _, _ in parts if field is not None]
        if unknown := set(self._mentioned) - set(self._signature.parameters):
            raise InputError(f"{english!r} names {min(unknown)!r}, which is no argument of {name}.")
        every = [p for p in self._signature.parameters if p not in ("self", "cls")]
        self._recorded = every if arguments else self._mentioned
        self.plain = Action(name, " ".join("".join(text for text, *_ in parts).split()))

    def called(self, given: tuple[Any, ...], named: Mapping[str, Any]) -> Action | None:
        """None if the call does not fit, which the function itself will say."""
        if not self._recorded:
            return self.plain
        try:
            bound = self._signature.bind(*given, **named)
        except TypeError:
            return None
        bound.apply_defaults()
        texts = {name: str(bound.arguments[name]) for name in self._recorded}
        unsaid = (text for name, text in texts.items() if name not in self._mentioned)
        english = " ".join([self._english.format(**bound.arguments), *unsaid])
        return Action(f"{self.plain.name}({', '.join(texts.values())})", english)


def with_result(action: Action, result: object) -> Action:
    name = f"{action.name}{'()' * ('(' not in action.name)} -> {result}"
    getting = f"{action.english} and get {result}"
    english = getting if "(" in action.name else f"{action.english} {result}"
    return Action(name, english, (getting,))
