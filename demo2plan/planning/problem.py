"""Turn what a user typed, and what the workspace holds, into a domain and a task."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING

from demo2plan.planning.domain_in_use import DomainInUse
from demo2plan.planning.knowledge import informed
from demo2plan.planning.objects import Catalogue
from demo2plan.planning.scenes import (
    given_scene,
    goal_as_seen,
    goal_as_shown,
    is_file,
    is_photo,
    on_one_support,
    on_the_table,
    seen_scene,
    shown_scene,
    with_furniture,
)
from demo2plan.workspace.store import Workspace
from planner.goals import Description, describe, goal_in
from planner.problem import Task, kinds_of_own_types
from world_model.demonstration import Demonstration
from world_model.errors import InputError
from world_model.facts import check_arities, check_objects, parse_facts
from world_model.logic import Atom, Domain
from world_model.names import object_name, parse_types
from world_model.ontology import OBJECT_KINDS, TABLE, Entity, Kind, kind_in
from world_model.predicates.states import OPEN, SHUT_WORDS
from world_model.predicates.support import BRIDGING
from world_model.predicates.vocabulary import CORE_PREDICATES, PREDICATES
from world_model.scene import Place

if TYPE_CHECKING:
    from demo2plan.planning.photos import PhotoReader, SeenScene


@dataclass(frozen=True)
class Question:
    goal: str
    scene: str | None = None
    surfaces: Sequence[str] = ()
    facts: Sequence[str] = ()
    containers: Sequence[str] = ()
    types: Sequence[str] = ()
    is_complete: bool = False
    """Whether it says all that is known of its objects, so that demonstrations add nothing."""
    on_table: bool = False
    """Whether the goal's towers stand on the table, where it does not say."""


def nothing_learned(workspace: Workspace) -> str:
    return (
        f"Nothing has been learned in {workspace.root} yet. "
        "Add a demonstration, or name another workspace."
    )


def pose(
    workspace: Workspace,
    question: Question,
    in_use: DomainInUse,
    photos: Callable[[], "PhotoReader"],
    *,
    needs_goal: bool = True,
) -> tuple[Task, tuple[str, ...]]:
    """The task, and what the user should be told about it."""
    facts, catalogue = parse_facts(question.facts), _catalogue(question, in_use)

    def referred_to(text: str | None) -> tuple[Demonstration, bool] | None:
        """The demonstration in `@NAME` or `@NAME:start`, and whether its start is meant."""
        if text is None or not text.strip().startswith("@"):
            return None
        name, colon, moment = text.strip()[1:].partition(":")
        if colon and moment.strip().lower() not in ("start", "end"):
            raise InputError(
                f"Cannot read {text[:80]!r}. Write @NAME, or @NAME:start for how it began."
            )
        return workspace.demo(workspace.find(name)).demonstration, moment.strip().lower() == "start"

    def photo(text: str | None, scene: "SeenScene | None" = None) -> "SeenScene | None":
        return (
            photos().read_file(Path(text.strip()).expanduser(), scene)
            if text and is_photo(text)
            else None
        )

    seen = photo(question.scene)
    wanted = photo(question.goal, seen)
    model, start = referred_to(question.goal), referred_to(question.scene)
    if model and question.scene is None:
        start = model[0], not model[1]
    is_typed = not (model or wanted) and (needs_goal or bool(question.goal.strip()))
    said = describe(question.goal, "goal") if is_typed else Description("goal", (), (), ())
    if seen:
        scene = seen_scene(seen.scene, question.scene or "", catalogue)
    elif wanted and question.scene is None:
        scene = seen_scene(wanted.scene, question.goal, catalogue)
        scene = replace(scene, places=dict.fromkeys(scene.places, Place()))
    elif start:
        scene = shown_scene(*start, catalogue)
    else:
        scene = given_scene(question.scene, said, catalogue)
    scene = with_furniture(scene, said, catalogue)
    supertypes = catalogue.supertypes(scene)
    doubts = [f"Warning: {text}" for read in (seen, wanted) if read for text in read.warnings]
    if wanted:
        goal, unmatched = goal_as_seen(wanted.scene, question.goal, scene)
        doubts += unmatched
    elif model:
        goal = goal_as_shown(*model, scene)
    else:
        goal = goal_in(said, scene, supertypes) if is_typed else ()
    if question.on_table:
        goal += on_the_table(goal, scene)
    if BRIDGING.name in in_use.domain.fluents or any(p.also_on for p in scene.places.values()):
        goal += on_one_support(goal, scene)

    check_objects(facts, scene.kinds, "the scene")
    known_facts = (
        f for f in (start[0].facts if start else ()) if {*f.arguments} <= {*scene.kinds, TABLE}
    )
    task = Task(scene, goal, (), supertypes)
    notes = [*doubts, *_notes(workspace, question, task, in_use)]
    notes += [
        f"Warning: {name} is a {entity.kind} in this scene, but was shown as a {earlier.kind}."
        for name, entity in scene.entities.items()
        if (earlier := catalogue.shown.get(name)) and entity.kind == Kind.BLOCK != earlier.kind
    ]
    notes += _check_words(task, facts, in_use, workspace)
    arities = _arities(in_use.domain)
    usable = {f for f in (*facts, *known_facts) if arities.get(f.predicate) == len(f.arguments)}
    task = replace(task, facts=tuple(sorted(usable)))
    is_told = not (start or question.scene is None or is_file(question.scene))
    states = describe(question.scene or "", "scene").states if is_told else ()
    told = [Atom(word, (name,)) for name, word, _ in states]
    whole = model[0] if model and not model[1] else None
    return informed(task, in_use.domain, in_use.learned, told, start and start[0], whole), tuple(
        notes
    )


