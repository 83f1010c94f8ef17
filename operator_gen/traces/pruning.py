"""Drop the preconditions that the others are proven to imply. The domain allows the same plans."""

import re
from dataclasses import replace

from operator_gen.traces.invariants import Prover
from world_model.logic import Domain, Literal, Operator


def pruned(domain: Domain, prover: Prover) -> Domain:
    needed = {operator.name: _needed(operator, domain, prover) for operator in domain.operators}
    # A predicate that nothing changes was declared in order to be tested, so the traces' problems
    # may only happen to make it redundant.
    used = {literal.atom.predicate for kept in needed.values() for literal in kept}
    used |= domain.fluents
    return replace(
        domain,
        operators=tuple(
            replace(
                operator,
                preconditions=tuple(
                    literal
                    for literal in operator.preconditions
                    if literal in needed[operator.name] or literal.atom.predicate not in used
                ),
            )
            for operator in domain.operators
        ),
    )


def _needed(operator: Operator, domain: Domain, prover: Prover) -> list[Literal]:
    order = [*(parameter.variable for parameter in operator.parameters), *domain.constants]

    def awkwardness(literal: Literal) -> tuple[bool, bool, list[int]]:
        """Of equivalent literals, `(up ?y ?x)` reads best in `move-up`, else `(link ?from ?to)`."""
        echoes_name = _words(literal.atom.predicate) <= _words(operator.name)
        return not literal.positive, not echoes_name, [*map(order.index, literal.atom.arguments)]

    # By convention an action requires what it deletes.
    deleted = {Literal(effect.atom) for effect in operator.effects if not effect.positive}
    kept = list(operator.preconditions)
    for literal in sorted(kept, key=awkwardness)[::-1]:
        others = [other for other in kept if other != literal]
        if literal not in deleted and prover.implied(operator.name, literal, others):
            kept = others
    return kept


def _words(name: str) -> set[str]:
    return set(re.split("[-_]", name))
