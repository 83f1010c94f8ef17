"""Read a domain file, learned or edited, into the world model with the `pddl` package."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lark import UnexpectedInput
from pddl.action import Action
from pddl.logic.base import And, Not, Or
from pddl.logic.functions import Increase, NumericValue
from pddl.logic.predicates import EqualTo, Predicate
from pddl.logic.terms import Term, Variable
from pddl.parser.domain import DomainParser

from world_model.errors import InputError
from world_model.logic import EQUALS, OBJECT, Atom, Domain, Literal, Operator, Parameter
from world_model.pddl.sexpr import plain

_SKILL = re.compile(r"\(\s*:action\s+([^\s();]+)[ \t]*;+[ \t]*skill:[ \t]*([\w-]+)")


def read_domain(path: Path) -> Domain:
    return parse_domain(path.read_text(encoding="utf-8-sig"), path)


def parse_domain(text: str, path: Path) -> Domain:
    """Read typed STRIPS with negative preconditions, equality and whole action costs."""
    try:
        # PDDL ignores letter case, but the parser knows lower-case keywords only.
        parsed = DomainParser()(plain(text))
        has_costs = any(function.name == "total-cost" for function in parsed.functions)
        skills = dict(_SKILL.findall(text.lower()))
        return Domain(
            name=str(parsed.name),
            supertypes={str(name): str(parent or OBJECT) for name, parent in parsed.types.items()},
            constants={str(constant.name): _type(constant) for constant in parsed.constants},
            operators=tuple(
                _operator(action, has_costs, skills.get(str(action.name), ""))
                for action in sorted(parsed.actions, key=lambda action: action.name)
            ),
            has_costs=has_costs,
            requirements=tuple(sorted(map(str, parsed.requirements))),
            predicates={
                str(predicate.name): tuple(Parameter(_term(t), _type(t)) for t in predicate.terms)
                for predicate in sorted(parsed.predicates, key=lambda predicate: predicate.name)
            },
        )
    except UnexpectedInput as error:
        raise InputError(
            f"{path}, line {error.line}, column {error.column}: this is not PDDL. "
            "Look for a missing or extra bracket at or before that place.",
            path=path,
            line=error.line,
        ) from error
    except Exception as error:  # The parser reports bad input with many types, built-in ones too.
        raise InputError(f"Cannot read the domain {path}: {error}") from error
    finally:
        # The parser leaves tracebacks switched off for the whole process when it fails.
        vars(sys).pop("tracebacklimit", None)


def _operator(action: Action, has_costs: bool, skill: str) -> Operator:
    effects = list(_conjuncts(action.effect))
    increases = [effect for effect in effects if isinstance(effect, Increase)]
    return Operator(
        name=str(action.name),
        parameters=tuple(Parameter(_term(term), _type(term)) for term in action.parameters),
        preconditions=tuple(_literal(part, action) for part in _conjuncts(action.precondition)),
        effects=tuple(_literal(part, action) for part in effects if part not in increases),
        cost=sum(_cost(increase, action) for increase in increases) if has_costs else 1,
        skill=skill,
    )


def _conjuncts(formula: Any) -> Iterator[Any]:
    if isinstance(formula, And):
        for operand in formula.operands:
            yield from _conjuncts(operand)
    elif formula is not None and formula != Or():  # The parser reads `()` as an empty `or`.
        yield formula


def _literal(formula: Any, action: Action) -> Literal:
    inner = formula.argument if isinstance(formula, Not) else formula
    if isinstance(inner, Predicate):
        atom = Atom(str(inner.name), tuple(map(_term, inner.terms)))
    elif isinstance(inner, EqualTo):
        atom = Atom(EQUALS, (_term(inner.left), _term(inner.right)))
    else:
        raise InputError(f"{action.name} uses {formula}; only lists of literals are supported.")
    return Literal(atom, positive=inner is formula)


def _cost(increase: Increase, action: Action) -> int:
    amount = increase.operands[1]
    if not isinstance(amount, NumericValue) or not isinstance(amount.value, int):
        raise InputError(f"{action.name} costs {amount}; a cost must be a whole number.")
    return amount.value


def _term(term: Term) -> str:
    return f"?{term.name}" if isinstance(term, Variable) else str(term.name)


def _type(term: Term) -> str:
    if len(term.type_tags) > 1:
        raise InputError(f"{_term(term)} has an `either` type; give it one type.")
    return str(next(iter(term.type_tags), OBJECT))
