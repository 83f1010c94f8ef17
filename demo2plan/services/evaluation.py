"""Diehl's experiment: which goals each demonstration solves alone, and which all do together."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from demo2plan.requests.question import Question
from demo2plan.requests.resolving import Resolver
from demo2plan.results.exports import Evaluation
from demo2plan.workspace.domain_in_use import DomainInUse
from demo2plan.workspace.lesson_cache import LessonCache
from demo2plan.workspace.store import Workspace
from operator_gen.learning import learn
from operator_gen.lessons import Lesson
from planner.engines.process import Deadline
from planner.problem import fitted
from planner.solver import Query, Status
from planner.trial import trial
from world_model.errors import InputError
from world_model.progress import Progress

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
    """With no questions, the goals are the towers and the ends of the other demonstrations."""
    cache, warnings = LessonCache(workspace), list[str]()
    lessons, learned, hierarchy = cache.lessons(), cache.learned(), workspace.hierarchy()
    in_use = DomainInUse(learned.domain, "", False, learned, cache.entities())
    resolver = Resolver(workspace, in_use, photos)
    if workspace.edited_domain() is not None:
        warnings.append("Your edits of the domain play no part, since they were not demonstrated.")
    asked = questions or list(_default_questions(resolver, list(lessons), warnings))
    tasks = {q.goal: resolver.resolve(q).task for q in asked}
    known: dict[object, Status] = {}

    def statuses(shown: Mapping[str, Lesson], own_goal: str | None) -> dict[str, Status]:
        own, found = learn(shown, hierarchy), {}
        # Many demonstrations teach the same operators, and costs change no answer.
        operators = tuple(replace(operator, cost=1) for operator in own.domain.operators)
        for goal in (goal for goal in tasks if questions or goal != own_goal):
            if (operators, goal) not in known:
                task = tasks[goal].with_sizes(own.domain)
                query = Query(fitted(own.domain, task), task)
                known[operators, goal] = trial(query, Deadline(timeout_s)).status
            found[goal] = known[operators, goal]
        return found

    alone: dict[str, dict[str, Status]] = {}
    for name, lesson in lessons.items():
        progress("Planning", len(alone) / (len(lessons) + 1))
        alone[name] = statuses({name: lesson}, f"@{name}")
    together = statuses(lessons, None)
    progress("Planning", 1.0)
    if Status.TIMEOUT in known.values():
        warnings.append(f"Some searches ran out of their {timeout_s:g} s, and count as not solved.")
    return Evaluation(alone, together, warnings)


def _default_questions(
    resolver: Resolver, shown: Sequence[str], warnings: list[str]
) -> Iterator[Question]:
    towers = (Question(goal, is_complete=True) for goal in _TOWERS)
    for question in (*towers, *(Question(f"@{name}") for name in shown)):
        try:
            task = resolver.resolve(question).task
        except InputError as error:
            warnings.append(f"The goal {question.goal} is left out. {error}")
            continue
        if all(literal.holds_in(task.initial) for literal in task.goal):
            warnings.append(f"The goal {question.goal} is left out, since it ends as it began.")
        else:
            yield question
