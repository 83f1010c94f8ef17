"""Derive the compact domain: compose the operators, and then drop what the rest implies."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from planner.compact.composition import Chain, compose
from planner.compact.invariants import Prover
from planner.compact.wording import meaning_of, name_of
from planner.fitting import declaring
from planner.positions import with_positions_ending
from planner.problem import Task
from world_model.logic import EQUALS, Atom, Domain, Literal, Operator, Parameter, Problem, unequal
from world_model.names import numbered
from world_model.ontology import TABLE, Kind, widest_type
from world_model.pddl.writer import domain_pddl
from world_model.predicates.containment import CONTAINED
from world_model.predicates.hand import HAND_PREDICATES
from world_model.predicates.states import state_word
from world_model.predicates.support import CLEAR, IN_TOUCH, ON_TOP, RESTING
from world_model.predicates.vocabulary import PREDICATES
from world_model.scene import PLACING

_DROPPED_FIRST = (IN_TOUCH.name, RESTING.name, CONTAINED.name)
"""No goal is about these, so one that no precondition needs is left out altogether."""


@dataclass(frozen=True)
class Words:
    """The predicates that stand in for the gripper's, and for `on-top` with the table."""

    holding: str
    empty: str
    on_table: str


@dataclass(frozen=True)
class CompactDomain:
    domain: Domain
    words: Words
    expansions: Mapping[str, tuple[Chain, ...]]
    """The steps of the full domain that each operator stands for. The first way is the cheapest."""
    meanings: Mapping[str, str]
    """A line of English for each operator."""
    is_whole: bool
    """False if an edit lets the gripper repeat steps on its way. Such loops are left out."""

    def problem(self, task: Task) -> Problem:
        empty = Atom(self.words.empty, ())
        initial = [empty, *map(self._reworded, task.initial)]
        goal = [*(Literal(self._reworded(x.atom), x.positive) for x in task.goal), Literal(empty)]

        known = frozenset(atom for atom in initial if atom.predicate in self.domain.predicates)
        return Problem(task.scene.types, known, tuple(goal))

    def glossary(self) -> dict[str, str]:
        """The English of each predicate that has one."""
        own = {
            self.words.holding: "the gripper holds {0}",
            self.words.empty: "the gripper holds nothing",
            self.words.on_table: "{0} is on the table",
        }
        if any(Literal(CLEAR(*x.atom.arguments), False) in o.effects for o, x in self._picks()):
            own[CLEAR.name] = "nothing is on {0}, and it is not held"
        glossary = {}
        for word, places in self.domain.predicates.items():
            predicate = PREDICATES.get(word) or state_word(word)
            if word in own or len(places) == len(predicate.parameters):
                sentence = own.get(word) or predicate.english(True)
                glossary[word] = sentence.format(*(place.variable for place in places))
        return glossary

    def pddl(self, heading: str) -> str:
        return domain_pddl(self.domain, heading, self.meanings, self.glossary())

    def _picks(self) -> list[tuple[Operator, Literal]]:
        effects = ((o, e) for o in self.domain.operators for e in o.effects if e.positive)
        return [(o, e) for o, e in effects if e.atom.predicate == self.words.holding]

    def _reworded(self, atom: Atom) -> Atom:
        return (
            _on_table(atom, self.words) if self.words.on_table in self.domain.predicates else atom
        )


def compact_for(domain: Domain, task: Task) -> CompactDomain:
    """The compact domain for a task. Positions are added last, since they slow the proofs."""
    small, types = compact(declaring(domain, task)), task.problem().objects
    placing = (*PLACING, small.words.on_table)
    return replace(
        small, domain=with_positions_ending(small.domain, task.positions, types, placing)
    )


