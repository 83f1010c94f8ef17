"""Prove which invariants of every scene a set of operators preserves, and what follows from them.

The candidates hold in any scene with an empty gripper, by how the predicates are defined. Those
that some operator may break are dropped until the rest are inductive, as in the Houdini algorithm.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product

from planner.compact.composition import narrower_type
from world_model.facts import is_static
from world_model.logic import EQUALS, OBJECT, Atom, Domain, Literal, Operator, net_effects
from world_model.ontology import TABLE, Kind, widest_type
from world_model.predicates.support import BRIDGING, CARRIES_TWO

_MOST_TERMS = 6
"""Nothing is proven about an operator with more parameters than this."""

# Each is a disjunction. `?m` is a block or a container, `?s` a surface, and the rest anything.
_CANDIDATES = """
-on-top ?x ?y | in-touch ?x ?y
-on-top ?x ?y | in-touch ?y ?x
-on-top ?x ?y | -clear ?y
-on-top ?x ?x
-on-top table ?x
-on-top ?s ?x
-clear table
-clear ?s
-on-top ?x ?y | -on-top ?y ?x
-on-top ?x ?m | -on-top ?y ?m | = ?x ?y | carries-two ?m
-on-top ?x ?y | -on-top ?x ?z | = ?y ?z | bridging ?x
-on-top ?x ?y | -on-top ?x ?z | -on-top ?x ?w | = ?y ?z | = ?y ?w | = ?z ?w
-on-top ?x table | -bridging ?x
-on-top ?x ?y | resting ?x
-on-top ?x ?y | -contained ?x
-inside ?x ?y | resting ?x
-inside ?x ?y | contained ?x
-inside ?x ?y | -bridging ?x
-inside ?x ?y | -inside ?x ?z | = ?y ?z
-inside ?x ?x
resting ?m | HOLDING ?m
-HOLDING ?x | -resting ?x
-HOLDING ?x | -EMPTY
-HOLDING ?x | -HOLDING ?y | = ?x ?y
-HOLDING ?x | clear ?x
-HOLDING ?x | -contained ?x
-HOLDING ?x | -bridging ?x
"""
_TYPES = {"?m": (Kind.BLOCK, Kind.CONTAINER), "?s": (Kind.SURFACE,)}

_Ground = tuple[bool, str, tuple[str, ...]]
"""A literal as a plain tuple, since very many are made."""
_Terms = tuple[tuple[str, str], ...]
"""Different objects, each with its type."""


@dataclass(frozen=True)
class _Clause:
    literals: tuple[_Ground, ...]
    variables: _Terms

    def instance(self, binding: Mapping[str, str]) -> tuple[_Ground, ...] | None:
        """The clause over these objects. None if it is a tautology."""
        found: dict[_Ground, None] = {}
        for positive, predicate, terms in self.literals:
            bound = tuple(binding.get(term, term) for term in terms)
            if predicate != EQUALS:
                found[positive, predicate, bound] = None
            elif bound[0] == bound[1]:
                return None
        return tuple(found)


class Prover:
    def __init__(self, domain: Domain, holding: str, empty: str) -> None:
        self._domain = domain
        self._clauses = list(_candidates(domain, holding, empty))
        self._is_a = cache(domain.is_a)
        self._indices = cache(self._index)
        while broken := {c for c in self._clauses for o in domain.operators if self._breaks(o, c)}:
            self._clauses = [clause for clause in self._clauses if clause not in broken]
            self._indices.cache_clear()

    def implies(self, operator: Operator, known: Iterable[Literal], literal: Literal) -> bool:
        """Whether `literal` holds wherever `known` do, whichever parameters coincide."""
        assumed = (*known, literal.negated())
        return len(operator.parameters) <= _MOST_TERMS and all(
            (facts := _grounded(assumed, merged)) is None or self._refutes(facts, terms)
            for merged, terms in self._cases(operator)
        )

    def _breaks(self, operator: Operator, clause: _Clause) -> bool:
        """Whether it is not proven that the operator leaves the clause true."""
        undone = {(not e.positive, e.atom.predicate) for e in operator.effects}
        if undone.isdisjoint(literal[:2] for literal in clause.literals):
            return False
        if len(operator.parameters) > _MOST_TERMS:
            return True
        for merged, terms in self._cases(operator):
            if (needs := _grounded(operator.preconditions, merged)) is None:
                continue
            if self._refutes(needs, terms):
                continue
            effects = set(
                _grounded(net_effects([e.substitute(merged) for e in operator.effects]), {}) or ()
            )
            for instance, all_terms in self._instances_near(clause, terms, effects):
                unchanged = (_negated(x) for x in instance if _negated(x) not in effects)
                if not self._refutes([*needs, *unchanged], all_terms):
                    return True
        return False

    def _instances_near(
        self, clause: _Clause, terms: _Terms, effects: set[_Ground]
    ) -> Iterator[tuple[tuple[_Ground, ...], _Terms]]:
        """The clause's instances in which the effects make one literal false and none true."""
        names = [variable for variable, _ in clause.variables]
        for literal, effect in product(clause.literals, effects):
            if _negated(effect)[:2] != literal[:2]:
                continue
            fixed = dict(zip(literal[2], effect[2], strict=True))
            free = [name for name in names if name not in fixed]
            options = [[*dict(terms), *(f"other {n}" for n in range(len(free)))]] * len(free)
            for values in product(*options):
                binding = {n: fixed[n] for n in names if n in fixed} | dict(
                    zip(free, values, strict=True)
                )
                instance = clause.instance(binding)
                is_hit = instance and _negated(effect) in instance and effects.isdisjoint(instance)
                if instance and is_hit and (types := self._typed(terms, clause, binding)):
                    yield instance, types

    def _typed(self, terms: _Terms, clause: _Clause, binding: Mapping[str, str]) -> _Terms | None:
        types = dict(terms)
        for variable, wanted in clause.variables:
            term = binding[variable]
            kind = narrower_type(types.get(term, OBJECT), wanted, self._domain)
            if kind is None or (term in self._domain.constants and kind != types[term]):
                return None
            types[term] = kind
        return tuple(types.items())

    def _cases(self, operator: Operator) -> list[tuple[dict[str, str], _Terms]]:
        """Each way for its parameters to coincide with each other or with a constant."""
        domain = self._domain
        cases = [(dict[str, str](), dict(domain.constants))]
        for parameter in operator.parameters:
            variable, before, cases = parameter.variable, cases, []
            for merged, types in before:
                cases.append((merged, types | {variable: parameter.type}))
                for term, own in types.items():
                    kind = narrower_type(own, parameter.type, domain)
                    if kind and (kind == own or term not in domain.constants):
                        cases.append((merged | {variable: term}, types | {term: kind}))
        return [(merged, tuple(types.items())) for merged, types in cases]

    def _refutes(self, facts: Sequence[_Ground], terms: _Terms) -> bool:
        """Whether unit propagation over the clauses' instances finds the facts contradictory."""
        watching = self._indices(terms)
        true: set[_Ground] = set()
        waiting = [*facts, *(instance[0] for instance in watching.get(None, ()))]
        while waiting:
            if _negated(fact := waiting.pop()) in true:
                return True
            if fact not in true:
                true.add(fact)
                for instance in watching.get(_negated(fact), ()):
                    possible = [x for x in instance if (not x[0], x[1], x[2]) not in true]
                    if not possible:
                        return True
                    waiting += possible if len(possible) == 1 else ()
        return False

    def _index(self, terms: _Terms) -> Mapping[_Ground | None, list[tuple[_Ground, ...]]]:
        """The instances that contain each literal. Unit clauses are under None."""
        index: dict[_Ground | None, list[tuple[_Ground, ...]]] = defaultdict(list)
        for clause in self._clauses:
            fits = (
                [t for t, own in terms if self._is_a(own, kind)] for _, kind in clause.variables
            )
            names = [variable for variable, _ in clause.variables]
            for values in product(*fits):
                if instance := clause.instance(dict(zip(names, values, strict=True))):
                    for key in instance if instance[1:] else [None]:
                        index[key].append(instance)
        return index


