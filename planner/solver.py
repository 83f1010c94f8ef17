"""What any solver is asked, and what it answers."""

from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from functools import cached_property
from pathlib import Path
from typing import Protocol

from planner.engines.files import PddlFile, PddlTask
from planner.engines.process import Deadline
from planner.fitting import with_own_type_names
from planner.problem import Task
from world_model.errors import InputError
from world_model.logic import Domain
from world_model.pddl.sexpr import plain
from world_model.pddl.writer import domain_pddl, problem_pddl
from world_model.physics.obstacles import Obstacle


class Status(StrEnum):
    SOLVED = "solved"
    UNSOLVABLE = "unsolvable"
    TIMEOUT = "timeout"


class Effort(Enum):
    """How good a plan is looked for."""

    ANY = auto()
    CHEAP = auto()
    """The cheapest, if that is quick to prove."""
    CHEAPEST = auto()


@dataclass(frozen=True)
class SearchResult:
    status: Status
    calls: tuple[tuple[str, ...], ...] = ()
    """Each step as `(operator, object, ...)`."""
    cost: int | None = None
    optimal: bool = False
    """True only when it is proven that no plan is cheaper."""
    is_searched: bool = False
    """Whether a cheaper one has been looked for, for as long as is quick."""
    is_shortened: bool = False
    """Whether its needless moves have been dropped."""
    obstacle: Obstacle | None = None
    """If only the geometry rules out a plan, what is in the way."""

    @property
    def is_final(self) -> bool:
        return self.optimal or self.status == Status.UNSOLVABLE


@dataclass(frozen=True)
class Options:
    optimal: bool = False
    timeout_s: float = 60.0
    engine: str | None = None

    def __post_init__(self) -> None:
        if not 0 < self.timeout_s <= 10**6:
            raise InputError("The timeout must be over 0 and at most a million seconds.")

    def timeout_text(self) -> str:
        found = "proven the cheapest" if self.optimal else "found"
        advice = "Allow more time" + (", or accept any plan." if self.optimal else ".")
        return f"No plan was {found} in {self.timeout_s:g} s; there may be one. {advice}"


@dataclass(frozen=True)
class Query:
    """A task in a domain that is `fitted` to it."""

    domain: Domain
    task: Task
    own_text: PddlFile | None = None
    """The domain as the user has it, with its comments and line numbers."""

    @cached_property
    def texts(self) -> tuple[str, str]:
        """The domain and the problem in PDDL."""
        domain, problem = with_own_type_names(self.domain, self.task.problem())
        is_own = self.own_text is not None and domain is self.domain
        text = self.own_text.text if self.own_text and is_own else domain_pddl(domain)
        return text, problem_pddl(domain, problem)

    @property
    def pddl(self) -> PddlTask:
        path = self.own_text.path if self.own_text else Path("the domain")
        domain, problem = self.texts
        return PddlTask(PddlFile(path, plain(domain)), PddlFile(Path("the problem"), problem))


class Solver(Protocol):
    def solve(
        self, query: Query, known: SearchResult | None, deadline: Deadline
    ) -> SearchResult | None:
        """An answer at least as good as `known`, a plan from an earlier solver; or None to pass.

        Raises `OutOfTimeError` at the deadline.
        """
