"""A plan, or why there is none."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from demo2plan.requests import unified_planning as exchange
from demo2plan.requests.question import Question
from demo2plan.results.base import Result, as_warnings
from demo2plan.results.json import event_json, move_json
from demo2plan.workspace.domain_in_use import DomainInUse
from demo2plan.workspace.storage import Unstored, WorkspacePath
from planner.answer import Answer, NoPlan, Verdict
from planner.solver import Status
from world_model.doubts import Doubt
from world_model.english import counted, moves_and_changes
from world_model.errors import InputError, SetupError
from world_model.goal import Goal
from world_model.logic import Atom, Literal
from world_model.predicates.vocabulary import as_typed
from world_model.scene import Scene
from world_model.tracks import StateChange
from world_model.transitions import Transition, transitions_in_english

if TYPE_CHECKING:
    from py_trees.behaviour import Behaviour
    from unified_planning.model import Problem
    from unified_planning.plans import SequentialPlan

    from executor.interfaces import Robot


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Plan(Result, Verdict):
    """A plan, or why there is none. `status` is "solved", "unsolvable" or "timeout"."""

    question: Question
    scene: Scene
    goal: tuple[Literal, ...]
    facts: tuple[Atom, ...]
    status: Status
    steps: tuple[str, ...]
    folder: WorkspacePath
    """It has copies of the domain and the problem that never change, so the plan stays valid."""
    transitions: tuple[Transition, ...] = ()
    cost: int | None = None
    optimal: bool = False
    why_not: NoPlan | None = None
    assumptions: tuple[str, ...] = ()
    experience_notes: tuple[str, ...] = ()
    """What of the robot's experience has changed the plan."""
    counts_moves: bool = False
    """Whether its cost is the number of its moves."""
    doubts: tuple[Doubt, ...] = ()
    files: tuple[str, ...] = ()
    """The photos and the scene file that it was read from."""
    basis: str = ""
    """A digest of the workspace's teaching and of `files`, as they were."""
    has_waited: bool = False
    """Whether the same question had no plan before."""
    remarks: Unstored[tuple[str, ...]] = ()
    """About the workspace as it is now."""
    _grounds: Unstored[tuple[Answer, DomainInUse] | None] = None

    @property
    def grounds(self) -> tuple[Answer, DomainInUse]:
        """What running and exporting need."""
        if self._grounds is None:
            raise InputError("This plan was read from the workspace. Give it to `plan` first.")
        return self._grounds

    @property
    def wanted(self) -> str:
        return self.question.in_words(Goal.of(self.goal), self.scene)

    @property
    def missing_facts(self) -> tuple[str, ...]:
        return tuple(map(as_typed, self.why_not.facts if self.why_not else ()))

    @property
    def missing_types(self) -> tuple[str, ...]:
        return tuple(map("=".join, self.why_not.types if self.why_not else ()))

    @property
    def problem_path(self) -> Path:
        return self.folder / "problem.pddl"

    @property
    def warnings(self) -> tuple[str, ...]:
        return *self.remarks, *as_warnings(self.doubts)

    def to_json(self) -> dict[str, object]:
        return {
            "status": self.status,
            "optimal": self.optimal,
            "cost": self.cost,
            "steps": list(self.steps),
            "moves": list(map(move_json, self.moves)),
            "domain": str(self.folder / "domain.pddl"),
            "problem": str(self.problem_path),
            "plan_file": None if self.why_not else str(self.folder / "plan.txt"),
            "explanation": self.explanation,
            "assumptions": list(self.assumptions),
            "experience": list(self.experience_notes),
            "demonstrate": list(map(move_json, self.demonstrate)),
            "events": _events_json(self.transitions),
            "demonstrate_events": _events_json(self.advice),
        }

    def to_unified_planning(self) -> "tuple[Problem, SequentialPlan | None]":
        paths = self.folder / "domain.pddl", self.problem_path
        problem = exchange.problem_from(*(path.read_text("utf-8") for path in paths))
        return problem, None if self.why_not else exchange.plan_from(problem, self.steps)

    def to_py_trees(self, robot: "Robot", *, step_timeout_s: float = 60.0) -> "Behaviour":
        """The root of a tree that has your own robot perform the plan, and checks each step."""
        from executor.interfaces import Mission
        from executor.user_robot import GuardedRobot

        try:
            from executor.behaviour_tree import behaviour_tree
        except ImportError as error:
            raise SetupError("This needs py_trees. Run `pip install py-trees`.") from error
        if self.why_not:
            raise InputError(f"There is no plan to make a tree of. {self.explanation}")
        found = self.grounds[0]
        mission = Mission(self.scene, found.task.initial, self.goal, found.steps)
        return behaviour_tree(GuardedRobot(robot, step_timeout_s), mission)

    def _lines(self) -> Iterable[str]:
        if self.why_not:
            yield f"{'No plan. ' * (self.status == Status.UNSOLVABLE)}{self.explanation}"
            yield from ["To teach it, set up the scene and demonstrate this:"] * bool(self.advice)
            advice = transitions_in_english(self.advice, self.scene, with_sources=True)
            yield from _numbered(advice, self.why_not.preparations)
        elif not self.steps:
            yield "Nothing to do: the scene already meets the goal."
        else:
            counts = moves_and_changes(len(self.moves), len(self.transitions) - len(self.moves))
            proof = ", the least possible" * self.optimal
            fewest = "the fewest possible" if self.optimal else "though fewer may do"
            measure = fewest if self.counts_moves else f"cost {self.cost}{proof}"
            yield f"A plan of {counts} ({measure}):"
            yield from _numbered(transitions_in_english(self.transitions, self.scene))
        yield from (
            *self.assumptions,
            *(f"From experience: {text}" for text in self.experience_notes),
        )

    def _details(self) -> Iterable[str]:
        yield from [f"Its {counted(len(self.steps), 'step')}:"] * bool(self.steps)
        yield from (f"  {number:>2}. {step}" for number, step in enumerate(self.steps, start=1))


def _numbered(lines: Iterable[str], preparations: frozenset[int] = frozenset()) -> Iterator[str]:
    numbers = count(1)
    for index, line in enumerate(lines):
        yield f"  -  To prepare: {line}" if index in preparations else f"  {next(numbers)}. {line}"


def _events_json(transitions: Iterable[Transition]) -> list[dict[str, object]]:
    return [event_json(change) for change in transitions if isinstance(change, StateChange)]
