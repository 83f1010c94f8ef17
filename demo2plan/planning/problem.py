"""Turn what a user typed, and what the workspace holds, into a domain and a task."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches

from demo2plan.workspace.lesson_cache import LessonCache
from demo2plan.workspace.store import Workspace
from operator_gen.domain_file import domain_text
from planner.goals import parse_task
from planner.lint.edited_domain import read_edited
from planner.problem import Task
from world_model.errors import InputError
from world_model.facts import check_arities, check_objects, parse_facts
from world_model.logic import Atom, Domain
from world_model.ontology import PREDICATES, TABLE, Kind
from world_model.scene import Scene


@dataclass(frozen=True)
class Question:
    goal: str
    scene: str | None = None
    surfaces: Sequence[str] = ()
    facts: Sequence[str] = ()


@dataclass(frozen=True)
class DomainInUse:
    domain: Domain
    text: str
    is_edited: bool


def domain_in_use(workspace: Workspace) -> DomainInUse:
    """The user's file if it is edited, and otherwise what the demonstrations teach."""
    edited = workspace.edited_domain()
    if edited is None:
        learned = LessonCache(workspace).learned()
        return DomainInUse(learned.domain, domain_text(learned), is_edited=False)
    return DomainInUse(read_edited(workspace.domain_path, edited), edited, is_edited=True)


def pose(
    workspace: Workspace, question: Question, in_use: DomainInUse
) -> tuple[Task, tuple[str, ...]]:
    """The task, and what the user should be told about it."""
    shown = {demo.name: demo.demonstration for demo in workspace.demos()}
    facts = parse_facts(question.facts)
    start: str | Scene | None = question.scene
    known_facts: tuple[Atom, ...] = ()
    if question.scene is not None and question.scene.strip().startswith("@"):
        demo = shown[workspace.find(question.scene.strip()[1:])]
        start, known_facts = demo.last_scene, demo.facts
    constants = in_use.domain.constants
    surfaces = [name for demo in shown.values() for name in demo.first_scene.surfaces]
    surfaces += [name for name, kind in constants.items() if kind == Kind.SURFACE]
    task = parse_task(question.goal, start, question.surfaces, surfaces)
    for name, kind in task.scene.kinds.items():
        if name in constants and not in_use.domain.is_a(constants[name], kind):
            raise InputError(
                f"{name} is a {kind} here, but {workspace.domain_path} declares it as a constant "
                f"of type {constants[name]}. Use another name, or change that type."
            )

    check_objects(facts, task.scene.kinds, "the scene")
    predicates = in_use.domain.predicates
    arities = {word: len(places) for word, places in predicates.items() if word not in PREDICATES}
    check_arities(facts, arities)
    notes = []
    if in_use.is_edited:
        notes.append(f"Using {workspace.domain_path} as you have edited it.")
    elif not shown:
        notes.append(nothing_learned(workspace))
    if question.scene is None:
        for name in get_close_matches(TABLE, task.scene.on, 1, cutoff=0.8):
            notes.append(f"Warning: {name} is taken for a block. Did you mean {TABLE}?")
    for word in sorted({fact.predicate for fact in facts} - set(arities)):
        if near := get_close_matches(word, arities, 1, cutoff=0.8):
            raise InputError(f"No operator needs a fact called {word}. Did you mean {near[0]}?")
        notes.append(f"Warning: no operator needs a fact called {word}, so it changes nothing.")
    usable = {f for f in (*facts, *known_facts) if arities.get(f.predicate) == len(f.arguments)}
    return replace(task, facts=tuple(sorted(usable))), tuple(notes)


def nothing_learned(workspace: Workspace) -> str:
    return (
        f"Nothing has been learned in {workspace.root} yet. Show a move with `demo2plan record` "
        "or `demo2plan add VIDEO`, or name another workspace with -w."
    )
