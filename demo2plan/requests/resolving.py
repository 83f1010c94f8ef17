"""Turn a question into a task. Every use of a goal begins here."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from demo2plan.requests.catalogue import Catalogue
from demo2plan.requests.checks import arities_in, check_words, likely_mistakes
from demo2plan.requests.goals import (
    goal_as_seen,
    goal_as_shown,
    on_one_support,
    on_the_table,
    unmatched,
)
from demo2plan.requests.knowledge import informed
from demo2plan.requests.question import Question, is_file, is_photo
from demo2plan.requests.scenes import given_scene, seen_scene, shown_scene, with_furniture
from demo2plan.workspace.domain_in_use import DomainInUse
from demo2plan.workspace.store import Workspace
from planner.fitting import kinds_of_own_types
from planner.goals.claims import Description
from planner.goals.meaning import goal_in
from planner.goals.reading import describe
from planner.problem import Task
from world_model.demonstration import Demonstration
from world_model.doubts import Doubt
from world_model.errors import InputError
from world_model.facts import check_objects, fact_word, parse_facts
from world_model.goal import Choice, Goal
from world_model.lexicon import Lexicon
from world_model.logic import Atom, Literal
from world_model.names import object_name, parse_types
from world_model.ontology import OBJECT_KINDS, TABLE, Entity, Kind
from world_model.predicates.size import NARROWER
from world_model.predicates.support import BRIDGING, CARRIES_TWO
from world_model.predicates.vocabulary import PREDICATES, as_typed
from world_model.scene import Place, Scene

if TYPE_CHECKING:
    from demo2plan.requests.photos import PhotoReader, SeenScene


@dataclass(frozen=True)
class Resolved:
    question: Question
    task: Task
    facts: tuple[Atom, ...]
    """The user's own. The task also has those that follow from the demonstrations."""
    doubts: tuple[Doubt, ...]
    assumed: tuple[str, ...] = ()
    """How a demonstration's objects were matched with the scene's."""


@dataclass(frozen=True)
class _Moment:
    """`@NAME` or `@NAME:start`."""

    shown: Demonstration
    is_start: bool


