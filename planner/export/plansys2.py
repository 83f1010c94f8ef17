"""Durative actions, and a problem as the commands of PlanSys2's terminal."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from world_model.logic import Domain, Literal, Operator, Problem
from world_model.pddl.writer import domain_pddl, group, typed_list

_SEPARATION_S = 0.01
"""Between two actions, since one cannot use an effect at the very moment that it comes about."""


def durative_domain_pddl(
    domain: Domain,
    durations_s: Mapping[str, float],
    gripper_words: Sequence[str],
    heading: str,
    comments: Mapping[str, str],
    glossary: Mapping[str, str],
) -> str:
    """`domain` must be plain STRIPS."""

    def action(operator: Operator) -> list[str]:
        # The gripper is taken for as long as an action lasts, so that no two overlap.
        kept = [
            need
            for need in operator.preconditions
            if need.atom.predicate in gripper_words and need.negated() not in operator.effects
        ]
        effects = (*operator.effects, *kept, *(need.negated() for need in kept))
        timed = (
            _at("end" if e.positive else "start", e)
            for e in sorted(effects, key=lambda e: e.positive)
        )
        return [
            f"  (:durative-action {operator.name}",
            f"    :parameters ({typed_list(operator.parameters)})",
            f"    :duration (= ?duration {durations_s[operator.name]:.2f})",
            *group(":condition (and", (_at("start", x) for x in operator.preconditions), indent=4),
            *group(":effect (and", timed, indent=4),
            "  )",
        ]

    timed_domain = replace(domain, requirements=(*domain.requirements, ":durative-actions"))
    return domain_pddl(timed_domain, heading, comments, glossary, action)


def terminal_commands(domain: Domain, problem: Problem) -> Iterator[str]:
    objects = (pair for pair in problem.objects.items() if pair[0] not in domain.constants)
    yield from (f"set instance {name} {kind}" for name, kind in objects)
    yield from (f"set predicate {atom}" for atom in sorted(problem.initial))
    yield f"set goal (and {' '.join(map(str, problem.goal))})"


def timed_plan(calls: Iterable[Sequence[str]], durations_s: Mapping[str, float]) -> Iterator[str]:
    start_s = 0.0
    for call in calls:
        duration_s = round(durations_s[call[0]], 2)
        yield f"{start_s:.3f}: ({' '.join(call)}) [{duration_s:.3f}]"
        start_s += duration_s + _SEPARATION_S


def _at(moment: str, literal: Literal) -> str:
    return f"(at {moment} {literal})"
