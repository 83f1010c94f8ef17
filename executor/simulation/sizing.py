"""Give each object of a scene a shape. One of unknown size is as seen, or as suits its use."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import numpy as np

from executor.motion.poses import Vector
from executor.simulation import shapes
from executor.simulation.as_seen import Seen
from executor.simulation.dimensions import BLOCK_SIZE_M, WALL_M
from executor.simulation.groups import Group, groups_in, stay_of
from executor.simulation.robots import Gripper
from executor.simulation.shapes import KNOB_M, Grip, Shape, Triple
from world_model.colours import Rgb, colour_in, paints
from world_model.english import listed
from world_model.errors import InputError
from world_model.ontology import TABLE, Activity, Kind
from world_model.predicates.position import ground_of
from world_model.predicates.support import CARRIES_TWO
from world_model.scene import Relation, Scene
from world_model.skill_call import SkillCall
from world_model.snapshot import Snapshot

Spot = tuple[float, float]

FINGER_SLACK_M = 0.008
"""How much wider than a thing the fingers must open."""
_THINNEST_M = 0.006
_SURFACE_M, _FLUSH_M = 0.01, 0.0006
_SURFACE_COLOUR = (0.35, 0.4, 0.45)
_CONTAINER_HEIGHT_M = 0.04
_LID_M, _LID_OVERHANG_M = 0.012, 0.005
_SPAN_M, _PIER_GAP_M = 0.02, 0.05
_CONTAINER_GAP_M = 0.028
"""Around each thing in a container of unknown size, for a finger."""
_FINGER_M = 0.016
_LEVEL_M = 0.002
_DEEPEST_M, _WIDEST_M = 0.3, 0.45
"""A surface or container of unknown size gets the proportions that fit these best."""


@dataclass(frozen=True)
class _Grid:
    counts: Vector
    """Rows and columns."""
    strip_m: Vector
    """Kept free between the halves of one of them, for a post."""

    def span_m(self, cell_m: Vector, gap_m: float) -> Vector:
        return cell_m * self.counts + gap_m * (self.counts + 1) + self.strip_m


def _grids(count: int, *, has_post: bool) -> Iterator[_Grid]:
    for rows in range(1, count + 1):
        counts = np.array([rows, math.ceil(count / rows)])
        for axis in np.eye(2, dtype=int) if has_post else np.zeros((1, 2), int):
            yield _Grid(counts + axis * (counts % 2), (KNOB_M + _CONTAINER_GAP_M) * axis)


class Sizing:
    def __init__(
        self, scene: Scene, calls: Sequence[SkillCall], gripper: Gripper, seen: Mapping[str, Seen]
    ) -> None:
        self._scene, self._calls, self._gripper, self._seen = scene, calls, gripper, seen
        self.stages, self._movers = [scene], list[str]()
        """The scene, and what it is after each change of place."""
        for call in (c for c in calls if c.place and c.activity != Activity.IDLE_MOTION):
            self.stages.append(self.stages[-1].with_place(call.object, call.place, call.among))
            self._movers.append(call.object)
        pairs = (CARRIES_TWO.true_of(Snapshot(stage)) for stage in self.stages)
        paired = (scene.entities[name] for own in pairs for (name,) in own)
        self.roomy = {*scene.surfaces, *(e.name for e in paired if e.size_m or e.is_wide)}
        """What has things on it side by side."""
        self._sizes_m: dict[str, Triple] = {}
        self._contents: dict[str, dict[str, None]] = defaultdict(dict)
        self._loads: dict[str, dict[str, None]] = defaultdict(dict)
        self._piers: dict[str, tuple[str, ...]] = {}
        for name, place in (pair for stage in self.stages for pair in stage.places.items()):
            for support in place.supports:
                is_one_of_many = place.relation == Relation.IN or support in self.roomy
                (self._contents if is_one_of_many else self._loads)[support][name] = None
            if place.also_on:
                self._piers[name] = place.supports
        pushes = [call for call in calls if call.activity == Activity.PUSH and call.target]
        pushed = {call.object for call in pushes}
        self._flush = {s for s in scene.surfaces if pushed.intersection(self._contents[s])}
        colours = dict(zip(scene.places, paints(scene.places), strict=True))
        colours |= dict.fromkeys(scene.surfaces, _SURFACE_COLOUR)
        self.shapes = {
            name: self._shape(name, colour_in(name) or entity.colour or colours[name])
            for name, entity in scene.entities.items()
        }
        self._check_fits()

    @cached_property
    def groups(self) -> list[Group]:
        named = {
            name for stage in self.stages for atom in stage.positions for name in atom.arguments
        }
        entities = self._scene.entities
        rooms_m = {n: np.array(self._size_m(n)[:2]) for n in self.roomy if entities[n].size_m}
        footprints_m = {name: np.array(self._size_m(name)[:2]) for name in named}
        return list(groups_in(self.stages, self._movers, footprints_m, rooms_m))

    def is_grouped(self, name: str, stage: int) -> bool:
        return any(stay_of(name, self._movers, stage) in group.offsets_m for group in self.groups)

    def notes(self) -> list[str]:
        """Where the simulation departs from the sizes that were given."""
        changed = [
            f"{name} {100 * shape.size_m[2]:.2g} cm"
            for name, shape in self.shapes.items()
            if (given := self._scene.entities[name].size_m)
            and abs(given[2] - shape.size_m[2]) > _LEVEL_M + _FLUSH_M
        ]
        notes = [f"Some heights are simulated otherwise than given: {listed(changed)}."]
        return notes if changed else []

    def slots_m(self, name: str) -> tuple[Spot, ...]:
        """Places side by side on a surface or in a container, in its own frame."""
        count, cell_m = self._most_contents(name), self._cell_m(name)
        inner_m = np.subtract(self.shapes[name].size_m[:2], 2 * self._wall_m(name))

        def gaps_m(grid: _Grid) -> Vector:
            return (inner_m - grid.span_m(cell_m, 0)) / (grid.counts + 1)

        grids = _grids(count, has_post=self._has_post(name))
        grid = max(grids, key=lambda grid: round(gaps_m(grid).min(), 6))
        is_overhung = self._scene.kinds[name] == Kind.BLOCK
        if count > 1 and gaps_m(grid).min() < 0 and not is_overhung:
            raise InputError(
                f"The robot sets things side by side, and {name} has no room for {count} such as "
                f"{next(iter(self._contents[name]))}. Give it a larger size, or none."
            )
        indices = np.array(list(np.ndindex(*grid.counts))) - (grid.counts - 1) / 2
        slots_m = (
            indices * (cell_m + gaps_m(grid).clip(_LEVEL_M * is_overhung))
            + np.sign(indices) * grid.strip_m / 2
        )
        return tuple((x, y) for x, y in slots_m.tolist())

    def _shape(self, name: str, colour: Rgb) -> Shape:
        size_m, kind, grip = self._size_m(name), self._scene.kinds[name], self._grip(name)
        if kind == Kind.SURFACE:
            return shapes.surface(size_m, colour, grip, is_flush=name in self._flush)
        shape = (shapes.container if kind == Kind.CONTAINER else shapes.block)(size_m, colour, grip)
        is_too_wide = size_m[0] > self._gripper.widest_m - FINGER_SLACK_M
        return replace(shape, handles=()) if grip == Grip.NONE and is_too_wide else shape

    def _grip(self, name: str) -> Grip:
        """Things of a type that the plan never handles get no knob."""
        kind, is_carried = self._scene.kinds[name], self._is_handled(name, Activity.TAKE)
        fits = self._size_m(name)[0] <= self._gripper.widest_m - FINGER_SLACK_M
        if not (is_carried or self._is_handled(name, Activity.REACH)):
            return Grip.NONE
        if fits or kind == Kind.SURFACE:
            return Grip.WHOLE
        if kind == Kind.CONTAINER:
            return Grip.KNOB if is_carried and self._has_room_for_post(name) else Grip.RIM
        return Grip.TABS if self._loads[name] or name in self.roomy else Grip.KNOB

    def _is_handled(self, name: str, activity: Activity) -> bool:
        entities = self._scene.entities
        handled = (c.object for c in self._calls if c.activity == activity and c.object in entities)
        is_typed = entities[name].kind == Kind.BLOCK
        return any(
            other == name or (is_typed and entities[other].pddl_type == entities[name].pddl_type)
            for other in handled
        )

    def _has_room_for_post(self, name: str) -> bool:
        inner_m, cell_m = np.subtract(self._size_m(name)[:2], 2 * WALL_M), self._cell_m(name)
        grids = _grids(self._most_contents(name), has_post=True)
        return any((grid.span_m(cell_m, _FINGER_M) <= inner_m).all() for grid in grids)

    def _has_post(self, name: str) -> bool:
        return self._scene.kinds[name] == Kind.CONTAINER and self._grip(name) == Grip.KNOB

    def _size_m(self, name: str) -> Triple:
        if name not in self._sizes_m:
            self._sizes_m[name] = (BLOCK_SIZE_M,) * 3  # For a size that would depend on itself.
            *level_m, height_m = self._scene.entities[name].size_m or self._suitable_size_m(name)
            depth_m, width_m = sorted(max(side_m, _THINNEST_M) for side_m in level_m)
            is_flush = name in self._flush
            least_m = _THINNEST_M + WALL_M * (self._scene.kinds[name] == Kind.CONTAINER)
            if self._scene.kinds[name] == Kind.SURFACE:
                least_m = _FLUSH_M
            self._sizes_m[name] = depth_m, width_m, _FLUSH_M if is_flush else max(height_m, least_m)
        return self._sizes_m[name]

    def _suitable_size_m(self, name: str) -> Triple:
        seen = self._seen.get(name)
        if self._scene.kinds[name] != Kind.BLOCK:
            depth_m, width_m, height_m = np.maximum(
                self._roomy_size_m(name), seen.size_m if seen else 0
            ).tolist()
            return depth_m, width_m, height_m
        if name in self.roomy:
            depth_m, width_m = self._cell_m(name) * (1, self._most_contents(name))
            return depth_m, width_m + _PIER_GAP_M, _SPAN_M
        if piers := self._piers.get(name):
            return BLOCK_SIZE_M, sum(self._size_m(p)[1] for p in piers) + _PIER_GAP_M, _SPAN_M
        covered = [c for c in self._scene.of_kind(Kind.CONTAINER) if name in self._loads[c]]
        if covered:
            depth_m, width_m, _ = np.max([self._size_m(c) for c in covered], axis=0)
            return depth_m + 2 * _LID_OVERHANG_M, width_m + 2 * _LID_OVERHANG_M, _LID_M
        # Beside a close neighbour, the hand has room only for a cube, which it can turn.
        has_neighbours = any(stage.positions for stage in self.stages)
        return tuple(seen.size_m.tolist()) if seen and not has_neighbours else (BLOCK_SIZE_M,) * 3

    def _roomy_size_m(self, name: str) -> Triple:
        count, cell_m = self._most_contents(name), self._cell_m(name)
        is_surface = self._scene.kinds[name] == Kind.SURFACE
        gap_m = self._gripper.room_m if is_surface else _CONTAINER_GAP_M
        grids = _grids(count, has_post=not is_surface and self._is_handled(name, Activity.TAKE))
        sides_m = (grid.span_m(cell_m, gap_m) + 2 * self._wall_m(name) for grid in grids)
        level_m = min(sides_m, key=lambda m: max(m[0] / _DEEPEST_M, m[1] / _WIDEST_M))
        level_m[1] = level_m.max()
        if is_surface:
            return level_m[0], level_m[1], _SURFACE_M
        lids = [lid for lid in self._loads[name] if self._scene.entities[lid].size_m]
        if lids:
            level_m = np.min([self._size_m(lid)[:2] for lid in lids], axis=0) - 2 * _LID_OVERHANG_M
        tallest_m = max((self._stack_m(c) for c in self._contents[name]), default=0)
        covered_m = tallest_m + 2 * WALL_M if self._loads[name] else 0
        return level_m[0], level_m[1], max(_CONTAINER_HEIGHT_M, covered_m)

    def _stack_m(self, name: str) -> float:
        """Its height, with a knob if it may have one."""
        is_wide = self._size_m(name)[0] > self._gripper.widest_m - FINGER_SLACK_M
        return self._size_m(name)[2] + (KNOB_M if is_wide else 0)

    def _cell_m(self, name: str) -> Vector:
        sizes_m = [self._size_m(content)[:2] for content in self._contents[name]]
        sizes_m += (tuple(group.size_m) for group in self._groups_on(name))
        return np.max(sizes_m or [(BLOCK_SIZE_M,) * 2], axis=0)

    def _groups_on(self, name: str) -> list[Group]:
        is_used = any(
            ground_of(atom.arguments[0], s) == name for s in self.stages for atom in s.positions
        )
        return [group for group in self.groups if group.ground == name] if is_used else []

    def _most_contents(self, name: str) -> int:
        """A group counts as one."""
        groups = self._groups_on(name)
        counts = (
            sum(
                stage.places[n].support == name
                and (stage.places[n].relation == Relation.IN or name in self.roomy)
                and not (groups and self.is_grouped(n, number))
                for n in self._contents[name]
            )
            for number, stage in enumerate(self.stages)
        )
        return max(1, len(groups) + max(counts))

    def _wall_m(self, name: str) -> float:
        return WALL_M if self._scene.kinds[name] == Kind.CONTAINER else 0.0

    def _check_fits(self) -> None:
        for name in self._scene.of_kind(Kind.CONTAINER):
            opening_m = np.subtract(self._size_m(name)[:2], 2 * WALL_M)
            for content in self._contents[name]:
                if (self.shapes[content].extent_m[:2] > opening_m).any():
                    raise _unfit(f"{content} is too large to go into {name}")
                if self._loads[name] and self._is_shut_in(content, name):
                    raise _unfit(f"{content} is too tall for {name} to be covered")
            for lid in self._loads[name]:
                if (self._size_m(lid)[:2] < opening_m).all() and lid not in self._piers:
                    raise _unfit(f"{lid} is too small to cover {name}, and would fall in")
        for stage, (span, piers) in product(self.stages, self._piers.items()):
            if stage.places[span].supports == piers:
                one_m, other_m = (self.top_m(stage, pier) for pier in piers)
                if abs(one_m - other_m) > _LEVEL_M:
                    raise InputError(
                        f"The task has a plan, but {span} cannot lie level, since {listed(piers)} "
                        "differ in height. Change a size, or say in the goal where they stand."
                    )

    def _is_shut_in(self, content: str, name: str) -> bool:
        """Whether it would stick out of the container at a time when that is covered."""
        return self._size_m(content)[2] + WALL_M > self._size_m(name)[2] + _LEVEL_M and any(
            stage.places[content].support == name == stage.places[lid].support and lid != content
            for stage, lid in product(self.stages, self._loads[name])
        )

    def top_m(self, stage: Scene, name: str) -> float:
        """Over the table."""
        if name == TABLE or name in self._flush:
            return 0.0
        return self.bottom_m(stage, name) + self._size_m(name)[2]

    def bottom_m(self, stage: Scene, name: str) -> float:
        if (place := stage.places.get(name)) is None:
            return 0.0
        if place.relation == Relation.IN:
            return self.bottom_m(stage, place.support) + WALL_M
        return self.top_m(stage, place.support)


def _unfit(reason: str) -> InputError:
    return InputError(f"The task has a plan, but with these sizes {reason}. Change or drop a size.")
