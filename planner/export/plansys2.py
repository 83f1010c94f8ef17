"""Durative actions, and a problem as the commands of PlanSys2's terminal."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from planner.compact.domain import CompactDomain
from planner.export.plansys2_dialect import Call, Dialect, in_dialect
from world_model.logic import Domain, Literal, Operator, Problem
from world_model.pddl.plans import plan_text
from world_model.pddl.writer import domain_pddl, group, problem_pddl, typed_list

_SEPARATION_S = 0.01
"""Between two actions, since one cannot use an effect at the very moment that it comes about."""


def plansys2_files(
    small: CompactDomain,
    task: tuple[Domain, Problem | None],
    calls: Iterable[Call] | None,
    durations_s: Mapping[str, float],
    heading: str,
    glossary: Mapping[str, str],
) -> dict[str, str]:
    """Each file's text. `task` is `small` as plain STRIPS, and `calls` is its plan, if any."""
    dialect = in_dialect(*task)
    files = {"domain.pddl": _durative_domain(small, dialect, durations_s, heading, glossary)}
    if dialect.problem:
        files["problem.pddl"] = problem_pddl(dialect.domain, dialect.problem)
        files["commands.txt"] = plan_text(_terminal_commands(dialect.domain, dialect.problem))
    if calls is not None:
        files["plan.txt"] = plan_text(_timed_plan(map(dialect.call, calls), durations_s))
    return files


def _durative_domain(
    small: CompactDomain,
    dialect: Dialect,
    durations_s: Mapping[str, float],
    heading: str,
    glossary: Mapping[str, str],
) -> str:
    domain, words = dialect.domain, dialect.predicates
    gripper_words = [words.get(word) for word in (small.words.empty, small.words.holding)]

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
    meanings = {new: glossary[old] for old, new in words.items() if old in glossary}
    meanings |= {word: f"?thing is of the type {kind}" for kind, word in dialect.type_tests.items()}
    heading = f"{heading}\n{dialect.legend()}"
    return domain_pddl(timed_domain, heading, small.meanings, meanings, action)


def _terminal_commands(domain: Domain, problem: Problem) -> Iterator[str]:
    # PlanSys2 2.0.9 refuses a fact about a constant that has not been set as an instance too.
    objects = {**problem.objects, **domain.constants}.items()
    yield from (f"set instance {name} {kind}" for name, kind in objects)
    yield from (f"set predicate {atom}" for atom in sorted(problem.initial))
    yield f"set goal (and {' '.join(map(str, problem.goal))})"


def _timed_plan(calls: Iterable[Call], durations_s: Mapping[str, float]) -> Iterator[str]:
    start_s = 0.0
    for call in calls:
        duration_s = round(durations_s[call[0]], 2)
        yield f"{start_s:.3f}: ({' '.join(call)}) [{duration_s:.3f}]"
        start_s += duration_s + _SEPARATION_S


def _at(moment: str, literal: Literal) -> str:
    return f"(at {moment} {literal})"
