"""Compile negation, equality and costs away, for planners that take plain STRIPS."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import product

from world_model.logic import EQUALS, OBJECT, Atom, Domain, Literal, Parameter, Problem
from world_model.names import numbered
from world_model.ontology import Kind
from world_model.predicates.vocabulary import in_english


@dataclass(frozen=True)
class Strips:
    domain: Domain
    stands_for: dict[str, tuple[str, bool]]
    """For each new predicate, an old one and the value of it that the new one says."""

    def problem(self, problem: Problem) -> Problem:
        """A new predicate is listed wherever it is true, so a large scene has many atoms."""
        types, initial = {**self.domain.constants, **problem.objects}, set(problem.initial)
        for word, (old, value) in self.stands_for.items():
            places = self.domain.predicates[word]
            fits = ([n for n in types if self.domain.is_a(types[n], p.type)] for p in places)
            holds = (
                t for t in product(*fits) if Literal(Atom(old, t), value).holds_in(problem.initial)
            )
            initial.update(Atom(word, terms) for terms in holds)
        goal = tuple(_positive(problem.goal, self.stands_for))
        return Problem(problem.objects, frozenset(initial), goal)

    def glossary(self) -> dict[str, str]:
        def sentence(word: str, old: str, value: bool) -> str:
            terms = tuple(place.variable for place in self.domain.predicates[word])
            if old == EQUALS:
                return f"{terms[0]} is {'' if value else 'not '}{terms[1]}"
            return in_english(Literal(Atom(old, terms), value))

        return {word: sentence(word, *meaning) for word, meaning in self.stands_for.items()}


def as_strips(domain: Domain, goal: Iterable[Literal] = ()) -> Strips:
    """Each negated predicate gets a complement, which every effect on it keeps in step."""
    needs = (*goal, *(need for operator in domain.operators for need in operator.preconditions))
    wanted = sorted(
        {
            (x.atom.predicate, x.positive)
            for x in needs
            if not x.positive or x.atom.predicate == EQUALS
        }
    )
    stems = (
        ("different", "same")[value] if old == EQUALS else f"not-{old}" for old, value in wanted
    )
    taken = {*domain.predicates, *domain.supertypes, *(o.name for o in domain.operators)}
    stands_for = dict(zip(numbered(stems, taken), wanted, strict=True))
    complements = {old: word for word, (old, _) in stands_for.items()}
    operators = tuple(
        replace(
            operator,
            preconditions=tuple(_positive(operator.preconditions, stands_for)),
            effects=(
                *operator.effects,
                *(
                    Literal(Atom(complements[e.atom.predicate], e.atom.arguments), not e.positive)
                    for e in operator.effects
                    if e.atom.predicate in complements
                ),
            ),
        )
        for operator in domain.operators
    )
    # VAL refuses an untyped place in a typed domain.
    kinds = {parameter.type for operator in operators for parameter in operator.parameters}
    widest = Kind.SUPPORT if all(domain.is_a(kind, Kind.SUPPORT) for kind in kinds) else OBJECT
    pair = Parameter("?one", widest), Parameter("?other", widest)
    added = {word: domain.predicates.get(old, pair) for word, (old, _) in stands_for.items()}
    plain = replace(
        domain,
        operators=operators,
        predicates={**domain.predicates, **added},
        has_costs=False,
        requirements=(":strips", ":typing"),
    )
    return Strips(plain, stands_for)


def _positive(
    literals: Iterable[Literal], stands_for: dict[str, tuple[str, bool]]
) -> Iterator[Literal]:
    words = {meaning: word for word, meaning in stands_for.items()}
    for literal in literals:
        word = words.get((literal.atom.predicate, literal.positive))
        yield Literal(Atom(word, literal.atom.arguments)) if word else literal
