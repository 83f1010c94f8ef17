"""PDDL that Fast Downward accepts, but that is seldom what its author meant."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import chain

from planner.lint.files import PddlFile, PddlTask
from world_model.logic import OBJECT
from world_model.pddl.sexpr import Expression, LineError, Types, typed_names


def likely_mistakes(task: PddlTask) -> Iterator[str]:
    domain, problem = task.domain, task.problem
    has_metric = bool(problem.sections(":metric"))
    if not has_metric and re.search(r"\(\s*increase\s*\(\s*total-cost", domain.text):
        yield (
            f"Action costs are ignored, since {problem.path} has no "
            "`(:metric minimize (total-cost))`. Each step counts as 1."
        )
    typing = _Typing(domain)
    constants = _declared(domain, ":constants")
    in_domain = chain(
        typing.circles(),
        _repeats(domain),
        _costs_without_values(task),
        *(typing.misfits(part, constants) for part in domain.sections(":action", ":derived")),
    )
    yield from (str(doubt.within(domain.path)) for doubt in in_domain)
    objects = constants | _declared(problem, ":objects")
    for part in problem.sections(":init", ":goal"):
        yield from (str(doubt.within(problem.path)) for doubt in typing.misfits(part, objects))


class _Typing:
    def __init__(self, domain: PddlFile) -> None:
        self._sections = domain.sections(":types")
        self._parents: dict[str, set[str]] = {}
        for name, parents in chain(*(typed_names(section[1:]) for section in self._sections)):
            self._parents.setdefault(name, set()).update(parents)
        self._places = {
            predicate.head: [types for _, types in typed_names(predicate[1:])]
            for section in domain.sections(":predicates")
            for predicate in section.parts
        }
        self._above, self._fits = cache(self._find_above), cache(self._find_fit)

    def circles(self) -> Iterator[LineError]:
        for name in self._parents:
            if name != OBJECT and name in self._above(name):
                cause = f"the type {name} is a kind of itself. Let the circle end in `- object`."
                yield LineError(self._sections[0].line, cause)
                return

    def misfits(self, formula: Expression, scope: Mapping[str, Types]) -> Iterator[LineError]:
        parts = formula.parts
        if formula.head in (":action", ":derived", "forall", "exists") and parts:
            variables = formula.after(":parameters") if formula.head == ":action" else parts[0]
            scope = {**scope, **dict(typed_names(variables))}
            parts = [part for part in parts if part is not variables]
        for part in parts:
            yield from self.misfits(part, scope)
        for term, wanted in zip(formula[1:], self._places.get(formula.head, ()), strict=False):
            given = scope.get(str(term))
            if given and not self._fits(given, wanted, str(term).startswith("?")):
                yield LineError(
                    formula.line,
                    f"in {formula}, {term} is of type {' or '.join(given)}, but that place is for "
                    f"{' or '.join(wanted)}. Check its type and the order of the arguments.",
                )
                return

    def _find_fit(self, given: Types, wanted: Types, is_variable: bool) -> bool:
        """A variable of a wider type fits, since some of its values do."""
        return any(
            place in (OBJECT, kind, *self._above(kind))
            or (is_variable and kind in (OBJECT, *self._above(place)))
            for kind in given
            for place in wanted
        )

    def _find_above(self, name: str) -> set[str]:
        above, waiting = set[str](), [name]
        while waiting:
            new = self._parents.get(waiting.pop(), set()) - above
            above |= new
            waiting += new
        return above


def _repeats(domain: PddlFile) -> Iterator[LineError]:
    names = set()
    for action in domain.sections(":action"):
        name = "".join(map(str, action[1:2]))
        if name in names:
            yield LineError(action.line, f"a second action is called {name}. Rename one.")
        names.add(name)
        parameters = action.after(":parameters")
        for variable, count in Counter(variable for variable, _ in typed_names(parameters)).items():
            if count > 1:
                yield LineError(parameters.line, f"{name} has {variable} twice. Rename one.")


def _costs_without_values(task: PddlTask) -> Iterator[LineError]:
    valued = set(re.findall(r"\(\s*=\s*\(\s*([^\s()]+)", task.problem.text))
    text = task.domain.text
    for use in re.finditer(r"\(\s*increase\s*\(\s*total-cost\s*\)\s*\(\s*([^\s()]+)", text):
        if use[1] not in valued and task.problem.sections(":metric"):
            yield LineError.at(
                text,
                use.start(),
                f"this action can never be taken, since the problem gives its cost no value. "
                f"Add `(= ({use[1]} ...) NUMBER)` to `:init`.",
            )


def _declared(file: PddlFile, keyword: str) -> dict[str, Types]:
    return dict(pair for section in file.sections(keyword) for pair in typed_names(section[1:]))
