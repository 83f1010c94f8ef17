"""A plan or a demonstration as a series of side views, each with its caption."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from demo2plan.views.pages.badges import Badge, badges
from demo2plan.views.pages.side_view import Shape, SideView, side_views
from world_model.demonstration import Demonstration
from world_model.goal import Goal, as_clause, as_clauses
from world_model.ontology import Kind
from world_model.predicates.position import places_shared
from world_model.predicates.vocabulary import violations
from world_model.recording import Fall
from world_model.scene import Move, Scene
from world_model.snapshot import Snapshot
from world_model.transitions import Transition, after, transitions_in_english

MAX_SLIDES = 60
_MOST_SHAPES = 2500
"""In all the slides of a series. A page with more would be slow, and too small to read."""


@dataclass(frozen=True)
class Slide:
    view: SideView
    caption: str
    states: Mapping[str, Sequence[str]]
    """For each object, words such as "open" or "not open"."""
    changed: str | None = None
    origin: Shape | None = None
    """Where that object was."""
    loose: str = "adrift"
    """What is said of an object that has no place."""
    impossible: str | None = None

    @cached_property
    def badges(self) -> list[Badge]:
        return badges(self.view, self.states)

    @property
    def height(self) -> float:
        return max([self.view.height, *(badge.top for badge in self.badges)])

    @property
    def overhang(self) -> float:
        """How far the badges reach beyond the objects, on the worse side."""
        sides = (max(-b.left, b.left + b.width - self.view.width) for b in self.badges)
        return max([0, *sides])


@dataclass(frozen=True)
class Series:
    slides: Sequence[Slide]
    further: Sequence[str]
    """The captions of the changes that have no slide."""


def series(scene: Scene, changes: Sequence[Transition | Fall] = ()) -> Series:
    most = min(MAX_SLIDES, _MOST_SHAPES // max(len(scene.entities), 1))
    scenes, captions, number = [scene], ["Start"], 0
    for change in changes:
        before = scenes[-1]
        if isinstance(change, Fall):
            where = change.place.in_english(moving=True) if change.place else "off the table"
            captions.append(f"{change.block} falls {where}")
            scenes.append(before.with_place(change.block, change.place))
        else:
            number += 1
            captions.append(f"{number}. {next(transitions_in_english([change], before))}")
            scenes.append(after(before, change))
    views, words = side_views(scenes[: most + 1]), _words_of(scenes[: most + 1])
    slides = (
        Slide(
            view,
            caption,
            states_in(view.scene, words),
            change.block if change else None,
            earlier.shapes[change.block] if isinstance(change, Move | Fall) else None,
            impossible=next((found.reason for found in violations(Snapshot(view.scene))), None),
        )
        for view, earlier, caption, change in zip(
            views, [views[0], *views], captions, [None, *changes], strict=False
        )
    )
    return Series(list(slides), captions[most + 1 :])


def demo_series(shown: Demonstration) -> Series:
    timed: list[tuple[float, Transition | Fall]] = [(move.release_s, move) for move in shown.moves]
    timed += [(event.time_s, event) for event in shown.events]
    timed += [(fall.time_s, fall) for fall in shown.falls]
    return series(shown.first_scene, [change for _, change in sorted(timed, key=lambda t: t[0])])


def goal_slide(goal: Goal, scene: Scene) -> Slide:
    """It has every surface and container of the scene too, with room to put something there."""
    furniture = (name for name, kind in scene.kinds.items() if kind != Kind.BLOCK)
    named = {*goal.names, *furniture}
    entities = {n: replace(e, words=()) for n, e in scene.entities.items() if n in named}
    places = places_shared(goal.places, goal.positions, entities)
    (view,) = side_views(
        [Scene.of(entities, places, goal.positions)], has_room=True, scaled_to=scene
    )
    states: dict[str, list[str]] = {}
    for name, word, value in goal.states:
        states.setdefault(name, []).append(_said(word, value))
    for literal in goal.denials:
        name = literal.atom.arguments[0]
        states.setdefault(name, []).append(
            as_clause(literal).removeprefix(f"{name} ").removeprefix("is ")
        )
    for choice in goal.choices:
        name = choice[0][0].atom.arguments[0]
        states.setdefault(name, []).append(
            as_clauses(choice).removeprefix(f"{name} ").replace(f" or {name} ", " or ")
        )
    return Slide(view, "Goal", states, loose="anywhere")


def states_in(scene: Scene, words: Mapping[str, Iterable[str]]) -> dict[str, list[str]]:
    """Whether each object's `words` hold, and any other that does."""
    return {
        name: [_said(w, w in entity.words) for w in sorted({*words.get(name, ()), *entity.words})]
        for name, entity in scene.entities.items()
    }


def _words_of(scenes: Sequence[Scene]) -> dict[str, set[str]]:
    return {
        name: {word for scene in scenes for word in scene.entities[name].words}
        for name in scenes[0].entities
    }


def _said(word: str, value: bool) -> str:
    return word if value else f"not {word}"