def compact(full: Domain) -> CompactDomain:
    """The compact domain. It reaches the same arrangements as `full`, from any scene that fits."""
    taken = {*full.predicates, *full.supertypes, *full.constants}
    words = Words(*numbered(["holding", "hand-empty", "on-table"], taken))
    chains, is_whole = compose(full)
    predicates = {
        words.empty: (),
        words.holding: (Parameter("?thing", _carried_type(chains, full)),),
        **{word: places for word, places in full.predicates.items() if word not in HAND_PREDICATES},
    }
    groups = _alike(chains, words, full)
    composed = replace(full, operators=tuple(groups), predicates=predicates)
    prover = Prover(composed, words.holding, words.empty)
    operators = _clear_unless_held([_pruned(o, prover) for o in groups], prover, words)
    ways = list(groups.values())
    names = numbered((name_of(w[0], full) for w in ways), {*taken, *vars(words).values()})
    named = [replace(o, name=n) for o, n in zip(operators, names, strict=True)]
    return CompactDomain(
        _without_unused(replace(composed, operators=tuple(named)), words),
        words,
        {operator.name: tuple(own) for operator, own in zip(named, ways, strict=True)},
        {o.name: meaning_of(own[0], full) for o, own in zip(named, ways, strict=True)},
        is_whole,
    )


def _carried_type(chains: Iterable[Chain], full: Domain) -> str:
    types = (c.types[held] for c in chains for held in (c.carried_before, c.carried_after) if held)
    block = widest_type(Kind.BLOCK, full)
    return block if all(full.is_a(own, block) for own in types) else Kind.SUPPORT


def _as_operator(chain: Chain, words: Words) -> Operator:
    before, after = (
        Literal(Atom(words.holding, (held,)) if held else Atom(words.empty, ()))
        for held in (chain.carried_before, chain.carried_after)
    )
    needs = [before] if chain.uses_gripper else []
    effects = [*chain.effects, *([] if before == after else [after, before.negated()])]
    return Operator(
        "",
        chain.parameters,
        tuple(
            sorted({*needs, *chain.preconditions}, key=lambda x: (x != before, not x.positive, x))
        ),
        tuple(sorted(effects, key=lambda effect: (not effect.positive, effect))),
        sum(operator.cost for operator, _ in chain.calls),
    )


def _alike(chains: Iterable[Chain], words: Words, full: Domain) -> dict[Operator, list[Chain]]:
    """Group chains by operator. One that needs more and costs no less joins the general one."""

    def covers(general: Operator, special: Operator) -> bool:
        pairs = zip(general.parameters, special.parameters, strict=False)
        return (
            general.effects == special.effects
            and len(general.parameters) == len(special.parameters)
            and all(a.variable == b.variable and full.is_a(b.type, a.type) for a, b in pairs)
            and set(general.preconditions) <= set(special.preconditions)
        )

    def rank(chain: Chain) -> tuple[object, ...]:
        operator = _as_operator(chain, words)
        breadth = sum(len(full.within(parameter.type)) for parameter in operator.parameters)
        return operator.cost, len(operator.preconditions), -breadth

    groups: dict[Operator, list[Chain]] = {}
    for chain in sorted(chains, key=rank):
        operator = _as_operator(chain, words)
        groups.setdefault(next((o for o in groups if covers(o, operator)), operator), []).append(
            chain
        )

    def order(pair: tuple[Operator, list[Chain]]) -> tuple[object, ...]:
        first = pair[1][0]
        return first.carried_after is None, first.carried_before is None, name_of(first, full)

    return dict(sorted(groups.items(), key=order))


def _pruned(operator: Operator, prover: Prover) -> Operator:
    def rank(literal: Literal) -> tuple[int, bool]:
        word = literal.atom.predicate
        return (*_DROPPED_FIRST, word).index(word), literal.positive

    kept = list(operator.preconditions)
    for literal in sorted(kept, key=rank):
        others = [other for other in kept if other != literal]
        if prover.implies(operator, others, literal):
            kept = others
    return replace(operator, preconditions=tuple(kept))