def _catalogue(question: Question, in_use: DomainInUse) -> Catalogue:
    def names(texts: Iterable[str]) -> list[str]:
        return [object_name(text.strip()) for text in texts if text.strip().lower() != TABLE]

    kinds = dict.fromkeys(names(question.surfaces), Kind.SURFACE)
    types = parse_types(question.types, object_name)
    for name, kind in [*((n, Kind.CONTAINER) for n in names(question.containers)), *types.items()]:
        if kind in OBJECT_KINDS and kinds.setdefault(name, Kind(kind)) != kind:
            raise InputError(f"{name} cannot be both a {kinds[name]} and a {kind}.")
    types = {name: None if word in OBJECT_KINDS else word for name, word in types.items()}
    known = {} if question.is_complete else dict(in_use.shown)
    domain, learned = in_use.domain, in_use.learned
    known |= {
        n: Entity(n, Kind.SURFACE) for n, kind in domain.constants.items() if kind == Kind.SURFACE
    }
    # An edited domain may have types of its own.
    declared = kinds_of_own_types(domain)
    return Catalogue(
        known, learned.hierarchy, {**declared, **learned.vocabulary.kinds}, kinds, types
    )


def _arities(domain: Domain) -> dict[str, int]:
    return {
        word: len(places)
        for word, places in domain.predicates.items()
        if word not in CORE_PREDICATES
    }


def _notes(
    workspace: Workspace, question: Question, task: Task, in_use: DomainInUse
) -> Iterator[str]:
    if in_use.is_edited:
        yield f"Using {workspace.domain_path} as you have edited it."
    elif not in_use.shown:
        yield nothing_learned(workspace)
    if question.scene is None:
        for name in get_close_matches(TABLE, task.scene.on, 1, cutoff=0.8):
            yield f"Warning: {name} is taken for a block. Did you mean {TABLE}?"
    known = in_use.domain.supertypes
    for word in sorted(task.supertypes.keys() - known.keys()):
        for near in get_close_matches(word, known, 1, cutoff=0.8):
            yield f"Warning: no demonstration has the type {word}. Did you mean {near}?"


def _check_words(
    task: Task, facts: Sequence[Atom], in_use: DomainInUse, workspace: Workspace
) -> list[str]:
    """Refuse what clashes with the domain or looks misspelt, and warn of what it has no use for."""
    domain, scene, arities = in_use.domain, task.scene, _arities(in_use.domain)
    for name, kind in scene.kinds.items():
        if name in domain.constants and kind_in(domain, domain.constants[name]) != kind:
            raise InputError(
                f"{name} is a {kind} here, but {workspace.domain_path} declares it as a constant "
                f"of type {domain.constants[name]}. Use another name, or change that type."
            )
    measured = {atom.predicate for atom in (*task.initial, *(x.atom for x in task.goal))}
    for word in sorted((measured & in_use.learned.vocabulary.arities.keys()) & PREDICATES.keys()):
        raise InputError(
            f"This task needs `{word}` to be measured, but in {workspace.root} it is a fact of "
            "yours. Use another workspace, or add those demonstrations again with another word."
        )
    for word in sorted({fact.predicate for fact in facts} & domain.fluents & PREDICATES.keys()):
        raise InputError(f"`{word}` is measured, so it is no fact. Say it in the scene instead.")
    states = {Atom(word, (e.name,)) for e in scene.entities.values() for word in e.words}
    states |= {literal.atom for literal in task.goal if literal.atom.predicate not in PREDICATES}
    check_arities([*facts, *states], arities)
    notes = []
    for noun, atoms, barring in (("a fact", facts, ()), ("a state", states, (OPEN, *SHUT_WORDS))):
        for word in sorted({atom.predicate for atom in atoms} - {*arities, *barring}):
            if near := get_close_matches(word, arities, 1, cutoff=0.8):
                raise InputError(f"No operator needs {noun} called {word}. Did you mean {near[0]}?")
            notes.append(f"Warning: no operator needs {noun} called {word}, so it changes nothing.")
    return notes