def _candidates(domain: Domain, holding: str, empty: str) -> Iterator[_Clause]:
    """The candidates whose predicates the domain has. Without `bridging`, no bridge is assumed."""
    text = _CANDIDATES.replace("HOLDING", holding).replace("EMPTY", empty)
    measured = {
        word: len(places)
        for word, places in domain.predicates.items()
        if word in (holding, empty) or not is_static(Atom(word, ()), domain)
    } | {EQUALS: 2}
    for line in text.strip().splitlines():
        parts = (part.split() for part in line.split("|"))
        literals = [(not word.startswith("-"), word.lstrip("-"), tuple(t)) for word, *t in parts]
        for absent in {BRIDGING.name, CARRIES_TWO.name} - domain.predicates.keys():
            literals = [x for x in literals if x[:2] != (True, absent)]
        is_needless = "?w" in line and BRIDGING.name not in domain.fluents
        if not is_needless and all(measured.get(word) == len(t) for _, word, t in literals):
            variables = dict.fromkeys(t for *_, terms in literals for t in terms if t != TABLE)
            types = ([widest_type(k, domain) for k in _TYPES.get(v, ())] for v in variables)
            for kinds in product(*(own or [OBJECT] for own in types)):
                if {*kinds} <= {OBJECT, *domain.supertypes}:
                    yield _Clause(tuple(literals), tuple(zip(variables, kinds, strict=True)))


def _grounded(literals: Iterable[Literal], merged: Mapping[str, str]) -> list[_Ground] | None:
    """The literals as tuples. None if an equality is false, given that different terms differ."""
    found = []
    for literal in literals:
        terms = tuple(merged.get(term, term) for term in literal.atom.arguments)
        if literal.atom.predicate != EQUALS:
            found.append((literal.positive, literal.atom.predicate, terms))
        elif (terms[0] == terms[1]) != literal.positive:
            return None
    return found


def _negated(literal: _Ground) -> _Ground:
    return not literal[0], literal[1], literal[2]
