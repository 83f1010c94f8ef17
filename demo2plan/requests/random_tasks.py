"""Random tasks with things like those of a demonstration, each with steps that carry it out."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import count
from random import Random

from demo2plan.requests.knowledge import informed
from demo2plan.workspace.domain_in_use import DomainInUse
from planner.feasibility import first_obstacle
from planner.fitting import fitted
from planner.problem import Task
from planner.random_walk import Bounds, goal_reached, random_walk
from world_model.demonstration import Demonstration
from world_model.logic import Step
from world_model.ontology import TABLE, Entity, Kind, Size, kinds_of_types
from world_model.predicates.size import width_m
from world_model.scene import Place, Scene, scenes_along
from world_model.validation import InvalidPlanError, replay

_WIDTHS_MM, _HEIGHTS_MM, _UNLIKE_MM = (30, 95), (25, 55), 3
_SHARE_OBLONG = 0.25


@dataclass(frozen=True)
class TaskSize:
    blocks: int
    shuffles: int
    """The random moves that lead from the demonstration's start to the task's."""
    moves: int
    tallest: int


def random_task(
    in_use: DomainInUse, shown: Demonstration, extent: TaskSize, random: Random
) -> tuple[Task, tuple[Step, ...]] | None:
    """A random task with steps that solve it, or None if this draw gives none."""

    def task_in(scene: Scene) -> Task:
        facts = tuple(f for f in shown.facts if {*f.arguments} <= {*scene.entities, TABLE})
        supertypes = in_use.learned.hierarchy.supertypes(kinds_of_types(scene.entities.values()))
        return informed(Task(scene, (), facts, supertypes), domain, in_use.learned, start=shown)

    domain, scene = in_use.domain, _varied(shown, extent.blocks, random)
    bounds = Bounds(extent.tallest, {(move.block, move.place) for move in shown.moves})
    _, shuffled = random_walk(domain, task_in(scene), extent.shuffles, bounds, random)
    # Where things only go one way, as into a bin, a shuffle may leave nothing to do.
    for task in map(task_in, (shuffled, scene)):
        walk, end = random_walk(domain, task, extent.moves, bounds, random)
        task = goal_reached(task, walk, end)
        try:
            steps = replay(fitted(domain, task), task.problem(), [s.call for s in walk])
        except InvalidPlanError:
            continue
        if steps and not first_obstacle(steps, task):
            return task, steps
    return None


def _varied(shown: Demonstration, blocks: int, random: Random) -> Scene:
    """A demonstration's start, with the number, sizes and states of its loose blocks varied.

    Objects that must fit others, such as lids, piers and containers, are left for the simulator to
    size.
    """
    first, fitting = shown.first_scene, _fitting(shown)
    places = dict(first.places)
    loose = [e for e in first.entities.values() if e.name in first.on and e.name not in fitting]
    # The order of their widths stays, so that the start keeps to a size rule.
    loose.sort(key=lambda entity: (round(width_m(entity) or 0, 2), random.random()))
    wanted = max(blocks - (len(first.on) - len(loose)), 1)
    while loose and len(loose) != wanted:
        supports = {support for place in places.values() for support in place.supports}
        if not (clear := [entity for entity in loose if entity.name not in supports]):
            break
        grounded = [entity for entity in clear if places[entity.name] == Place()]
        if len(loose) > wanted:
            loose.remove(model := random.choice(clear))
            del places[model.name]
            continue
        model = random.choice(grounded or clear)
        names = (f"{model.pddl_type}{number}" for number in count(len(loose) + 1))
        name = next(name for name in names if name not in (*first.entities, *places))
        places[name] = Place() if grounded else Place(model.name)
        loose.insert(random.randint(0, len(loose)) if grounded else 0, replace(model, name=name))
    widths_mm = range(_WIDTHS_MM[0] + random.randrange(_UNLIKE_MM), _WIDTHS_MM[1], _UNLIKE_MM)
    sizes_m = [
        _size_m(width_mm, random) for width_mm in sorted(random.sample(widths_mm, len(loose)))
    ]
    entities = {
        name: Entity(name, e.kind, e.type, words=e.words, colour=e.colour, is_wide=e.is_wide)
        for name, e in first.entities.items()
        if name in places or e.kind == Kind.SURFACE
    }
    for entity, size_m in zip(loose, sizes_m, strict=True):
        words = tuple(word for word in _words_of(entity, loose) if random.random() < 0.5)
        entities[entity.name] = Entity(entity.name, Kind.BLOCK, entity.type, size_m, words)
    return Scene.of(entities, places)


def _fitting(shown: Demonstration) -> Collection[str]:
    names = set()
    for scene in scenes_along(shown.first_scene, shown.moves):
        supports = [place.support for place in scene.places.values()]
        names |= {name for name in supports if supports.count(name) > 1}
        for name, place in scene.places.items():
            if scene.is_lid(place) or place.also_on:
                names |= {name, *place.supports}
    return names


def _size_m(width_mm: int, random: Random) -> Size:
    is_oblong = random.random() < _SHARE_OBLONG
    depth_mm = random.randint(_WIDTHS_MM[0], width_mm) if is_oblong else width_mm
    return width_mm / 1000, depth_mm / 1000, random.randint(*_HEIGHTS_MM) / 1000


def _words_of(entity: Entity, others: Sequence[Entity]) -> list[str]:
    return sorted({word for other in others if other.type == entity.type for word in other.words})
