"""Check a whole domain and its problem: classical planning with ADL, axioms and action costs.

What engines refuse although it changes nothing is taken out of the definition, with a warning.
"""

from collections.abc import Sequence
from itertools import pairwise

from world_model.english import listed
from world_model.logic import EQUALS, OBJECT
from world_model.pddl.declarations import (
    ACTION_PARTS,
    DECLARATIONS,
    Declarations,
    Definition,
    reachable,
)
from world_model.pddl.findings import Findings, LineError, hint
from world_model.pddl.formulas import CONNECTIVES, Formulas, Scope, atoms_in, operands
from world_model.pddl.sexpr import Expression, Item, typed_names

REQUIREMENTS = (
    ":strips :typing :equality :adl :negation :negative-preconditions :disjunctive-preconditions "
    ":existential-preconditions :universal-preconditions :quantified-preconditions "
    ":conditional-effects :derived-predicates :action-costs"
)
_OTHER_REQUIREMENTS = (
    ":fluents :numeric-fluents :object-fluents :durative-actions :duration-inequalities :time "
    ":continuous-effects :timed-initial-literals :preferences :constraints :non-deterministic "
    ":probabilistic-effects"
)
_PROBLEM = (":domain", ":requirements", ":objects", ":init", ":goal", ":metric")


def check_domain(domain: Declarations) -> None:
    formulas, heads = Formulas(domain), [section[0] for section in domain.whole.parts[1:]]
    for number, word in enumerate(heads):
        if word in DECLARATIONS and {word, ":action", ":derived"} & {*heads[:number]}:
            raise LineError(word.line, f"a domain has one `{word}`, before its actions.")
    for function, types in typed_names(domain.items(":functions")):
        if not isinstance(function, Expression) or types not in (("number",), (OBJECT,)):
            raise LineError(function.line, "a function is declared like `(fee ?x) - number`.")
        domain.typed(function[1:], "?")
    for action in domain.actions:
        scope, source = domain.constants | action.parameters, action.source
        _check_order(source[2::2], ACTION_PARTS)
        if ":effect" not in source:
            raise LineError(source.line, f"{action.name} has no `:effect`.")
        if precondition := source.after(":precondition"):
            formulas.condition(precondition, scope)
        if effect := source.after(":effect"):
            formulas.effect(effect, scope)
        for cost in costs_of(source)[1:]:
            cause = "this action already has a cost. Give it one `increase`, of the sum."
            raise LineError(cost.line, cause)
    uses: dict[str, set[str]] = {}
    for rule in (rules := domain.sections(":derived")):
        if len(operands(rule)) != 2:
            raise LineError(rule.line, "`:derived` takes a predicate and its condition.")
        head, body = rule.parts
        formulas.condition(body, domain.constants | dict(domain.typed(head[1:], "?")))
        uses.setdefault(head.head, set()).update(atom.head for atom, _ in atoms_in(body))
    for rule in rules:
        for atom in (atom for atom, positive in atoms_in(rule.parts[1]) if not positive):
            if rule.parts[0].head in {atom.head, *reachable(atom.head, uses)}:
                cause = "a derived predicate depends on its own negation, so it has no one value."
                domain.findings.mistake(atom.line, cause)
    _drop_unused_requirements(domain, domain.findings)


def read_problem(text: str, domain: Declarations) -> Definition:
    problem = Definition(text, "problem", _PROBLEM)
    _check_order([section[0] for section in problem.sections(*_PROBLEM)], _PROBLEM)
    for keyword in (":domain", ":init", ":goal"):
        if not problem.sections(keyword):
            raise LineError(problem.whole.line, f"the problem has no `({keyword} ...)`.")
    if (named := problem.sections(":domain")[0])[1:] != [domain.name]:
        raise LineError(named.line, f"{named} does not match the domain, which is {domain.name}.")
    scope = domain.objects([*domain.sections(":constants"), *problem.sections(":objects")])
    formulas, (goal,) = Formulas(domain), problem.sections(":goal")
    _check_facts(problem.sections(":init")[0], formulas, scope)
    if len(operands(goal)) != 1:
        raise LineError(goal.line, "`:goal` takes one condition. Join several by `and`.")
    formulas.condition(goal.parts[0], scope)
    for metric in problem.sections(":metric"):
        if metric[1:] in (["minimize", ["total-time"]], ["minimize", "total-time"]):
            problem.whole.remove(metric)
            cause = "no action takes time, so `total-time` is taken to be the number of steps."
            domain.findings.doubt(metric.line, cause)
        elif metric[1:] != ["minimize", ["total-cost"]]:
            raise LineError(metric.line, "the only metric is `(:metric minimize (total-cost))`.")
    _drop_unused_requirements(problem, domain.findings)
    return problem


def _drop_unused_requirements(file: Definition, findings: Findings) -> None:
    """Drop non-classical requirements. If one were used, the checks would have raised before."""
    known, others = REQUIREMENTS.split(), _OTHER_REQUIREMENTS.split()
    for section in file.sections(":requirements"):
        for word in (word for word in section[1:] if word not in (*known, *others)):
            cause = f"{word} is not classical planning, or is misspelt.{hint(str(word), known)}"
            raise LineError(word.line, cause)
        if unused := [str(word) for word in section if word in others]:
            section[1:] = [word for word in section if word in known]
            cause = f"{listed(unused)} {'are' if unused[1:] else 'is'} never used, so ignored."
            findings.doubt(section.line, cause)


def costs_of(action: Expression) -> list[Expression]:
    return [effect for effect in action.after(":effect").conjuncts() if effect.head == "increase"]


def _check_order(keywords: Sequence[Item], order: Sequence[str]) -> None:
    for before, keyword in pairwise(keywords):
        if order.index(keyword) <= order.index(before):
            cause = f"`{keyword}` cannot follow `{before}`. Give {', '.join(order)} once, in order."
            raise LineError(keyword.line, cause)


def _check_facts(init: Expression, formulas: Formulas, scope: Scope) -> None:
    values: dict[str, object] = {}
    for fact in operands(init):
        if fact.head in CONNECTIVES and fact.head != "not":
            cause = f"`:init` is a plain list of facts. Write each out, with no `{fact.head}`."
            raise LineError(fact.line, cause)
        if fact.head == EQUALS:
            formulas.amount(fact, scope)
            about, value = f"the value of {fact[1]}", str(fact[2])
        else:
            about, value = str(formulas.literal(fact, scope)), fact.head
        if values.setdefault(about, value) != value:
            raise LineError(fact.line, f"{about} is given otherwise above. Keep one.")
