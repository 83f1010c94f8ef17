"""Derive macros from a domain: every way in which the gripper can leave its rest and return.

Any plan is a sequence of such excursions. So if all have been found, what no macro can do, no
plan can.
"""

from collections import defaultdict, deque
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from world_model.facts import is_static
from world_model.logic import EQUALS, Atom, Domain, Operator
from world_model.ontology import GRIPPER, TABLE, Kind
from world_model.predicates.hand import AT_REST

_MOST_PARTIAL_MACROS = 600


@dataclass(frozen=True, eq=False)
class Family:
    """Operators that differ only in their cost and in the facts and sizes that they need."""

    common: Operator
    variants: tuple[Operator, ...]
    """The cheapest first."""


@dataclass(frozen=True)
class Macro:
    """A chain of operators over typed variables, which stand for different objects."""

    kinds: Mapping[str, str]
    calls: tuple[tuple[Family, tuple[str, ...]], ...]
    needs: Mapping[Atom, bool]
    sets: Mapping[Atom, bool]

    @cached_property
    def hand_state(self) -> set[Atom]:
        values = dict.fromkeys(AT_REST, True) | dict(self.sets)
        return {atom for atom, value in values.items() if value and GRIPPER in atom.arguments}


def derive_macros(domain: Domain, types: Collection[str]) -> tuple[list[Macro], bool]:
    """The macros that change something among objects of `types`, and whether they are all."""
    families = _families(domain)
    waiting = deque([Macro({GRIPPER: Kind.HAND, TABLE: Kind.SUPPORT}, (), {}, {})])
    macros: list[Macro] = []
    complete = set(domain.constants) <= {TABLE}
    for _ in range(_MOST_PARTIAL_MACROS):
        if not waiting:
            return macros, complete
        begun = waiting.popleft()
        for family in families:
            for macro in _continuations(begun, family, domain, types):
                hand = macro.hand_state
                if hand == set(AT_REST):
                    macros += [macro] if macro.sets else []
                elif hand == begun.hand_state or any(family is used for used, _ in begun.calls):
                    complete = False  # The gripper can go round in circles.
                else:
                    complete &= not hand.issuperset(AT_REST)  # A plan could end here.
                    waiting.append(macro)
    return macros, False


def _families(domain: Domain) -> list[Family]:
    variants = defaultdict(list)
    for operator in sorted(domain.operators, key=lambda o: (o.cost, o.name)):
        preconditions = (
            literal
            for literal in sorted(operator.preconditions)
            if not is_static(literal.atom, domain)
        )
        # Deletions come first, since adding an atom wins over deleting it.
        effects = tuple(sorted(operator.effects, key=lambda e: (e.positive, e.atom)))
        variants[Operator("", operator.parameters, tuple(preconditions), effects)].append(operator)
    return [Family(common, tuple(operators)) for common, operators in variants.items()]


def _continuations(
    macro: Macro, family: Family, domain: Domain, types: Collection[str]
) -> Iterator[Macro]:
    for arguments, kinds in _bindings(family.common, macro, domain, types):
        step, needs = family.common.ground(arguments), dict(macro.needs)
        for literal in step.preconditions:
            atom = literal.atom
            if atom.predicate == EQUALS:
                value = atom.arguments[0] == atom.arguments[1]
            elif atom in macro.sets:
                value = macro.sets[atom]
            elif GRIPPER in atom.arguments:
                value = atom in AT_REST
            else:
                value = needs.setdefault(atom, literal.positive)
            if value != literal.positive:
                break
        else:
            sets = {**macro.sets, **{effect.atom: effect.positive for effect in step.effects}}
            yield replace(
                macro,
                kinds=kinds,
                calls=(*macro.calls, (family, arguments)),
                needs=needs,
                sets={
                    atom: value
                    for atom, value in sets.items()
                    if value != (atom in AT_REST if GRIPPER in atom.arguments else needs.get(atom))
                },
            )


def _bindings(
    operator: Operator, macro: Macro, domain: Domain, types: Collection[str]
) -> list[tuple[tuple[str, ...], Mapping[str, str]]]:
    """Each parameter is something met before, or a new object of one of `types`.

    What the operator needs the gripper to be at or to hold can only be what it is at or holds.
    """
    hand, hands = macro.hand_state, {p.variable for p in operator.parameters if p.type == Kind.HAND}
    allowed: dict[str, set[str]] = {}
    for atom in (need.atom for need in operator.preconditions if need.positive):
        if atom.predicate != EQUALS and hands.intersection(atom.arguments):
            true = [other.arguments for other in hand if other.predicate == atom.predicate]
            for index, variable in enumerate(atom.arguments):
                terms = {arguments[index] for arguments in true}
                allowed[variable] = allowed.get(variable, terms) & terms
    found: list[tuple[tuple[str, ...], Mapping[str, str]]] = [((), macro.kinds)]
    for parameter in operator.parameters:
        found = [
            ((*arguments, term), {**known, term: kind})
            for arguments, known in found
            for term, kind in (*known.items(), *((f"?{len(known)}", kind) for kind in types))
            if term in allowed.get(parameter.variable, (term,))
            and domain.is_a(kind, parameter.type)
        ]
    return found
