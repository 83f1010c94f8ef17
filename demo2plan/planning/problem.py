"""Turn what a user typed, and what the workspace holds, into a domain and a task."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path

from demo2plan.planning.objects import Catalogue, entities_shown
from demo2plan.workspace.lesson_cache import LessonCache
from demo2plan.workspace.store import Workspace
from operator_gen.domain_file import domain_text
from operator_gen.learning import LearnedDomain
from planner.goals import MAX_OBJECTS, Description, describe, goal_in, is_of_type, scene_of
from planner.lint.edited_domain import read_edited
from planner.problem import Task, goal_of
from world_model.demonstration import Demonstration
from world_model.english import listed
from world_model.errors import InputError
from world_model.facts import check_arities, check_objects, parse_facts
from world_model.logic import Atom, Domain, Literal
from world_model.names import object_name, parse_types, suggestions
from world_model.ontology import OBJECT_KINDS, SUPERTYPES, TABLE, Entity, Kind
from world_model.predicates.size import NARROWER
from world_model.predicates.support import BRIDGING
from world_model.predicates.vocabulary import CORE_PREDICATES, PREDICATES, check_possible, places_in
from world_model.scene import Place, Relation, Scene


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


@dataclass(frozen=True)
class DomainInUse:
    domain: Domain
    text: str
    is_edited: bool
    learned: LearnedDomain

    def has_size_rule(self, scene: Scene) -> bool:
        """Otherwise `narrower`, if the domain has it, is a fact of the user's."""
        word = NARROWER.name
        if (
            len(self.domain.predicates.get(word, ())) != 2
            or word in self.learned.vocabulary.arities
        ):
            return False
        return word in self.learned.domain.predicates or any(
            e.size_m for e in scene.entities.values()
        )


def domain_in_use(workspace: Workspace, lessons: LessonCache) -> DomainInUse:
    """The user's file if it is edited, and otherwise what the demonstrations teach."""
    edited, learned = workspace.edited_domain(), lessons.learned()
    if edited is None:
        return DomainInUse(learned.domain, domain_text(learned), False, learned)
    return DomainInUse(read_edited(workspace.domain_path, edited), edited, True, learned)


def nothing_learned(workspace: Workspace) -> str:
    return (
        f"Nothing has been learned in {workspace.root} yet. "
        "Add a demonstration, or name another workspace."
    )


def pose(
    workspace: Workspace, question: Question, in_use: DomainInUse
) -> tuple[Task, tuple[str, ...]]:
    """The task, and what the user should be told about it."""
    shown = {demo.name: demo.demonstration for demo in workspace.demos()}
    facts, catalogue = parse_facts(question.facts), _catalogue(question, shown, in_use)

    def referred_to(text: str | None) -> tuple[Demonstration, bool] | None:
        """The demonstration in `@NAME` or `@NAME:start`, and whether its start is meant."""
        if text is None or not text.strip().startswith("@"):
            return None
        name, colon, moment = text.strip()[1:].partition(":")
        if colon and moment.strip().lower() not in ("start", "end"):
            raise InputError(
                f"Cannot read {text[:80]!r}. Write @NAME, or @NAME:start for how it began."
            )
        return shown[workspace.find(name)], moment.strip().lower() == "start"

    model, start = referred_to(question.goal), referred_to(question.scene)
    if model and question.scene is None:
        start = model[0], not model[1]
    said = Description("goal", (), (), ()) if model else describe(question.goal, "goal")
    if start:
        scene = _shown_scene(*start, catalogue)
    else:
        scene = _given_scene(question.scene, said, catalogue)
    scene = _with_furniture(scene, said, catalogue)
    supertypes = catalogue.supertypes(scene)
    goal = _as_shown(*model, scene) if model else goal_in(said, scene, supertypes)
    if BRIDGING.name in in_use.domain.fluents or any(p.also_on for p in scene.places.values()):
        goal += _on_one_support(goal, scene)

    check_objects(facts, scene.kinds, "the scene")
    known_facts = (
        f for f in (start[0].facts if start else ()) if {*f.arguments} <= {*scene.kinds, TABLE}
    )
    task = Task(scene, goal, (), supertypes)
    notes = [*_notes(workspace, question, task, in_use, has_demos=bool(shown))]
    notes += _check_words(task, facts, in_use, workspace)
    arities = _arities(in_use.domain)
    usable = {f for f in (*facts, *known_facts) if arities.get(f.predicate) == len(f.arguments)}
    task = replace(task, facts=tuple(sorted(usable)))
    if in_use.has_size_rule(scene) and not question.is_complete:
        task = task.with_sizes()
    return task, tuple(notes)


