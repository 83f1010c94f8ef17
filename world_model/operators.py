"""Typed STRIPS with action costs: operators, domains, problems and ground steps."""

from collections.abc import Mapping
from dataclasses import dataclass

from world_model.atoms import Literal, State


@dataclass(frozen=True, order=True)
class Parameter:
    variable: str
    type: str


@dataclass(frozen=True)
class Step:
    """An operator applied to objects."""

    name: str
    arguments: tuple[str, ...]
    preconditions: tuple[Literal, ...]
    effects: tuple[Literal, ...]
    cost: int

    def apply(self, state: State) -> State:
        """The state after this step. As in PDDL, adding an atom wins over deleting it."""
        deleted = {effect.atom for effect in self.effects if not effect.positive}
        added = {effect.atom for effect in self.effects if effect.positive}
        return (state - deleted) | added

    def __str__(self) -> str:
        return f"({' '.join((self.name, *self.arguments))})"


@dataclass(frozen=True)
class Operator:
    name: str
    parameters: tuple[Parameter, ...]
    preconditions: tuple[Literal, ...]
    effects: tuple[Literal, ...]
    cost: int = 1

    def ground(self, arguments: tuple[str, ...]) -> Step:
        binding = dict(zip((p.variable for p in self.parameters), arguments, strict=True))
        return Step(
            self.name,
            arguments,
            tuple(literal.substitute(binding) for literal in self.preconditions),
            tuple(literal.substitute(binding) for literal in self.effects),
            self.cost,
        )


@dataclass(frozen=True)
class Domain:
    name: str
    supertypes: Mapping[str, str]
    constants: Mapping[str, str]
    operators: tuple[Operator, ...]
    has_costs: bool = True

    def is_a(self, type_name: str, ancestor: str) -> bool:
        while type_name != ancestor and type_name in self.supertypes:
            type_name = self.supertypes[type_name]
        return ancestor in (type_name, "object")


@dataclass(frozen=True)
class Problem:
    objects: Mapping[str, str]
    """Each object's type."""
    initial: State
    goal: tuple[Literal, ...]
