"""Merge three versions of one action: as learned, as edited, and as relearned."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from world_model.english import listed
from world_model.pddl.outline import Section
from world_model.pddl.writer import group

_COST = re.compile(r"\(increase \(total-cost\) (.*)\)")


@dataclass(frozen=True)
class Action:
    """An action whose literals are text, so that whatever a user has written can be kept."""

    name: str
    parameters: tuple[tuple[str, str], ...]
    preconditions: tuple[str, ...]
    effects: tuple[str, ...]
    cost: str | None

    @staticmethod
    def of(section: Section) -> "Action":
        effects = list(map(str, section.conjuncts(":effect")))
        costs = [found[1] for found in map(_COST.fullmatch, effects) if found]
        return Action(
            section.key,
            tuple(section.parameters),
            tuple(map(str, section.conjuncts(":precondition"))),
            tuple(effect for effect in effects if not _COST.fullmatch(effect)),
            next(iter(costs), None),
        )

    @property
    def variables(self) -> list[str]:
        return [variable for variable, _ in self.parameters]

    @property
    def words(self) -> set[str]:
        """All that it names."""
        texts = (*self.preconditions, *self.effects, *(kind for _, kind in self.parameters))
        return set(re.findall(r"[^\s()]+", " ".join(texts)))

    def in_variables_of(self, other: "Action") -> "Action":
        """With its variables renamed in order, if the other has as many."""
        if len(other.parameters) != len(self.parameters) or {*self.variables} == {*other.variables}:
            return self
        return self.renamed(dict(zip(self.variables, other.variables, strict=True)))

    def renamed(self, names: Mapping[str, str]) -> "Action":
        def reworded(literals: Iterable[str]) -> tuple[str, ...]:
            return tuple(
                re.sub(r"\?[^\s()]+", lambda v: names.get(v[0], v[0]), x) for x in literals
            )

        parameters = tuple((names.get(v, v), kind) for v, kind in self.parameters)
        return Action(
            self.name, parameters, reworded(self.preconditions), reworded(self.effects), self.cost
        )

    def does_as(self, other: "Action") -> bool:
        """Whether they have the same effects, and so are variants of one action."""
        return len(self.parameters) == len(other.parameters) and set(self.effects) == set(
            other.in_variables_of(self).effects
        )

    def equals(self, other: "Action") -> bool:
        return not any(self.edits_since(other))

    def edits_since(self, base: "Action") -> Iterator[str]:
        """Each difference from `base`, in English."""
        base = base.in_variables_of(self)
        if self.name != base.name:
            yield f"is your name for {base.name}"
        if self.parameters != base.parameters:
            yield "has your parameters"
        for verb, own, old in (
            ("need", self.preconditions, base.preconditions),
            ("give", self.effects, base.effects),
        ):
            if added := [x for x in own if x not in old]:
                yield f"{verb}s {listed(added)}"
            if removed := [x for x in old if x not in own]:
                yield f"does not {verb} {listed(removed, 'or')}"
        if self.cost != base.cost:
            yield f"costs {self.cost or 'nothing'}"

    def pddl(self, comments: Mapping[str, list[str]]) -> str:
        """The action's text. A comment whose literal is gone moves to the action's first line."""
        cost = [f"(increase (total-cost) {self.cost})"] if self.cost else []
        parts = {":precondition": self.preconditions, ":effect": (*self.effects, *cost)}
        left = {re.sub(r"\(increase .*", "".join(cost), k): own for k, own in comments.items()}
        lines = []
        for keyword, literals in parts.items():
            commented = ("  ".join([x, *left.pop(f"{keyword} {x}", ())]) for x in literals)
            lines += group(f"{keyword} (and", commented, indent=4)
        first, *more = [*left.pop("", ()), *(c for own in left.values() for c in own)] or [""]
        parameters = " ".join(f"{variable} - {kind}" for variable, kind in self.parameters)
        head = [f"(:action {self.name}  {first}".rstrip(), *(f"    {comment}" for comment in more)]
        return "\n".join([*head, f"    :parameters ({parameters})", *lines, "  )"])


def merged_action(base: Action, mine: Action, learned: Action) -> tuple[Action, str | None]:
    """The three-way merge, and any conflict in English. In a conflict the user's version wins."""
    if len(learned.parameters) != len(base.parameters):
        if {*learned.effects} != {*base.effects}:
            return mine, "it is now learned with other parameters"
        # An order rule brings a parameter for what must be there first, and takes it away again.
        gone = [p for p in base.parameters if p[0] not in learned.variables]
        fresh = [p for p in learned.parameters if p[0] not in mine.variables]
        used = re.findall(r"\?[^\s()]+", " ".join({*mine.preconditions} - {*base.preconditions}))
        own = (p for p in mine.parameters if p not in gone or p[0] in used)
        base = replace(base, parameters=learned.parameters)
        mine = replace(mine, parameters=(*own, *fresh))
    learned = learned.in_variables_of(base)
    names = dict(zip(base.variables, base.in_variables_of(mine).variables, strict=True))
    base, learned = base.renamed(names), learned.renamed(names)
    old, new, conflicts = dict(base.parameters), dict(learned.parameters), []
    parameters = []
    for variable, kind in mine.parameters:
        parameters.append(
            (variable, new.get(variable, kind) if kind == old.get(variable) else kind)
        )
        if len({kind, old.get(variable, kind), new.get(variable, kind)}) == 3:
            conflicts.append(f"{variable} is now learned to be of type {new[variable]}")

    def literals(part: str) -> tuple[str, ...]:
        before, own, now = (getattr(action, part) for action in (base, mine, learned))
        added = [x for x in now if x not in before and x not in own]
        kept = [x for x in own if x in now or x not in before]
        clashes = [
            x
            for x in added
            if _negation(x) in kept or not {*re.findall(r"\?[^\s()]+", x)} <= {*mine.variables}
        ]
        conflicts.extend(f"it is now learned with {x}" for x in clashes)
        return (*kept, *(x for x in added if x not in clashes))

    action = replace(
        mine,
        name=learned.name if mine.name == base.name else mine.name,
        parameters=tuple(parameters),
        preconditions=literals("preconditions"),
        effects=literals("effects"),
        cost=learned.cost if mine.cost == base.cost else mine.cost,
    )
    return action, listed(conflicts) or None


def _negation(literal: str) -> str:
    return literal[len("(not ") : -1] if literal.startswith("(not (") else f"(not {literal})"
