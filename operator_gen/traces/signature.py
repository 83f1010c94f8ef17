"""Read a signature: a domain's types, constants and predicates, and its actions' parameters.

The `pddl` package refuses an action with no body, and keeps neither order nor lines.
"""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from world_model.errors import InputError
from world_model.logic import OBJECT, Domain, Operator, Parameter
from world_model.pddl.sexpr import Expression, LineError, parse, plain_text

_NAME = re.compile(r"[a-z0-9][a-z0-9_-]*")
_SECTIONS = (":requirements", ":types", ":constants", ":predicates", ":functions", ":action")


def read_signature(path: Path) -> Domain:
    """A domain whose operators are empty. Preconditions and effects in the file are ignored."""
    try:
        signature = _domain(parse(plain_text(path)))
    except LineError as error:
        raise error.within(path) from None
    if not signature.operators:
        raise InputError(f"{path} has no `(:action NAME :parameters (...))`, so none is learned.")
    return signature


def _domain(file: Expression) -> Domain:
    match file:
        case [["define", ["domain", str(name)], *rest] as definition]:
            pass
        case [["define", ["domain", _], *_], Expression() as stray, *_]:
            raise LineError(stray.line, "the domain has ended. Look for an extra `)` above.")
        case _:
            raise LineError(
                1, "a signature is a `(define (domain NAME) ...)`, and comes before the traces."
            )
    sections: dict[str, list[Expression]] = {keyword: [] for keyword in _SECTIONS}
    for part in rest:
        if not isinstance(part, Expression) or part.head not in sections:
            assert isinstance(definition, Expression)
            line, found = (
                (part.line, part.head) if isinstance(part, Expression) else (definition.line, part)
            )
            raise LineError(line, f"found `{found}` in place of one of {', '.join(_SECTIONS)}.")
        sections[part.head].append(part)

    supertypes = _supertypes(sections[":types"])
    constants = {
        constant: _known(kind, supertypes, part.line)
        for part in sections[":constants"]
        for constant, kind in _typed_list(part[1:], part.line, prefix="")
    }
    predicates: dict[str, tuple[Parameter, ...]] = {}
    for part in sections[":predicates"]:
        for item in part[1:]:
            if not isinstance(item, Expression):
                raise LineError(part.line, f"the predicate `{item}` needs brackets around it.")
            name_given = _new_name(item.head, list(predicates), item.line)
            predicates[name_given] = _parameters(item[1:], item.line, supertypes)
    operators: dict[str, Operator] = {}
    for part in sections[":action"]:
        action = _new_name(str(part[1]) if len(part) > 1 else "", list(operators), part.line)
        operators[action] = Operator(action, _action_parameters(part, supertypes), (), ())
    functions = [f for part in sections[":functions"] for f in part if isinstance(f, Expression)]
    return Domain(
        name,
        supertypes,
        constants,
        tuple(operators.values()),
        has_costs=["total-cost"] in functions,
        predicates=predicates,
        requirements=tuple(str(word) for part in sections[":requirements"] for word in part[1:]),
        other_functions=tuple(str(f) for f in functions if f != ["total-cost"]),
    )


def _supertypes(sections: Sequence[Expression]) -> dict[str, str]:
    supertypes: dict[str, str] = {}
    for part in sections:
        for kind, parent in _typed_list(part[1:], part.line, prefix=""):
            earlier = supertypes.get(kind, OBJECT)
            if parent.startswith("(") or (OBJECT not in (earlier, parent) and earlier != parent):
                raise LineError(part.line, f"the type {kind} has two parents. Give it one.")
            supertypes[kind] = earlier if parent == OBJECT else parent
            supertypes.setdefault(parent, OBJECT)
    supertypes.pop(OBJECT, None)
    for kind in supertypes:
        ancestor = kind
        for _ in supertypes:
            ancestor = supertypes.get(ancestor, OBJECT)
        if ancestor != OBJECT:
            raise LineError(sections[0].line, f"the type {ancestor} is its own ancestor.")
    return supertypes


def _action_parameters(action: Expression, supertypes: dict[str, str]) -> tuple[Parameter, ...]:
    parameters: tuple[Parameter, ...] = ()
    for index in range(2, len(action), 2):
        match action[index : index + 2]:
            case [":parameters", Expression() as listed]:
                parameters = _parameters(listed, listed.line, supertypes)
            case [":precondition" | ":effect", Expression()]:
                pass
            case _:
                raise LineError(
                    action.line, f"after `(:action {action[1]}` comes `:parameters (...)`."
                )
    if len({parameter.variable for parameter in parameters}) < len(parameters):
        raise LineError(action.line, f"two parameters of {action[1]} have the same name.")
    return parameters


def _parameters(
    items: Sequence[str | Expression], line: int, supertypes: dict[str, str]
) -> tuple[Parameter, ...]:
    return tuple(
        Parameter(variable, _known(kind, supertypes, line))
        for variable, kind in _typed_list(items, line, prefix="?")
    )


def _typed_list(
    items: Sequence[str | Expression], line: int, prefix: str
) -> Iterator[tuple[str, str]]:
    """Each name of `a b - type c`, with its type."""
    waiting: list[str] = []
    remaining = iter(items)
    for item in remaining:
        word = str(item)
        if word.startswith("-"):
            kind = word[1:] or str(next(remaining, ""))
            if not (kind and waiting):
                raise LineError(line, "a `-` stands between names and their type.")
            yield from ((name, kind) for name in waiting)
            waiting = []
        elif word.startswith(prefix) and _NAME.fullmatch(word.removeprefix(prefix)):
            waiting.append(word)
        else:
            raise LineError(line, f"expected a name such as `{prefix}block-1`, not `{word[:40]}`.")
    yield from ((name, OBJECT) for name in waiting)


def _known(kind: str, supertypes: dict[str, str], line: int) -> str:
    for name in kind.removeprefix("(either ").rstrip(")").split():
        if name != OBJECT and name not in supertypes:
            raise LineError(line, f"the type {name} is not declared. Add it to `(:types ...)`.")
    return kind


def _new_name(name: str, taken: Sequence[str], line: int) -> str:
    if not _NAME.fullmatch(name):
        raise LineError(line, f"expected a name of letters, digits, - and _, not `{name[:40]}`.")
    if name in taken:
        raise LineError(line, f"{name} is declared twice.")
    return name
