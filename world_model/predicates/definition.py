"""What a predicate is: its signature, its English, how it is measured, and its invariants."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from world_model.logic import Atom, Parameter
from world_model.snapshot import Snapshot

Arguments = tuple[str, ...]


class Violation(NamedTuple):
    """A way in which a snapshot is impossible."""

    culprits: tuple[str, ...]
    reason: str


class Predicate(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def parameters(self) -> tuple[Parameter, ...]: ...

    def holds(self, snapshot: Snapshot, *arguments: str) -> bool | None:
        """None if the snapshot cannot tell."""

    def true_of(self, snapshot: Snapshot) -> Iterable[Arguments]:
        """All arguments of which it holds."""

    def violations(self, snapshot: Snapshot) -> Iterable[Violation]: ...

    def english(self, positive: bool, *, as_robot: bool = False) -> str:
        """A sentence with `{0}` and `{1}` for the arguments."""


@dataclass(frozen=True)
class MeasuredPredicate:
    """A predicate that every snapshot settles. Calling it makes an atom."""

    name: str
    parameters: tuple[Parameter, ...]
    measure: Callable[[Snapshot], Iterable[Arguments]]
    when_true: str
    when_false: str
    robot_says: tuple[str, str] | None = None
    """Both sentences in the first person, for when the first argument is the robot's gripper."""
    invariants: tuple[Callable[[Snapshot], Iterable[Violation]], ...] = ()

    def __call__(self, *arguments: str) -> Atom:
        return Atom(self.name, arguments)

    def holds(self, snapshot: Snapshot, *arguments: str) -> bool | None:
        return arguments in self.measure(snapshot)

    def true_of(self, snapshot: Snapshot) -> Iterable[Arguments]:
        return self.measure(snapshot)

    def violations(self, snapshot: Snapshot) -> Iterable[Violation]:
        return (found for invariant in self.invariants for found in invariant(snapshot))

    def english(self, positive: bool, *, as_robot: bool = False) -> str:
        sentences = (as_robot and self.robot_says) or (self.when_true, self.when_false)
        return sentences[not positive]
