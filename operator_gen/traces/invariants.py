"""Prove mutual exclusions: the traces never show both literals, and no action can cause that."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, combinations_with_replacement, islice, permutations

from operator_gen.traces.beliefs import Beliefs, Exclusion, Pattern
from world_model.logic import EQUALS, Atom, Domain, Literal, Operator, net_effects

# Past these, a claim counts as unproven, and so a precondition is kept.
_MOST_CASES, _MOST_DEPTH, _MOST_QUESTIONS = 300, 40, 300_000

Types = Mapping[str, frozenset[str]]


@dataclass(frozen=True)
class Case:
    """An action with some of its terms made one, and all the others different objects."""

    merged: Mapping[str, str]
    types: Types
    preconditions: Sequence[Literal]
    effects: Sequence[Literal]


class Prover:
    """Proves exclusions by induction over the actions, each with the help of any others."""

    def __init__(self, domain: Domain, beliefs: Beliefs) -> None:
        self._beliefs = beliefs
        self._cases = {
            o.name: list(islice(_cases(domain, o), _MOST_CASES + 1)) for o in domain.operators
        }
        self._changers: dict[tuple[str, bool], list[str]] = {}
        for operator in domain.operators:
            for change in {(e.atom.predicate, e.positive) for e in operator.effects}:
                self._changers.setdefault(change, []).append(operator.name)
        self._assumed: dict[Exclusion, None] = {}
        self._refuted: set[Exclusion] = set()
        self._depth = self._questions = 0

    def implied(self, action: str, literal: Literal, others: Collection[Literal]) -> bool:
        """Whether `literal` is true wherever `others` are, whichever parameters coincide."""
        return len(self._cases[action]) <= _MOST_CASES and all(
            self._impossible(
                literal.substitute(case.merged).negated(),
                list(dict.fromkeys(other.substitute(case.merged) for other in others)),
                case.types,
            )
            for case in self._cases[action]
        )

    def _impossible(self, new: Literal | None, known: Sequence[Literal], types: Types) -> bool:
        pairs = chain(
            ((new, other) for other in (*known, new)) if new else (),
            combinations_with_replacement(known, 2),
        )
        for one, other in pairs:
            self._questions += 1
            if self._questions > _MOST_QUESTIONS:
                break
            if one.atom == other.atom and one.positive != other.positive:
                return True
            if EQUALS in (one.atom.predicate, other.atom.predicate):
                if one.atom.predicate == EQUALS and not one.holds_in(frozenset()):
                    return True
            elif (exclusion := _exclusion(one, other, types)) and self._holds(exclusion):
                return True
        return False

    def _holds(self, exclusion: Exclusion) -> bool:
        if exclusion in self._assumed:
            return True
        if exclusion in self._refuted:
            return False
        if self._depth < _MOST_DEPTH and self._beliefs.respect(exclusion):
            assumed_before = len(self._assumed)
            self._assumed[exclusion] = None
            self._depth += 1
            preserved = self._preserved(exclusion)
            self._depth -= 1
            if preserved:
                return True
            # What was proven meanwhile may have leaned on this one.
            while len(self._assumed) > assumed_before:
                self._assumed.popitem()
        self._refuted.add(exclusion)
        return False

    def _preserved(self, exclusion: Exclusion) -> bool:
        for caused, other in permutations((exclusion.first, exclusion.second)):
            for action in self._changers.get((caused.predicate, caused.positive), ()):
                if len(self._cases[action]) > _MOST_CASES:
                    return False
                for case in self._cases[action]:
                    for partner, types in _partners(case, caused, other, exclusion.types):
                        if partner.negated() in case.effects:
                            continue
                        held_before = None if partner in case.effects else partner
                        if not self._impossible(held_before, case.preconditions, types):
                            return False
        return True


def _cases(domain: Domain, operator: Operator) -> Iterator[Case]:
    literals = operator.literals
    mentioned = {term for literal in literals for term in literal.atom.arguments}
    terms = {name: kind for name, kind in domain.constants.items() if name in mentioned}
    terms |= operator.types
    for merged, types in _mergers([(t, domain.within(kind)) for t, kind in terms.items()]):
        effects = list(dict.fromkeys(effect.substitute(merged) for effect in operator.effects))
        yield Case(
            merged,
            types,
            list(dict.fromkeys(literal.substitute(merged) for literal in operator.preconditions)),
            net_effects(effects),
        )


def _mergers(
    terms: Sequence[tuple[str, frozenset[str]]],
) -> Iterator[tuple[dict[str, str], dict[str, frozenset[str]]]]:
    """Each way for terms to coincide that their types allow, beginning with none."""
    if not terms:
        yield {}, {}
        return
    term, own = terms[-1]
    for merged, types in _mergers(terms[:-1]):
        yield merged, types | {term: own}
        for earlier, theirs in types.items():
            if term.startswith("?") and own & theirs:
                yield merged | {term: earlier}, types | {earlier: own & theirs}


def _partners(
    case: Case, caused: Pattern, other: Pattern, wanted: Sequence[frozenset[str]]
) -> Iterator[tuple[Literal, Types]]:
    """Each literal that `other` can stand for when an effect is an instance of `caused`."""
    for effect in case.effects:
        if (effect.positive, effect.atom.predicate) != caused[:2]:
            continue
        terms = effect.atom.arguments
        binding = dict(zip(caused.variables, terms, strict=True))
        if tuple(binding[variable] for variable in caused.variables) != terms:
            continue
        bindings = [binding]
        for variable in sorted(set(other.variables) - set(binding)):
            choices = [f"another {variable}", *case.types]
            bindings = [b | {variable: term} for b in bindings for term in choices]
        for binding in bindings:
            types = {t: wanted[v] & case.types.get(t, wanted[v]) for v, t in binding.items()}
            if len(types) == len(binding) and all(types.values()):
                atom = Atom(other.predicate, tuple(binding[v] for v in other.variables))
                yield Literal(atom, other.positive), {**case.types, **types}


def _exclusion(one: Literal, other: Literal, types: Types) -> Exclusion | None:
    if (one.positive, one.atom.predicate) < (other.positive, other.atom.predicate):
        one, other = other, one
    terms = list(dict.fromkeys(one.atom.arguments + other.atom.arguments))
    if not one.positive or not (other.positive or set(terms) == set(one.atom.arguments)):
        return None
    first, second = (
        Pattern(x.positive, x.atom.predicate, tuple(map(terms.index, x.atom.arguments)))
        for x in (one, other)
    )
    return Exclusion(first, second, tuple(types[term] for term in terms))
