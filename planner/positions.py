"""Say in plain STRIPS that moving an object ends its positions, and that a side has room for one.

Both are about all objects, so they are written out for those that one task's positions name.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from itertools import product

from world_model.logic import Atom, Domain, Literal, Operator
from world_model.ontology import Activity
from world_model.predicates.hand import PRESSING
from world_model.predicates.vocabulary import POSITIONS, converse_of, position_given
from world_model.scene import PLACING


def with_converses(atoms: Iterable[Atom]) -> list[Atom]:
    """The positions among them, each also as it is said from its neighbour."""
    positions = (atom for atom in atoms if atom.predicate in POSITIONS)
    return sorted({each for atom in positions for each in (atom, converse_of(atom))})


def with_positions_ending(
    domain: Domain,
    positions: Collection[Atom],
    types: Mapping[str, str],
    placing: Collection[str] = PLACING,
) -> Domain:
    """`placing` are the predicates whose change moves their first argument."""

    def amended(operator: Operator) -> Operator:
        own = operator.types
        changes = [
            e
            for e in operator.effects
            if e.atom.predicate in placing and e.atom.arguments[0] in own
        ]
        # A push along one support needs the place that it gives.
        moved = {
            e.atom.arguments[0] for e in changes if not e.positive or e in operator.preconditions
        }
        moved |= {
            name
            for name in own
            if operator.skill == Activity.PUSH
            and Literal(PRESSING("?hand", name)) in operator.effects
        }
        ended = (
            Atom(atom.predicate, tuple(thing if term == name else term for term in atom.arguments))
            for thing, atom in product(sorted(moved), positions)
            for name in atom.arguments
            if domain.is_a(types[name], own[thing])
        )
        given = filter(
            None, (position_given(operator.effects, e.atom.arguments[0]) for e in changes)
        )
        rivals = (
            Atom(new.predicate, (atom.arguments[0], *new.arguments[1:]))
            for new, atom in product(given, positions)
            if atom.predicate == new.predicate
        )
        return replace(
            operator,
            preconditions=tuple(
                dict.fromkeys([*operator.preconditions, *(Literal(a, False) for a in rivals)])
            ),
            effects=tuple(dict.fromkeys([*operator.effects, *(Literal(a, False) for a in ended)])),
        )

    if not positions:
        return domain
    declared = {atom.predicate: POSITIONS[atom.predicate].parameters for atom in positions}
    return replace(
        domain,
        constants={
            **domain.constants,
            **{n: types[n] for atom in positions for n in atom.arguments},
        },
        predicates={**declared, **domain.predicates},
        operators=tuple(map(amended, domain.operators)),
    )