def _clear_unless_held(
    operators: Sequence[Operator], prover: Prover, words: Words
) -> list[Operator]:
    """The textbook's encoding, in which what is held is not clear, and so cannot go on itself.

    It is used only if that is all that it changes.
    """
    recoded = []
    for operator in operators:
        needs, effects = operator.preconditions, list(operator.effects)
        before, after = (_held_in(literals, words) for literals in (needs, effects))
        uses = [x for x in (*needs, *effects) if x.atom.predicate == CLEAR.name]
        stays_held = before and Literal(Atom(words.holding, (before,)), False) not in effects
        if uses and not before and Literal(Atom(words.empty, ())) not in needs:
            return list(operators)
        for held in filter(None, (before, after)):
            others = [x for x in uses if x in effects or held == before]
            claims = [Literal(CLEAR(held)), *(unequal(held, *x.atom.arguments) for x in others)]
            if not all(prover.implies(operator, needs, claim) for claim in claims):
                return list(operators)
        if before:
            clear = (x.atom.arguments[0] for x in needs if x.positive and x in uses)
            implied = {unequal(*pair) for y in clear for pair in ((before, y), (y, before))}
            needs = tuple(need for need in needs if need not in implied)
        effects += [Literal(CLEAR(before))] if before and not stays_held else []
        effects += [Literal(CLEAR(after), positive=False)] if after else []
        effects.sort(key=lambda effect: (not effect.positive, effect))
        recoded.append(replace(operator, preconditions=needs, effects=tuple(effects)))
    is_shorter = any(
        a.preconditions != b.preconditions for a, b in zip(operators, recoded, strict=True)
    )
    return recoded if is_shorter else list(operators)


def _held_in(literals: Iterable[Literal], words: Words) -> str | None:
    held = (
        x.atom.arguments[0] for x in literals if x.positive and x.atom.predicate == words.holding
    )
    return next(held, None)


def _on_table(atom: Atom, words: Words) -> Atom:
    is_on_table = atom.predicate == ON_TOP.name and atom.arguments[1] == TABLE
    return Atom(words.on_table, atom.arguments[:1]) if is_on_table else atom


def _without_unused(domain: Domain, words: Words) -> Domain:
    """Drop unused predicates. The table becomes `on-table`, unless a parameter may be the table."""
    needed = {x.atom.predicate for o in domain.operators for x in o.preconditions}
    unused = {*_DROPPED_FIRST, CLEAR.name} - needed
    types = {p.type for o in domain.operators for p in o.parameters}
    has_word = not any(domain.is_a(domain.constants.get(TABLE, ""), own) for own in types)

    def kept(literals: Iterable[Literal]) -> tuple[Literal, ...]:
        return tuple(
            Literal(_on_table(x.atom, words) if has_word else x.atom, x.positive)
            for x in literals
            if x.atom.predicate not in unused
        )

    operators = tuple(
        replace(o, preconditions=kept(o.preconditions), effects=kept(o.effects))
        for o in domain.operators
    )
    predicates = {word: places for word, places in domain.predicates.items() if word not in unused}
    if has_word:
        predicates[words.on_table] = (Parameter("?thing", Kind.SUPPORT),)
    named = {term for o in operators for x in o.literals for term in x.atom.arguments}
    needs = [x for o in operators for x in o.preconditions]
    requirements = {
        ":negative-preconditions": not all(need.positive for need in needs),
        ":equality": any(need.atom.predicate == EQUALS for need in needs),
        ":action-costs": domain.has_costs,
    }
    return replace(
        domain,
        name=f"{domain.name}-compact",
        supertypes={
            name: parent for name, parent in domain.supertypes.items() if name != Kind.HAND
        },
        constants={
            n: own
            for n, own in domain.constants.items()
            if n != TABLE or n in named or not has_word
        },
        operators=operators,
        predicates=predicates,
        requirements=(":strips", ":typing", *(word for word, used in requirements.items() if used)),
    )
