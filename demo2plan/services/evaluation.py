"""Diehl's experiment: which goals each demonstration solves alone, and which all do together."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from demo2plan.requests.question import Question
from demo2plan.requests.resolving import Resolver
from demo2plan.results.exports import Evaluation
from demo2plan.workspace.domain_in_use import DomainInUse
from demo2plan.workspace.lifting_cache import LiftingCache
from demo2plan.workspace.store import Workspace
from operator_gen.learning import learn
from operator_gen.lifted_demo import LiftedDemo
from planner.engines.process import Deadline
from planner.fitting import fitted
from planner.solver import Query, Status
from planner.trial import trial
from world_model.errors import InputError
from world_model.logic import all_hold
from world_model.ontology import Kind
from world_model.progress import Progress
from world_model.scene import Relation

if TYPE_CHECKING:
    from demo2plan.requests.photos import PhotoReader

_TOWERS = ("a on b", "a on b on c on d", "a on b, c on d")


def evaluate(
    workspace: Workspace,
    questions: Sequence[Question],
    timeout_s: float,
    photos: Callable[[], "PhotoReader"],
    progress: Progress,
) -> Evaluation:
    """Try each goal in each domain. The default goals are towers and the demonstrations' ends."""
    cache, warnings = LiftingCache(workspace), list[str]()
    lifted_demos, learned, hierarchy = cache.lifted_demos(), cache.learned(), workspace.hierarchy()
    in_use = DomainInUse(learned.domain, "", False, learned, cache.entities())
    resolver = Resolver(workspace, in_use, photos)
    if workspace.edited_domain() is not None:
        warnings.append("Your edits of the domain play no part, since they were not demonstrated.")
    with_cubes = {name for name, lifted in lifted_demos.items() if _stacks_cubes(lifted)}
    towers = [Question(goal, is_complete=True) for goal in _TOWERS] if with_cubes else []
    ends = [Question(f"@{name}") for name in lifted_demos]
    asked = questions or list(_worth_asking([*towers, *ends], resolver, warnings))
    tasks = {q.goal: resolver.resolve(q).task for q in asked}
    known: dict[object, Status] = {}

    def goals_for(name: str) -> list[str]:
        """One that stacks no cubes is not judged by towers. Its own end is the last resort."""
        unfit = () if name in with_cubes else (*_TOWERS, *(f"@{other}" for other in with_cubes))
        others = [goal for goal in tasks if goal not in (f"@{name}", *unfit)]
        return (
            list(tasks) if questions else others or [goal for goal in tasks if goal == f"@{name}"]
        )

    def statuses(shown: Mapping[str, LiftedDemo], goals: Iterable[str]) -> dict[str, Status]:
        own, found = learn(shown, hierarchy), {}
        # Many demonstrations teach the same operators, and costs change no answer.
        operators = tuple(replace(operator, cost=1) for operator in own.domain.operators)
        for goal in goals:
            if (operators, goal) not in known:
                task = tasks[goal].with_sizes(own.domain)
                query = Query(fitted(own.domain, task), task)
                known[operators, goal] = trial(query, Deadline(timeout_s)).status
            found[goal] = known[operators, goal]
        return found

    alone: dict[str, dict[str, Status]] = {}
    for name, lifted in lifted_demos.items():
        progress("Planning", len(alone) / (len(lifted_demos) + 1))
        alone[name] = statuses({name: lifted}, goals_for(name))
    together = statuses(lifted_demos, tasks)
    progress("Planning", 1.0)
    if Status.TIMEOUT in known.values():
        warnings.append(f"Some searches ran out of their {timeout_s:g} s, and count as not solved.")
    return Evaluation(alone, together, warnings)


def _stacks_cubes(lifted: LiftedDemo) -> bool:
    """Whether it has plain blocks alone or puts one on another, and lays no bridge."""
    is_plain = all(e.pddl_type == Kind.BLOCK and not e.words for e in lifted.entities)
    stacks = any(move.sort[:3] == (Kind.BLOCK, Relation.ON, Kind.BLOCK) for move in lifted.moves)
    has_bridge = any(move.place.also_on for move in lifted.moves)
    return bool(lifted.moves) and (is_plain or stacks) and not has_bridge


def _worth_asking(
    questions: Iterable[Question], resolver: Resolver, warnings: list[str]
) -> Iterator[Question]:
    for question in questions:
        try:
            task = resolver.resolve(question).task
        except InputError as error:
            warnings.append(f"The goal {question.goal} is left out. {error}")
            continue
        if all_hold(task.goal, task.initial):
            warnings.append(f"The goal {question.goal} is left out, since it ends as it began.")
        else:
            yield question