@dataclass(frozen=True)
class Resolver:
    workspace: Workspace
    in_use: DomainInUse
    photos: Callable[[], "PhotoReader"]

    def resolve(self, question: Question, *, needs_goal: bool = True) -> Resolved:
        catalogue, seen = _catalogue(question, self.in_use), self._photo(question.scene)
        wanted = self._photo(question.goal, seen)
        model, start = self._moment(question.goal), self._moment(question.scene)
        if model and question.scene is None:
            start = _Moment(model.shown, not model.is_start)
        is_typed = not (model or wanted) and (needs_goal or bool(question.goal.strip()))

        def scene_for(said: Description) -> Scene:
            if seen:
                return seen_scene(seen.scene, question.scene or "", catalogue)
            if wanted and question.scene is None:
                scene = seen_scene(wanted.scene, question.goal, catalogue)
                return Scene.of(scene.entities, dict.fromkeys(scene.places, Place()))
            if start:
                return shown_scene(start.shown, start.is_start, catalogue)
            return given_scene(question.scene, said, catalogue)

        said, choices, assumed = Description("goal"), tuple[Choice, ...](), tuple[str, ...]()
        if is_typed:  # The scene's names help to read the goal, and that tells what is a container.
            present = scene_for(said).entities if question.scene else {}
            said = describe(question.goal, "goal", _lexicon(catalogue, present))
        scene = with_furniture(scene_for(said), said, catalogue)
        doubts = [doubt for photo in (seen, wanted) if photo for doubt in photo.doubts]
        if wanted:
            goal = goal_as_seen(wanted.scene, question.goal, scene)
            doubts += unmatched(wanted.scene.entities, question.goal, scene)
        elif model:
            goal, assumed = goal_as_shown(model.shown, model.is_start, scene, catalogue.hierarchy)
        else:
            goal, choices = (
                goal_in(said, scene, catalogue.supertypes(scene)) if is_typed else ((), ())
            )
            doubts += (
                unmatched(said.names, question.goal_photo, scene) if question.goal_photo else ()
            )
        if question.on_table:
            goal += on_the_table(goal, scene, choices)
        if scene.has_bridge or BRIDGING.name in self.in_use.domain.fluents:
            goal += on_one_support(goal)
            choices = tuple(tuple(each + on_one_support(each) for each in own) for own in choices)
        whole = model.shown if model and not (model.is_start or assumed) else None
        task = Task(scene, goal, choices=choices)
        found = self._completed(question, task, doubts, start.shown if start else None, whole)
        return replace(found, assumed=assumed)

    def resolve_again(
        self, question: Question, scene: Scene, goal: tuple[Literal, ...], facts: Sequence[Atom]
    ) -> Resolved:
        """Resolve a stored question. If its source is gone, use the stored scene and goal."""
        try:
            return self.resolve(question)
        except InputError:
            if not goal:
                raise
        arities = arities_in(self.in_use.domain)
        restated = Question(
            Goal.of(goal).text(scene.entities),
            str(scene),
            scene.surfaces,
            [as_typed(fact) for fact in facts if fact.predicate in arities],
            scene.of_kind(Kind.CONTAINER),
            [f"{name}={entity.type}" for name, entity in scene.entities.items() if entity.type],
        )
        return self._completed(restated, Task(scene, goal), (), None, None)

    def catalogue(self, question: Question) -> Catalogue:
        return _catalogue(question, self.in_use)

    def pictured(self, seen: Scene, photo: str) -> Scene:
        return seen_scene(seen, photo, _catalogue(Question(""), self.in_use))

    def _completed(
        self,
        question: Question,
        task: Task,
        doubts: Sequence[Doubt],
        start: Demonstration | None,
        model: Demonstration | None,
    ) -> Resolved:
        """Add the user's facts, and what the demonstrations tell of the objects."""
        in_use, catalogue = self.in_use, _catalogue(question, self.in_use)
        facts, arities, scene = parse_facts(question.facts), arities_in(in_use.domain), task.scene
        check_objects(facts, scene.kinds, "the scene")
        if (own_word := fact_word(NARROWER.name)) not in arities:  # It then compares two sizes.
            sizes = {own_word: NARROWER.name}
            facts = tuple(Atom(sizes.get(f.predicate, f.predicate), f.arguments) for f in facts)
        task = replace(task, supertypes=catalogue.supertypes(scene))
        doubts = [*doubts, *likely_mistakes(question, task, catalogue, in_use.domain)]
        doubts += check_words(task, facts, in_use.domain, self.workspace)
        present = {*scene.kinds, TABLE}
        facts += tuple(f for f in (start.facts if start else ()) if {*f.arguments} <= present)
        facts = tuple(sorted({f for f in facts if arities.get(f.predicate) == len(f.arguments)}))
        is_told = not (start or question.scene is None or is_file(question.scene))
        states = (
            describe(question.scene or "", "scene", Lexicon(states=catalogue.states)).states
            if is_told
            else ()
        )
        told = [Atom(word, (name,)) for name, word, _ in states]
        task = informed(
            replace(task, facts=facts), in_use.domain, in_use.learned, told, start, model
        )
        return Resolved(question, task, facts, tuple(doubts))

    def _moment(self, text: str | None) -> _Moment | None:
        if text is None or not text.strip().startswith("@"):
            return None
        name, colon, moment = text.strip()[1:].partition(":")
        if colon and moment.strip().lower() not in ("start", "end"):
            raise InputError(
                f"Cannot read {text[:80]!r}. Write @NAME, or @NAME:start for how it began."
            )
        demo = self.workspace.demo(self.workspace.find(name))
        return _Moment(demo.demonstration, moment.strip().lower() == "start")

    def _photo(self, text: str | None, like: "SeenScene | None" = None) -> "SeenScene | None":
        if not (text and is_photo(text)):
            return None
        return self.photos().read_file(Path(text.strip()).expanduser(), like)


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
    unary = (
        word for word, arity in arities_in(domain).items() if arity == 1 and word not in PREDICATES
    )
    states = sorted({*learned.vocabulary.states, *unary})
    kinds_shown = {**declared, **learned.vocabulary.kinds}
    knows_pairs = CARRIES_TWO.name in domain.fluents
    return Catalogue(known, learned.hierarchy, kinds_shown, kinds, types, states, knows_pairs)


def _lexicon(catalogue: Catalogue, present: Mapping[str, Entity]) -> Lexicon:
    named = (*catalogue.shown, *catalogue.kinds, *catalogue.types)
    entities = {name: catalogue.named(name) for name in named} | dict(present)
    types = {*OBJECT_KINDS, "cube", *catalogue.kinds_shown, *catalogue.hierarchy.parents.values()}
    return Lexicon(
        {name: entity.kind for name, entity in entities.items()},
        types | {entity.pddl_type for entity in entities.values()},
        sorted({*catalogue.states, *(word for e in present.values() for word in e.words)}),
    )
