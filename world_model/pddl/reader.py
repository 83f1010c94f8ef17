"""Read a domain file into the world model: a whole STRIPS domain, or only its signature."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from world_model.errors import InputError, Remedy
from world_model.logic import OBJECT, Atom, Domain, Literal, Operator, Parameter
from world_model.pddl.classical import REQUIREMENTS, check_domain, costs_of
from world_model.pddl.declarations import Action, Declarations
from world_model.pddl.findings import Findings, LineError
from world_model.pddl.formulas import CONNECTIVES
from world_model.pddl.sexpr import Expression, Types, plain_text

_SKILL = re.compile(r"\(\s*:action\s+[^\s();]+[ \t]*;+[ \t]*skill:[ \t]*([\w-]+)", re.IGNORECASE)


def read_signature(path: Path) -> Domain:
    """A domain whose operators are empty. Preconditions and effects in the file are ignored."""
    findings = Findings()
    with findings.of(path):
        # Some published signatures have `?x -block`.
        declared = Declarations(re.sub(r"(?<=\s)-\b", "- ", plain_text(path)), findings)
        for rule in declared.sections(":derived"):
            raise LineError(rule.line, "derived predicates cannot be learned. Take this one out.")
        signature = _signature(declared)
    if not signature.operators:
        raise InputError(f"{path} has no `(:action NAME :parameters (...))`, so none is learned.")
    return signature


def read_domain(path: Path) -> Domain:
    return parse_domain(path.read_text(encoding="utf-8-sig"), path)


def parse_domain(text: str, path: Path) -> Domain:
    """Read typed STRIPS with negative preconditions, equality and whole action costs."""
    findings = Findings()
    with findings.of(path):
        declared = Declarations(text, findings)
        domain = _signature(declared)
        _refuse_more_than_strips(declared.whole)
        for word in (w for w in declared.items(":requirements") if w not in REQUIREMENTS.split()):
            raise LineError(word.line, f"{word} is not classical planning, or is misspelt.")
        check_domain(declared)
        operators = [_operator(action, text, domain.has_costs) for action in declared.actions]
    return replace(
        domain,
        operators=tuple(sorted(operators, key=lambda operator: operator.name)),
        predicates=dict(sorted(domain.predicates.items())),
        requirements=tuple(sorted(domain.requirements)),
    )


def _signature(declared: Declarations) -> Domain:
    declared.findings.raise_any()
    for kind in (kind for kind, parents in declared.parents.items() if len(parents) > 1):
        line = declared.sections(":types")[0].line
        raise LineError(line, f"the type {kind} has two parents. Give it one.")
    functions = [str(f) for section in declared.sections(":functions") for f in section.parts]
    actions = ((str(action.name), action.parameters) for action in declared.actions)
    return Domain(
        declared.name,
        {k: min(own, default=OBJECT) for k, own in declared.parents.items() if k != OBJECT},
        {p.variable: p.type for p in _parameters(declared.constants.items())},
        tuple(Operator(name, _parameters(own.items()), (), ()) for name, own in actions),
        has_costs="(total-cost)" in functions,
        predicates={name: _parameters(places) for name, places in declared.predicates.items()},
        requirements=tuple(map(str, declared.items(":requirements"))),
        other_functions=tuple(f for f in functions if f != "(total-cost)"),
    )


def _parameters(typed: Iterable[tuple[str, Types]]) -> tuple[Parameter, ...]:
    return tuple(
        Parameter(str(name), f"(either {' '.join(types)})" if types[1:] else types[0])
        for name, types in typed
    )


def _refuse_more_than_strips(formula: Expression) -> None:
    for part in formula.parts:
        is_compound = formula.head == "not" and part.head in CONNECTIVES
        if is_compound or part.head in {*CONNECTIVES, "either", ":derived"} - {"and", "not"}:
            cause = f"`{part.head}` cannot be used here, since operators are lists of literals."
            raise LineError(part.line, f"{cause} Write one for each case.", Remedy.SOLVE_THE_PDDL)
        _refuse_more_than_strips(part)


def _operator(action: Action, text: str, has_costs: bool) -> Operator:
    def literals(keyword: str) -> tuple[Literal, ...]:
        parts = (x for x in action.source.after(keyword).conjuncts() if x.head != "increase")
        atoms = ((x.parts[0] if x.head == "not" else x, x.head != "not") for x in parts)
        found = (Literal(Atom(str(a.head), tuple(map(str, a[1:]))), sign) for a, sign in atoms)
        return tuple(dict.fromkeys(found))

    amounts = [cost[2] for cost in costs_of(action.source)]
    for amount in (amount for amount in amounts if not re.fullmatch(r"\d{1,18}", str(amount))):
        raise LineError(amount.line, f"{action.name} costs {amount}. Give it a whole number.")
    skill = _SKILL.match(text, action.source.start)
    return Operator(
        str(action.name),
        _parameters(action.parameters.items()),
        literals(":precondition"),
        literals(":effect"),
        sum(int(str(amount)) for amount in amounts) if has_costs else 1,
        skill[1].lower() if skill else "",
    )