def _catalogue(
    question: Question, shown: Mapping[str, Demonstration], in_use: DomainInUse
) -> Catalogue:
    def names(texts: Iterable[str]) -> list[str]:
        return [object_name(text.strip()) for text in texts if text.strip().lower() != TABLE]

    kinds = dict.fromkeys(names(question.surfaces), Kind.SURFACE)
    types = parse_types(question.types, object_name)
    for name, kind in [*((n, Kind.CONTAINER) for n in names(question.containers)), *types.items()]:
        if kind in OBJECT_KINDS and kinds.setdefault(name, Kind(kind)) != kind:
            raise InputError(f"{name} cannot be both a {kinds[name]} and a {kind}.")
    types = {name: None if word in OBJECT_KINDS else word for name, word in types.items()}
    known = {} if question.is_complete else entities_shown(shown.values())
    domain, learned = in_use.domain, in_use.learned
    known |= {
        n: Entity(n, Kind.SURFACE) for n, kind in domain.constants.items() if kind == Kind.SURFACE
    }
    # An edited domain may have types of its own.
    declared = {
        t: k
        for t in domain.supertypes
        if t not in SUPERTYPES
        for k in OBJECT_KINDS
        if domain.is_a(t, k)
    }
    return Catalogue(
        known, learned.hierarchy, {**declared, **learned.vocabulary.kinds}, kinds, types
    )


def _shown_scene(shown: Demonstration, at_start: bool, catalogue: Catalogue) -> Scene:
    scene = shown.first_scene if at_start else shown.last_scene
    for name in scene.places:
        if catalogue.kinds.get(name) == Kind.SURFACE:
            raise InputError(f"{name} is a {scene.kinds[name]} in that scene, so it is no surface.")
    return _with_entities(
        scene, catalogue.as_told, f"as {shown.name} {'began' if at_start else 'ended'}"
    )


def _given_scene(text: str | None, goal: Description, catalogue: Catalogue) -> Scene:
    if text is not None and text.strip().lower().endswith(".json"):
        from demo_capture.objects_file import read_scene  # Its models are slow to build.

        scene = read_scene(Path(text.strip()).expanduser(), MAX_OBJECTS, catalogue.kind_implied_by)
        return _with_entities(scene, catalogue.described, f"as {text} has them")
    if text is None:
        supertypes = catalogue.hierarchy.parents
        typed = (
            catalogue.named(name) for name in dict.fromkeys([*catalogue.types, *catalogue.shown])
        )
        meant = (
            e.name
            for e in typed
            if any(is_of_type(e, t, supertypes) for t in goal.quantified_types)
        )
        said = Description(
            "scene", tuple(dict.fromkeys([*goal.names, *meant, *catalogue.types])), (), ()
        )
    else:
        said = describe(text, "scene")
    containers = said.containers | goal.containers
    entities = {name: catalogue.named(name, holds_things=name in containers) for name in said.names}
    if text is not None:  # A typed scene says which state words are true.
        entities = {name: replace(entity, words=()) for name, entity in entities.items()}
    return scene_of(said, entities)


