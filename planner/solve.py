"""Plan for a task, and replay the plan against the domain before anyone sees it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

from planner.acts import Act, acts_in, after, is_open_to
from planner.blocks.solver import BlocksSolver
from planner.engines.process import Deadline, OutOfTimeError, PlannerError
from planner.problem import Task
from planner.solver import Options, Query, SearchResult, Solver, Status
from world_model.english import listed, with_article
from world_model.logic import Atom, Step
from world_model.ontology import Kind
from world_model.scene import Move
from world_model.validation import replay

if TYPE_CHECKING:
    from planner.advice import Imagine


@dataclass(frozen=True)
class Plan:
    status: Status
    task: Task
    steps: tuple[Step, ...] = ()
    optimal: bool = False
    """True only when it is proven that no plan is cheaper."""
    explanation: str | None = None
    advice: tuple[Act, ...] = ()
    """What to demonstrate."""
    missing_facts: tuple[Atom, ...] = ()
    missing_types: tuple[tuple[str, str], ...] = ()
    """Objects of no type, each with a type, with all of which there would be a plan."""

    @property
    def cost(self) -> int | None:
        return sum(step.cost for step in self.steps) if self.status == Status.SOLVED else None

    @cached_property
    def acts(self) -> tuple[Act, ...]:
        return acts_in(self.task.scene, self.steps)

    @property
    def moves(self) -> tuple[Move, ...]:
        return tuple(act for act in self.acts if isinstance(act, Move))

    @property
    def demonstrate(self) -> tuple[Move, ...]:
        return tuple(act for act in self.advice if isinstance(act, Move))


def solvers_for(options: Options) -> Iterator[Solver]:
    """The general ones are imported only if they are needed, as for most towers they are not."""
    if options.engine is None:
        yield BlocksSolver()
    from planner.search import EngineSolver, FastDownwardSolver

    if options.engine is None:
        yield FastDownwardSolver(options.optimal)
    else:
        yield EngineSolver(options.engine, options.optimal)


def find_plan(
    query: Query, imagine: "Imagine", options: Options, *, is_edited: bool = False
) -> Plan:
    """The cheapest plan if that is asked for or quick to prove."""
    task = query.task
    try:
        result = _search(query, solvers_for(options), Deadline(options.timeout_s))
    except OutOfTimeError:
        return Plan(Status.TIMEOUT, task, explanation=options.timeout_text())
    if result.status == Status.UNSOLVABLE:
        return _no_plan(query, imagine, is_edited)
    found = Plan(
        result.status, task, replay(query.domain, task.problem(), result.calls), result.optimal
    )
    if not is_edited and Kind.CONTAINER in task.scene.kinds.values():
        _check_nothing_holds_itself(found)
    return found


def _search(query: Query, solvers: Iterable[Solver], deadline: Deadline) -> SearchResult:
    if all(literal.holds_in(query.task.initial) for literal in query.task.goal):
        return SearchResult(Status.SOLVED, (), 0, optimal=True)
    known = None
    for solver in solvers:
        known = solver.solve(query, known, deadline) or known
        if known and known.is_final:
            break
    if known is None:
        raise PlannerError("No solver could take the task, so there may or may not be a plan.")
    return known


def _no_plan(query: Query, imagine: "Imagine", is_edited: bool) -> Plan:
    from planner.advice import advise
    from planner.blocks.diagnosis import diagnose_blocks
    from planner.diagnosis import cut_off_by_edits, diagnose
    from planner.missing_types import missing_types

    advice = advise(query.task, imagine)
    subject = "in your edited domain" if is_edited else "you have shown"
    found = diagnose_blocks(query, advice, subject) or diagnose(
        query.domain, query.task, subject, imagine.state_words
    )
    sentences, advice = [found.text], None if found.needs_objects else advice
    if (
        advice
        and (dropped := advice.ends_rules_of(query.domain))
        and not (is_edited or found.missing_facts)
    ):
        sentences.append(f"To show it anyway would teach that {listed(dropped)} is never needed.")
    if found.missing_facts:
        sentences.append("If that is true, state it as a fact.")
    if types := missing_types(query.domain, query.task):
        typings = listed([f"{name} is {with_article(word)}" for name, word in types.items()])
        sentences.append(f"If {typings}, say so, and there is a plan.")
    if is_edited:
        sentences += islice(cut_off_by_edits(query.domain, query.task), 1)
        if advice and not advice.acts:
            sentences.append(
                "The domain as it was learned has a plan, so your edits are the cause."
            )
    return Plan(
        Status.UNSOLVABLE,
        query.task,
        explanation=" ".join(sentences),
        advice=advice.acts if advice else (),
        missing_facts=found.missing_facts,
        missing_types=tuple(types.items()),
    )


def _check_nothing_holds_itself(found: Plan) -> None:
    """STRIPS cannot say that a container may not go into or onto what it carries."""
    scene = found.task.scene
    for move in found.moves:
        if not is_open_to(move.block, move.place, scene, scene.places):
            raise PlannerError(
                f"The domain lets {move.block} go {move.place.in_english(moving=True)}, which it "
                "carries, so the plan that was found cannot be done. There may or may not be "
                "another: say where each container is to end."
            )
        scene = after(scene, move)
