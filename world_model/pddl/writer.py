"""Write domains and problems as PDDL that is meant to be read: a literal a line."""

import textwrap
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping

from world_model.logic import OBJECT, Domain, Operator, Parameter, Problem

_COMMENT_WIDTH = 96
_NONE: Mapping[str, str] = {}


def domain_pddl(
    domain: Domain,
    heading: str = "",
    comments: Mapping[str, str] = _NONE,
    meanings: Mapping[str, str] = _NONE,
    action: Callable[[Operator], list[str]] | None = None,
) -> str:
    """`comments[name]` stands above each operator, and `meanings[name]` beside a predicate."""
    lines = [
        *_comment(heading, indent=""),
        f"(define (domain {domain.name})",
        f"  (:requirements {' '.join(domain.requirements)})",
    ]
    if domain.supertypes:
        lines += group("(:types", _typed_names(domain.supertypes), indent=2)
    if domain.constants:
        constants = (Parameter(*constant) for constant in domain.constants.items())
        lines.append(f"  (:constants {typed_list(constants)})")
    declarations = (
        _declaration(name, parameters, meanings.get(name))
        for name, parameters in domain.predicates.items()
    )
    lines += group("(:predicates", declarations, indent=2)
    if functions := ["(total-cost)"] * domain.has_costs + list(domain.other_functions):
        lines.append(f"  (:functions {' '.join(f'{f} - number' for f in functions)})")
    for operator in domain.operators:
        lines += ["", *_comment(comments.get(operator.name, ""), indent="  ")]
        lines += action(operator) if action else _action(operator, domain.has_costs)
    return "\n".join([*lines, ")", ""])


def problem_pddl(domain: Domain, problem: Problem) -> str:
    """Without the objects that `domain` has as constants, and the atoms that it has no word for."""
    initial = [str(atom) for atom in sorted(problem.initial) if atom.predicate in domain.predicates]
    goal = [str(literal) for literal in problem.goal if literal.atom.predicate in domain.predicates]
    objects = {name: kind for name, kind in problem.objects.items() if name not in domain.constants}
    if domain.has_costs:
        initial.append("(= (total-cost) 0)")
    lines = [
        "(define (problem rearrange)",
        f"  (:domain {domain.name})",
        *group("(:objects", _typed_names(objects), indent=2),
        *group("(:init", initial, indent=2),
        *group("(:goal (and", goal, indent=2),
        *(["  (:metric minimize (total-cost))"] if domain.has_costs else []),
    ]
    return "\n".join([*lines, ")", ""])


def _action(operator: Operator, has_costs: bool) -> list[str]:
    effects = [str(effect) for effect in operator.effects]
    if has_costs:
        effects.append(f"(increase (total-cost) {operator.cost})")
    return [
        f"  (:action {operator.name}{f'  ; skill: {operator.skill}' if operator.skill else ''}",
        f"    :parameters ({typed_list(operator.parameters)})",
        *group(":precondition (and", map(str, operator.preconditions), indent=4),
        *group(":effect (and", effects, indent=4),
        "  )",
    ]


def _declaration(name: str, parameters: Iterable[Parameter], meaning: str | None) -> str:
    declared = f"({f'{name} {typed_list(parameters)}'.strip()})"
    return f"{declared:<44} ; {meaning}" if meaning else declared


def typed_list(parameters: Iterable[Parameter]) -> str:
    """Plain objects at the end go bare, as a domain without `:typing` needs."""
    words = [f"{parameter.variable} - {parameter.type}" for parameter in parameters]
    for index in reversed(range(len(words))):
        if not words[index].endswith(f" - {OBJECT}"):
            break
        words[index] = words[index].removesuffix(f" - {OBJECT}")
    return " ".join(words)


def group(opening: str, items: Iterable[str], indent: int) -> list[str]:
    """Brackets close on a line of their own, so that any literal's line can be deleted whole."""
    margin = " " * indent
    closing = ")" * opening.count("(")
    return [margin + opening, *(f"{margin}  {item}" for item in items), margin + closing]


def _typed_names(types: Mapping[str, str]) -> list[str]:
    names = defaultdict(list)
    for name, type_name in types.items():
        names[type_name].append(name)
    return [f"{' '.join(group)} - {type_name}" for type_name, group in names.items()]


def _comment(text: str, indent: str) -> list[str]:
    # Some PDDL parsers take ASCII only, even in comments.
    plain = text.encode("ascii", "backslashreplace").decode()
    return [
        f"{indent}; {line}"
        for paragraph in plain.splitlines()
        for line in textwrap.wrap(paragraph, _COMMENT_WIDTH, break_on_hyphens=False)
    ]
