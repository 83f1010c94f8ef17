"""The moves that a domain's macros allow in one task, with the steps and cost of each."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, partial

from planner.blocks.macros import Family, Macro, derive_macros
from planner.blocks.task import BlocksTask
from world_model.logic import Atom, Domain, Operator
from world_model.ontology import TABLE, Kind, kind_in
from world_model.predicates.containment import INSIDE
from world_model.predicates.support import CLEAR, ON_TOP
from world_model.scene import PLACING, Move


@dataclass(frozen=True)
class GroundMacro:
    """A macro applied to objects."""

    move: Move
    calls: tuple[tuple[str, ...], ...]
    cost: int
    needs: Mapping[Atom, bool]
    sets: Mapping[Atom, bool]


class MoveSet:
    def __init__(self, domain: Domain, task: BlocksTask) -> None:
        self._types, self._facts = task.types, task.task.initial
        self._macros: dict[tuple[str, ...], list[tuple[Macro, Move]]] = defaultdict(list)
        macros, complete = derive_macros(domain, sorted(set(task.types.values()) - {Kind.SUPPORT}))
        moves = [_move_of(macro, domain) for macro in macros]
        self.is_exhaustive = complete and all(map(partial(_obeys_physics, domain), macros, moves))
        """Whether every plan consists of these moves, each of a clear block to a free place."""
        for macro, move in zip(macros, moves, strict=True):
            if move:
                types = tuple(macro.kinds[term] for term in (move.block, move.source, move.onto))
                self._macros[types].append((macro, move))
        self.ways = cache(self._ways)
        self.least_cost = cache(self._least_cost)

    def cost(self, move: Move) -> float:
        return min((way.cost for way in self.ways(move)), default=math.inf)

    def _least_cost(self, block: str | None, source: str | None, onto: str | None) -> float:
        """The least cost of a move between objects of these types, ignoring facts. None is any."""
        return min(
            (
                sum(family.variants[0].cost for family, _ in macro.calls)
                for macro, _ in self._like(block, source, onto)
            ),
            default=math.inf,
        )

    def perform(self, move: Move, state: set[Atom]) -> GroundMacro | None:
        """Apply the cheapest applicable macro for a move to `state`, in place."""
        for way in self.ways(move):
            if all((atom in state) == value for atom, value in way.needs.items()):
                state.difference_update(way.sets)
                state.update(atom for atom, value in way.sets.items() if value)
                return way
        return None

    def allows(self, block: str, support: str, *, places: bool) -> bool:
        """Whether the facts let some macro put `block` on `support`, or else take it off."""
        for macro, move in self._like(block, *((None, support) if places else (support, None))):
            binding = {move.block: block, move.onto if places else move.source: support}
            if all(self._variant(family, terms, binding) for family, terms in macro.calls):
                return True
        return False

    def _variant(
        self, family: Family, terms: tuple[str, ...], binding: Mapping[str, str]
    ) -> Operator | None:
        """The cheapest operator whose facts hold. A fact about an unbound variable may yet hold."""
        names = [binding.get(term, term) for term in terms]
        for variant in family.variants:
            if len(variant.preconditions) == len(family.common.preconditions):
                return variant
            bound = dict(zip(variant.types, names, strict=True))
            needs = set(variant.preconditions) - set(family.common.preconditions)
            facts = (need.substitute(bound) for need in needs)
            if all(x.holds_in(self._facts) or "?" in "".join(x.atom.arguments) for x in facts):
                return variant
        return None

    def _like(self, *names: str | None) -> Iterator[tuple[Macro, Move]]:
        """The macros for the types of a block, a source and a destination. None is any type."""
        wanted = [name and self._types[name] for name in names]
        for types, macros in self._macros.items():
            if all(one in (None, other) for one, other in zip(wanted, types, strict=True)):
                yield from macros

    def _ways(self, move: Move) -> list[GroundMacro]:
        ways = []
        for macro, lifted in self._like(move.block, move.source, move.onto):
            binding = {lifted.block: move.block, lifted.source: move.source, lifted.onto: move.onto}
            calls, cost = [], 0
            for family, terms in macro.calls:
                if (operator := self._variant(family, terms, binding)) is None:
                    break
                calls.append((operator.name, *(binding.get(term, term) for term in terms)))
                cost += operator.cost
            else:
                needs, sets = (
                    _bound(atoms.items(), binding) for atoms in (macro.needs, macro.sets)
                )
                ways.append(GroundMacro(move, tuple(calls), cost, needs, sets))
        return sorted(ways, key=lambda way: way.cost)


def _bound(values: Iterable[tuple[Atom, bool]], binding: Mapping[str, str]) -> dict[Atom, bool]:
    return {atom.substitute(binding): value for atom, value in values}


def _move_of(macro: Macro, domain: Domain) -> Move | None:
    """The macro's move, if it changes one block's place and involves no other object."""
    changes = [
        (value, a.arguments, a.predicate)
        for a, value in macro.sets.items()
        if a.predicate in PLACING
    ]
    match sorted(changes):
        case [(False, (block, source), left), (True, (same, onto), taken)] if same == block:
            variables = {term for term in macro.kinds if term.startswith("?")}
            is_alone = variables | {TABLE} == {block, source, onto, TABLE} and block not in (
                source,
                onto,
            )
            usual = [_placing(term, macro, domain) for term in (source, onto)]
            if (
                is_alone
                and [left, taken] == usual
                and kind_in(domain, macro.kinds[block]) == Kind.BLOCK
            ):
                return Move(block, source, onto)
    return None


def _placing(support: str, macro: Macro, domain: Domain) -> str:
    return INSIDE.name if kind_in(domain, macro.kinds[support]) == Kind.CONTAINER else ON_TOP.name


def _obeys_physics(domain: Domain, macro: Macro, move: Move | None) -> bool:
    if move is None:
        return False
    blocks = [term for term, kind in macro.kinds.items() if kind_in(domain, kind) == Kind.BLOCK]
    before, after = (
        {
            Atom(_placing(on, macro, domain), (move.block, on)),
            *(CLEAR(b) for b in blocks if b != on),
        }
        for on in (move.source, move.onto)
    )
    vital = {a: value for a, value in macro.sets.items() if a.predicate in (*PLACING, CLEAR.name)}
    return vital == {atom: atom in after for atom in before ^ after} and all(
        map(macro.needs.get, before)
    )
