"""Rewrite a STRIPS task in the part of PDDL that PlanSys2 reads without loss.

Its parser drops facts about an object of a subtype, so types become predicates. It finds keywords
and arithmetic by searching a goal's text, so names must not hold any. It also misreads an atom
that has no arguments, and a variable whose place in an atom is past its action's last parameter.
"""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from world_model.logic import OBJECT, Atom, Domain, Literal, Operator, Parameter, Problem
from world_model.ontology import GRIPPER, Kind

Call = Sequence[str]
"""An action and its objects."""

_KEYWORD_WITHIN = re.compile(r"(as(?=sign)|(?:in|de)(?=crease))")
_KEYWORD_FIRST = re.compile(r"and|or|not|\d")


@dataclass(frozen=True)
class Dialect:
    domain: Domain
    problem: Problem | None
    objects: dict[str, str]
    predicates: dict[str, str]
    """Like `objects`, it has the new name for each old one."""
    type_tests: dict[str, str]
    """The predicate that stands for each type."""

    def call(self, call: Call) -> Call:
        name, *objects = call
        (operator,) = (o for o in self.domain.operators if o.name == name)
        spare = [GRIPPER] * (len(operator.parameters) - len(objects))
        return name, *(self.objects[thing] for thing in objects), *spare

    def legend(self) -> str:
        pairs = (*self.objects.items(), *self.predicates.items())
        changes = ", ".join(f"{new} is {old}" for old, new in pairs if new != old)
        return f"Names that PlanSys2 would misread are changed: {changes}."


def in_dialect(domain: Domain, problem: Problem | None) -> Dialect:
    types = {**(problem.objects if problem else {}), **domain.constants}
    wanted = sorted({p.type for o in domain.operators for p in o.parameters} - {OBJECT})
    is_uniform = len(wanted) == 1 and set(types.values()) <= set(wanted)
    tested = [] if is_uniform else wanted
    objects = _renamed(types, taken=())
    taken = [*objects.values(), *(operator.name for operator in domain.operators), GRIPPER]
    predicates = _renamed(domain.predicates, taken, are_predicates=True)
    taken += predicates.values()
    tests = dict(zip(tested, _renamed([f"is-{t}" for t in tested], taken).values(), strict=True))
    (thing,) = _renamed(wanted if is_uniform else ["thing"], [*taken, Kind.HAND]).values()

    def atom(old: Atom) -> Atom:
        arguments = tuple(objects.get(term, term) for term in old.arguments)
        return Atom(predicates[old.predicate], arguments or (GRIPPER,))

    def literals(old: Iterable[Literal]) -> tuple[Literal, ...]:
        return tuple(Literal(atom(x.atom), x.positive) for x in old)

    def places(old: Iterable[Parameter]) -> tuple[Parameter, ...]:
        return tuple(Parameter(place.variable, thing) for place in old)

    def operator(old: Operator) -> Operator:
        typed = (p for p in old.parameters if p.type in tests)
        checks = (Literal(Atom(tests[p.type], (p.variable,))) for p in typed)
        return replace(
            old,
            parameters=(*places(old.parameters), *_spare_parameters(old)),
            preconditions=(*checks, *literals(old.preconditions)),
            effects=literals(old.effects),
        )

    gripper = (Parameter(f"?{GRIPPER}", Kind.HAND),)
    flat = replace(
        domain,
        supertypes={thing: OBJECT, Kind.HAND: OBJECT},
        constants={**{objects[name]: thing for name in domain.constants}, GRIPPER: Kind.HAND},
        predicates={
            **{predicates[word]: places(old) or gripper for word, old in domain.predicates.items()},
            **dict.fromkeys(tests.values(), (Parameter("?thing", thing),)),
        },
        operators=tuple(map(operator, domain.operators)),
    )
    if problem:
        facts = [atom(fact) for fact in problem.initial if fact.predicate in predicates]
        facts += (
            Atom(word, (objects[name],))
            for kind, word in tests.items()
            for name, own in types.items()
            if domain.is_a(own, kind)
        )
        goal = literals(x for x in problem.goal if x.atom.predicate in predicates)
        problem = Problem(dict.fromkeys(objects.values(), thing), frozenset(facts), goal)
    return Dialect(flat, problem, objects, predicates, tests)


def from_dialect(calls: Iterable[Call], objects: Collection[str]) -> list[Call]:
    """A plan of the exported domain in the compact domain's terms."""
    old = {new: name for name, new in _renamed(objects, taken=()).items()}
    return [
        (name, *(old.get(term, term) for n, term in enumerate(terms) if not n or term != GRIPPER))
        for name, *terms in calls
    ]


def _renamed(
    names: Collection[str], taken: Collection[str], *, are_predicates: bool = False
) -> dict[str, str]:
    """A name that is safe and free stays, and no other is given it."""
    used, renamed = {*taken, *names}, {}
    for name in sorted(names):
        stem = _KEYWORD_WITHIN.sub(r"\1_", name.replace("-", "_"))
        new = stem = f"is_{stem}" if are_predicates and _KEYWORD_FIRST.match(stem) else stem
        number = 1
        while new in used and (new != name or name in taken):
            number += 1
            new = f"{stem}_{number}"
        used.add(new)
        renamed[name] = new
    return {name: renamed[name] for name in names}


def _spare_parameters(operator: Operator) -> list[Parameter]:
    """Only the gripper can fill them, so they give the planner no more to choose from."""
    atoms = (x.atom for x in operator.literals)
    places = [n for atom in atoms for n, term in enumerate(atom.arguments, 1) if term[0] == "?"]
    spare = range(len(operator.parameters), max(places, default=0))
    return [Parameter(f"?unused-{number + 1}", Kind.HAND) for number in spare]
