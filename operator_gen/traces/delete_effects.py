"""Be careful with an action that deletes atoms whether or not they are true.

Such an action wipes a place clean, and the traces do not show what it would do to things that were
never there. Deleting those too can cost a plan, but cannot make a false one.
"""

from collections.abc import Collection
from dataclasses import replace

from operator_gen.traces.invariants import Prover
from operator_gen.traces.timelines import Candidate
from world_model.logic import Domain, Literal, Operator


def with_unseen_deletes(
    domain: Domain, never_before: Collection[Candidate], prover: Prover
) -> Domain:
    return replace(
        domain,
        operators=tuple(_with_unseen_deletes(o, never_before, prover) for o in domain.operators),
    )


def _with_unseen_deletes(
    operator: Operator, never_before: Collection[Candidate], prover: Prover
) -> Operator:
    places = {
        effect.atom.arguments
        for effect in operator.effects
        if not effect.positive and Literal(effect.atom) not in operator.preconditions
    }
    changed = {effect.atom for effect in operator.effects}
    unknown = (
        Literal(candidate.atom, positive=False)
        for candidate in never_before
        if candidate.action == operator.name
        and candidate.atom.arguments in places
        and candidate.atom not in changed
    )
    deletes = (x for x in unknown if not prover.implied(operator.name, x, operator.preconditions))
    return replace(operator, effects=(*operator.effects, *sorted(deletes)))
