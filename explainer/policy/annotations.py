"""Record a controller's decisions through decorators that do not change what it does."""

import inspect
import warnings
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass
from functools import partial, wraps
from types import SimpleNamespace
from typing import Any, TypeVar, cast

import numpy as np

from explainer.policy.behaviour import Action, Behaviour, Predicate
from explainer.policy.call_names import Namer, with_result
from explainer.policy.policy_log import ACTION, predicate_named
from explainer.policy.watched import noting, variables_in
from explainer.table_columns import MAX_ROWS
from world_model.errors import Demo2PlanWarning, InputError

_MOST_NOTED = 2000
"""Of the states in which it is noted what the predicates read."""

Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass
class Transition:
    """The watched variables before and after one call of an action."""

    before: SimpleNamespace
    action: str
    after: SimpleNamespace | None = None
    """None until the call ends."""


class Annotations:
    def __init__(self) -> None:
        self._getters: dict[str, Callable[[], object]] = {}
        self._predicates: dict[Predicate, Callable[[SimpleNamespace], object]] = {}
        self._actions: dict[str, Action] = {}
        self._trouble: str | None = None
        self._is_paused = False
        self._calls = 0
        self.transitions = deque[Transition](maxlen=MAX_ROWS)

    def watch(self, owner: object = None, /, *names: str, **getters: Callable[[], object]) -> None:
        """State variables: attributes or keys of `owner`, or functions that give their values."""
        get = owner.__getitem__ if isinstance(owner, Mapping) else partial(getattr, owner)
        self._getters |= {name: partial(get, name) for name in names} | getters

    def predicate(self, when_true: str, when_false: str) -> Callable[[Function], Function]:
        """For a function of the watched variables, or of nothing if it looks at the world."""

        def annotate(function: Function) -> Function:
            name, test = function.__name__, cast(Callable[..., object], function)
            if name.lower() in (ACTION, "<lambda>", *(p.name.lower() for p in self._predicates)):
                raise InputError(f"A predicate cannot be called {name}. Give it a name of its own.")
            if not inspect.signature(function).parameters:
                self._getters[f"_{name}"], test = function, lambda s: getattr(s, f"_{name}")
            self._predicates[Predicate(name, when_true, when_false)] = test
            return function

        return annotate

    def action(
        self, english: str | None = None, *, arguments: bool = False, result: bool = False
    ) -> Callable[[Function], Function]:
        """`english` follows "I". Naming an argument in it, as in "move {way}", records that one."""
        if callable(english):
            return self.action()(english)

        def annotate(function: Function) -> Function:
            namer = Namer(function, english, arguments)
            self._actions[function.__name__] = namer.plain
            recording = partial(self._recording, namer, result)

            @wraps(function)
            def call(*given: Any, **named: Any) -> Any:
                with recording(given, named) as returned:
                    returned.append(function(*given, **named))
                return returned[0]

            @wraps(function)
            async def call_later(*given: Any, **named: Any) -> Any:
                with recording(given, named) as returned:
                    returned.append(await function(*given, **named))
                return returned[0]

            return cast(Function, call_later if inspect.iscoroutinefunction(function) else call)

        return annotate

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Nothing is recorded meanwhile, as while the controller is trained."""
        was_paused, self._is_paused = self._is_paused, True
        try:
            yield
        finally:
            self._is_paused = was_paused

    def _behaviour(self) -> Behaviour:
        """Predicates are only evaluated here, so one may be added after the controller has run."""
        transitions = list(self.transitions)
        if not transitions:
            raise InputError(self._trouble or "No action has been called yet. Run the controller.")
        if self._trouble:
            warnings.warn(f"Some calls are left out. {self._trouble}", Demo2PlanWarning, 3)
        situations = np.empty((len(transitions), len(self._predicates)), dtype=bool)
        read = set[str]()
        states = [noting(item.before, read) for item in transitions[:_MOST_NOTED]]
        states += (item.before for item in transitions[_MOST_NOTED:])
        for number, (predicate, test) in enumerate(self._predicates.items()):
            try:
                situations[:, number] = [bool(test(state)) for state in states]
            except Exception as error:
                raise InputError(f"The predicate {predicate.name} raised {error!r}.") from error
        used = dict.fromkeys(item.action for item in transitions)
        families = {self._actions[name].family for name in used}
        unused = (n for n, action in self._actions.items() if n == action.family not in families)
        numbers = {name: number for number, name in enumerate((*used, *unused))}
        actions = tuple(self._actions[name] for name in numbers)
        taken = np.array([numbers[item.action] for item in transitions])
        spoken_for = {ACTION, *(predicate.name for predicate in self._predicates)}
        steps = np.arange(len(taken)) + self._calls - len(taken) + 1
        names = [name for name in self._getters if name.removeprefix("_") not in spoken_for]
        variables, truths = variables_in([item.before for item in transitions], names, read)
        predicates = (*self._predicates, *map(predicate_named, truths))
        situations = np.column_stack([situations, *truths.values()])
        return Behaviour(predicates, actions, situations, taken, steps, variables)

    @contextmanager
    def _recording(
        self, namer: Namer, names_result: bool, given: tuple[Any, ...], named: Mapping[str, Any]
    ) -> Iterator[list[object]]:
        returned, transition = list[object](), None
        with self._quietly(namer):
            if not self._is_paused and (action := namer.called(given, named)):
                transition = Transition(self._snapshot(), self._known(action))
                self.transitions.append(transition)
                self._calls += 1
        try:
            yield returned
        finally:
            with self._quietly(namer):
                if transition and action:
                    transition.after = self._snapshot()
                    if names_result and returned:
                        transition.action = self._known(with_result(action, returned[0]))

    @contextmanager
    def _quietly(self, namer: Namer) -> Iterator[None]:
        """A faulty annotation must not stop a robot, so it is told at the next question."""
        try:
            yield
        except Exception as error:
            self._trouble = self._trouble or f"In recording {namer.plain.name}: {error}."

    def _snapshot(self) -> SimpleNamespace:
        state = SimpleNamespace()
        for name, get in self._getters.items():
            try:
                setattr(state, name, deepcopy(get()))
            except Exception as error:
                raise InputError(f"{name} cannot be read and copied: {error!r}") from error
        return state

    def _known(self, action: Action) -> str:
        return self._actions.setdefault(action.name, action).name
