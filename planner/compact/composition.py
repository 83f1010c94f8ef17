"""Compose operators into macro-operators, from one resting point of the gripper to the next.

The gripper is at such a point when it is at rest, or when it carries something through the air.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product

from world_model.logic import (
    EQUALS,
    Atom,
    Domain,
    Literal,
    Operator,
    Parameter,
    net_effects,
    unequal,
)
from world_model.names import numbered
from world_model.ontology import GRIPPER, Kind
from world_model.predicates.hand import AT_REST, HAND_MOVE, IN_HAND

_MOST_CHAINS = 20_000
_CARRIED = "?0"

Call = tuple[Operator, tuple[str, ...]]


@dataclass(frozen=True)
class Chain:
    """A sequence of steps over variables, with all that it needs and does besides the gripper's."""

    carried_before: str | None
    hand: frozenset[Atom]
    """The gripper's true atoms after it."""
    types: Mapping[str, str]
    calls: tuple[Call, ...] = ()
    preconditions: tuple[Literal, ...] = ()
    effects: tuple[Literal, ...] = ()

    @property
    def carried_after(self) -> str | None:
        held = (atom.arguments[1] for atom in self.hand if atom.predicate == IN_HAND.name)
        return next(held, None)

    @property
    def is_complete(self) -> bool:
        return bool(self.calls) and self.hand == _hand_with(self.carried_after)

    @property
    def uses_gripper(self) -> bool:
        return any(GRIPPER in arguments for _, arguments in self.calls)

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        return tuple(Parameter(variable, kind) for variable, kind in self.types.items())

    def renamed(self, names: Mapping[str, str]) -> "Chain":
        return Chain(
            self.carried_before and names.get(self.carried_before, self.carried_before),
            frozenset(atom.substitute(names) for atom in self.hand),
            {names.get(v, v): kind for v, kind in self.types.items()},
            tuple((o, tuple(names.get(t, t) for t in terms)) for o, terms in self.calls),
            *(tuple(x.substitute(names) for x in xs) for xs in (self.preconditions, self.effects)),
        )


def compose(domain: Domain) -> tuple[list[Chain], bool]:
    """The chains that change something, and whether no way of using the operators is left out."""
    waiting = [
        Chain(None, _hand_with(None), {}),
        Chain(_CARRIED, _hand_with(_CARRIED), {_CARRIED: Kind.SUPPORT}),
    ]
    chains, is_whole = list[Chain](), True
    for count, begun in enumerate(waiting):
        if count == _MOST_CHAINS:
            return chains, False
        for operator in domain.operators:
            has_hand = any(domain.is_a(p.type, Kind.HAND) for p in operator.parameters)
            if not has_hand and (begun.calls or begun.carried_before):
                continue  # It stands for itself, whatever the gripper does.
            for chain in _extensions(begun, operator, domain):
                if chain.is_complete:
                    chains += [_with_own_names(chain)] if chain.effects else []
                elif any(operator is used for used, _ in begun.calls):
                    is_whole = False  # The gripper can go round in circles.
                elif not chain.hand.issuperset(AT_REST):
                    waiting.append(chain)
    return chains, is_whole


def _hand_with(carried: str | None) -> frozenset[Atom]:
    return frozenset((HAND_MOVE(GRIPPER), IN_HAND(GRIPPER, carried)) if carried else AT_REST)


def _extensions(chain: Chain, operator: Operator, domain: Domain) -> Iterator[Chain]:
    """Each way to append an operator. An earlier object is reused only where that matters."""
    hands = {p.variable for p in operator.parameters if domain.is_a(p.type, Kind.HAND)}
    known = [*chain.types, *domain.constants]
    changed = {effect.atom.predicate for effect in chain.effects}
    choices: list[Sequence[str]] = []
    apart = []
    for number, parameter in enumerate(operator.parameters):
        own = [x for x in operator.literals if parameter.variable in x.atom.arguments]
        of_hand = [x for x in own if x in operator.preconditions and hands & {*x.atom.arguments}]
        new = f"?{len(chain.calls) + 1}-{number}"
        if parameter.variable in hands:
            choices.append([GRIPPER])
        elif any(need.positive for need in of_hand):
            choices.append(known)
        elif of_hand or any(x.atom.predicate in changed for x in own):
            choices.append([new, *known])
            apart.append(new)
        else:
            choices.append([new])
    for terms in product(*choices):
        types = _narrowed(chain.types, operator, terms, domain)
        if types is not None and (longer := _followed_by(chain, operator, terms, types)):
            distinct = (
                unequal(old, new)
                for new, old in product((t for t in terms if t in apart), known)
                if narrower_type(types[new], {**domain.constants, **types}[old], domain)
            )
            yield replace(longer, preconditions=(*longer.preconditions, *distinct))


def narrower_type(one: str, other: str, domain: Domain) -> str | None:
    """None if nothing is of both types."""
    return one if domain.is_a(one, other) else other if domain.is_a(other, one) else None


def _narrowed(
    types: Mapping[str, str], operator: Operator, terms: Sequence[str], domain: Domain
) -> dict[str, str] | None:
    narrowed = dict(types)
    for parameter, term in zip(operator.parameters, terms, strict=True):
        if term in domain.constants:
            if not domain.is_a(domain.constants[term], parameter.type):
                return None
        elif term != GRIPPER:
            kind = narrower_type(narrowed.get(term, parameter.type), parameter.type, domain)
            if kind is None:
                return None
            narrowed[term] = kind
    return narrowed


def _followed_by(
    chain: Chain, operator: Operator, terms: tuple[str, ...], types: Mapping[str, str]
) -> Chain | None:
    """Append a step by regression. None if the chain contradicts one of its preconditions."""
    step, needs = operator.ground(terms), dict.fromkeys(chain.preconditions)
    for need in step.preconditions:
        atom = need.atom
        if GRIPPER in atom.arguments:
            holds = need.holds_in(chain.hand)
        elif atom.predicate == EQUALS and len(set(atom.arguments)) == 1:
            holds = need.positive
        elif need in chain.effects or need.negated() in chain.effects:
            holds = need in chain.effects
        else:
            holds, needs[need] = need.negated() not in needs, None
        if not holds:
            return None
    effects = [e for e in net_effects(step.effects) if GRIPPER not in e.atom.arguments]
    kept = (e for e in chain.effects if e.negated() not in effects and e not in effects)
    hand = frozenset(atom for atom in step.apply(chain.hand) if GRIPPER in atom.arguments)
    calls = (*chain.calls, (operator, terms))
    return Chain(chain.carried_before, hand, types, calls, tuple(needs), (*kept, *effects))


def main_call(chain: Chain) -> Call:
    """The step that changes most besides the gripper."""

    def changes(call: Call) -> int:
        return sum(GRIPPER not in e.atom.arguments for e in call[0].ground(call[1]).effects)

    return max(chain.calls, key=changes)


def _with_own_names(chain: Chain) -> Chain:
    """Rename the chain's variables after those of its main step."""
    wanted: dict[str, str] = {}
    for operator, terms in (main_call(chain), *chain.calls):
        for parameter, term in zip(operator.parameters, terms, strict=True):
            if term in chain.types:
                wanted.setdefault(term, parameter.variable)
    wanted |= {variable: "?held" for variable in chain.types if variable not in wanted}
    return chain.renamed(dict(zip(wanted, numbered(wanted.values()), strict=True)))
