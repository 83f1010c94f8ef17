"""Write domains and problems as PDDL that is meant to be read: a literal a line."""

import textwrap
from collections import defaultdict
from collections.abc import Iterable, Mapping

from world_model.operators import Domain, Operator, Problem
from world_model.vocabulary import PREDICATES, Predicate

_COMMENT_WIDTH = 96


def domain_pddl(domain: Domain, heading: str, comments: Mapping[str, str]) -> str:
    """The domain over the vocabulary, with `comments[name]` above each operator."""
    lines = [
        *_comment(heading, indent=""),
        f"(define (domain {domain.name})",
        "  (:requirements :strips :typing :negative-preconditions :equality :action-costs)",
        *_group("(:types", _typed_names(domain.supertypes), indent=2),
        f"  (:constants {' '.join(_typed_names(domain.constants))})",
        "  (:predicates",
        *(_declaration(predicate) for predicate in PREDICATES.values()),
        "  )",
        "  (:functions (total-cost) - number)",
    ]
    for operator in domain.operators:
        lines += ["", *_comment(comments[operator.name], indent="  "), *_action(operator)]
    return "\n".join([*lines, ")", ""])


def problem_pddl(domain: Domain, problem: Problem) -> str:
    initial = [str(atom) for atom in sorted(problem.initial)]
    if domain.has_costs:
        initial.append("(= (total-cost) 0)")
    lines = [
        "(define (problem rearrange)",
        f"  (:domain {domain.name})",
        *_group("(:objects", _typed_names(problem.objects), indent=2),
        *_group("(:init", initial, indent=2),
        *_group("(:goal (and", map(str, problem.goal), indent=2),
        *(["  (:metric minimize (total-cost))"] if domain.has_costs else []),
    ]
    return "\n".join([*lines, ")", ""])


def _action(operator: Operator) -> list[str]:
    parameters = " ".join(f"{p.variable} - {p.type}" for p in operator.parameters)
    effects = [*map(str, operator.effects), f"(increase (total-cost) {operator.cost})"]
    return [
        f"  (:action {operator.name}",
        f"    :parameters ({parameters})",
        *_group(":precondition (and", map(str, operator.preconditions), indent=4),
        *_group(":effect (and", effects, indent=4),
        "  )",
    ]


def _declaration(predicate: Predicate) -> str:
    typed = " ".join(f"{variable} - {kind}" for variable, kind in predicate.parameters)
    meaning = predicate.when_true.format(*(variable for variable, _ in predicate.parameters))
    return f"    {f'({predicate.name} {typed})':<44} ; {meaning}"


def _group(opening: str, items: Iterable[str], indent: int) -> list[str]:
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