def _with_entities(scene: Scene, change: Callable[[Entity], Entity], origin: str) -> Scene:
    entities = {name: change(entity) for name, entity in scene.entities.items()}
    stays = {name for name, entity in entities.items() if entity.kind == Kind.SURFACE}
    places = {
        n: scene.places.get(n, Place())
        for n in entities
        if n not in stays or scene.places.get(n, Place()) != Place()
    }
    try:
        check_possible(scene := Scene(entities, places))
    except InputError as error:
        raise error.within(f"Cannot plan for objects that lie {origin}") from error
    return scene


def _with_furniture(scene: Scene, goal: Description, catalogue: Catalogue) -> Scene:
    """Surfaces and containers need not be in the scene, if they are declared or were shown."""
    shown = (
        name
        for name in goal.names
        if name in catalogue.shown and catalogue.shown[name].kind != Kind.BLOCK
    )
    names = [
        name for name in dict.fromkeys([*catalogue.kinds, *shown]) if name not in scene.entities
    ]
    added = {name: replace(catalogue.named(name), words=()) for name in names}
    for name in catalogue.types.keys() - scene.entities.keys() - added.keys():
        known = ", ".join(suggestions(name, scene.entities))
        raise InputError(f"A type is given for {name}, which is not in the scene. It has {known}.")
    places = {name: Place() for name, entity in added.items() if entity.kind != Kind.SURFACE}
    return Scene({**scene.entities, **added}, {**scene.places, **places})


def _as_shown(shown: Demonstration, at_start: bool, scene: Scene) -> tuple[Literal, ...]:
    """Every place and state of a demonstration. What it left alone need not be in the scene."""
    model = _with_entities(
        shown.first_scene if at_start else shown.last_scene, lambda e: e, f"as in {shown.name}"
    )
    used = {name for m in shown.moves for name in (m.block, *m.place.supports)} | {
        e.block for e in shown.events
    }
    if missing := sorted((used & model.entities.keys()) - scene.entities.keys()):
        raise InputError(
            f"The goal @{shown.name} is about {listed(missing)}, which the scene does not have. "
            'For other objects, write the goal out, as in "all fruit in bowl".'
        )
    present = {*scene.entities, TABLE}
    places = {n: p for n, p in model.places.items() if present.issuperset([n, *p.supports])}
    words = {(e.name, w) for e in model.entities.values() for w in e.words}
    words |= {(event.block, event.word) for event in shown.events}
    states = (
        Literal(Atom(w, (n,)), w in model.entities[n].words)
        for n, w in sorted(words)
        if n in present & model.entities.keys()
    )
    goal = (*goal_of(places), *states)
    try:
        check_possible(Scene(scene.entities, dict.fromkeys(scene.places, Place()) | places))
    except InputError as error:
        raise error.within(f"This scene cannot be as in {shown.name}") from error
    return goal


def _on_one_support(goal: Iterable[Literal], scene: Scene) -> tuple[Literal, ...]:
    """A bridge is on each of its supports, but "plank on a" does not ask for a bridge."""
    places = places_in((literal.atom for literal in goal if literal.positive), scene.kinds)
    on_one = (
        n
        for n, p in places.items()
        if p.relation == Relation.ON and not p.also_on and p.support != TABLE
    )
    return tuple(Literal(BRIDGING(name), positive=False) for name in on_one)


def _arities(domain: Domain) -> dict[str, int]:
    return {
        word: len(places)
        for word, places in domain.predicates.items()
        if word not in CORE_PREDICATES
    }


def _notes(
    workspace: Workspace, question: Question, task: Task, in_use: DomainInUse, *, has_demos: bool
) -> Iterator[str]:
    if in_use.is_edited:
        yield f"Using {workspace.domain_path} as you have edited it."
    elif not has_demos:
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
        if name in domain.constants and not domain.is_a(domain.constants[name], kind):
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
    for noun, atoms in (("a fact", facts), ("a state", states)):
        for word in sorted({atom.predicate for atom in atoms} - set(arities)):
            if near := get_close_matches(word, arities, 1, cutoff=0.8):
                raise InputError(f"No operator needs {noun} called {word}. Did you mean {near[0]}?")
            notes.append(f"Warning: no operator needs {noun} called {word}, so it changes nothing.")
    return notes
