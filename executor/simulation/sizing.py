"""Give each object of a scene a shape. One of unknown size is as seen, or as suits its use."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product

import numpy as np

from executor.motion.poses import Vector
from executor.simulation import closures, shapes
from executor.simulation.as_seen import OBLONG_M
from executor.simulation.closures import Closure
from executor.simulation.dimensions import BLOCK_SIZE_M, WALL_M
from executor.simulation.forms import Form, form_of, usual_colour
from executor.simulation.groups import Group, groups_in, stay_of
from executor.simulation.openings import Opening
from executor.simulation.parts import Triple, triple
from executor.simulation.robots import Gripper
from executor.simulation.shapes import FINGER_SLACK_M, KNOB_M, Grip, Shape
from executor.simulation.slots import FINGER_GAP_M, Load, Slots, Spot
from executor.simulation.stages import Stages
from world_model.colours import Rgb, colour_in, paints
from world_model.english import listed
from world_model.errors import InputError
from world_model.ontology import TABLE, Activity, Kind
from world_model.predicates.position import ground_of
from world_model.scene import Relation, Scene

_THINNEST_M = 0.006
_SURFACE_M, _FLUSH_M = 0.01, 0.0006
_SURFACE_COLOUR = (0.35, 0.4, 0.45)
_CONTAINER_HEIGHT_M = 0.04
_LID_M, _LID_OVERHANG_M = 0.012, 0.005
_LID_LEAN_M = 0.015
"""The room that an open lid leaves the palm by leaning back."""
_SPAN_M, _PIER_GAP_M = 0.02, 0.05
_FINGER_M = 0.016
_LEVEL_M = 0.002
_FLOOR_SHARES = (0.7, 0.8, 0.9)
"""Of a bowl's width. The least that leaves its contents room is taken."""
_ROUND_GAP_M = 0.02
"""Around each thing on a round support of unknown size, where a finger finds more room."""


class NoRoomError(InputError):
    """The scene does not fit, though it might with smaller blocks."""


@dataclass(frozen=True)
class Style:
    """The choices that a scene leaves open."""

    block_size_m: float = BLOCK_SIZE_M
    openings: Mapping[str, Opening] = field(default_factory=dict)
    way: int = 0
    """Which of its directions each opening takes."""
    seen_m: Mapping[str, Vector] = field(default_factory=dict)
    """Sizes from a picture."""
    allows_round: bool = True


class Sizing:
    def __init__(self, stages: Stages, gripper: Gripper, style: Style) -> None:
        self.stages, self.style, self._gripper = stages, style, gripper
        self._scene = scene = stages.scenes[0]
        self._sizes_m: dict[str, Triple] = {}
        self._forms: dict[str, Form] = {}
        hints = (f"{name} {usual_colour(scene.entities[name])}" for name in scene.places)
        colours = dict(zip(scene.places, paints(hints), strict=True))
        colours |= dict.fromkeys(scene.surfaces, _SURFACE_COLOUR)
        self.shapes = {
            name: self._shape(name, colour_in(name) or e.colour or colours[name])
            for name, e in scene.entities.items()
        }
        self._check_fits()
        self.closures = {name: self._closure(name) for name in style.openings}
        self.shapes |= {name: closure.shape for name, closure in self.closures.items()}

    @cached_property
    def groups(self) -> list[Group]:
        stages, entities = self.stages, self._scene.entities
        named = {n for stage in stages.scenes for atom in stage.positions for n in atom.arguments}
        rooms_m = {n: np.array(self._size_m(n)[:2]) for n in stages.roomy if entities[n].size_m}
        footprints_m = {name: np.array(self._size_m(name)[:2]) for name in named}
        return list(groups_in(stages.scenes, stages.movers, footprints_m, rooms_m))

    def is_grouped(self, name: str, stage: int) -> bool:
        return any(stay_of(name, self.stages.movers, stage) in g.offsets_m for g in self.groups)

    def notes(self) -> Iterator[str]:
        """Where the simulation departs from the sizes and the forms that were given."""
        entities = self._scene.entities
        if changed := [
            f"{name} {100 * shape.size_m[2]:.2g} cm"
            for name, shape in self.shapes.items()
            if (given := entities[name].size_m)
            and abs(given[2] - shape.size_m[2]) > _LEVEL_M + _FLUSH_M
        ]:
            yield f"Some heights are simulated otherwise than given: {listed(changed)}."
        if squared := [
            name
            for name, shape in self.shapes.items()
            if not shape.is_round and form_of(entities[name]) != Form.BOX
        ]:
            yield f"To suit the task, some round things are simulated as boxes: {listed(squared)}."

    def slots_m(self, name: str) -> tuple[Spot, ...]:
        """Places side by side on a surface or in a container, in its own frame."""
        load, is_overhung = self._load(name), self._scene.kinds[name] == Kind.BLOCK
        slots = load.in_box(self._inner_m(name), _LEVEL_M * is_overhung)
        if self.shapes[name].is_round:
            slots = self._round_floor(name)[1]
        elif load.count > 1 and slots.gap_m < 0 and not is_overhung:
            raise NoRoomError(
                f"The robot sets things side by side, and {name} has no room for {load.count} such "
                f"as {next(iter(self.stages.contents[name]))}. Give it a larger size, or none."
            )
        return tuple((x, y) for x, y in slots.centres_m.tolist())

    def top_m(self, stage: Scene, name: str) -> float:
        """The height of an object's top above the table."""
        if name == TABLE or name in self.stages.flush:
            return 0.0
        return self.bottom_m(stage, name) + self._size_m(name)[2]

    def bottom_m(self, stage: Scene, name: str) -> float:
        if (place := stage.places.get(name)) is None:
            return 0.0
        if place.relation == Relation.IN:
            return self.bottom_m(stage, place.support) + WALL_M
        return self.top_m(stage, place.support)

    def _shape(self, name: str, colour: Rgb) -> Shape:
        size_m, kind, grip = self._size_m(name), self._scene.kinds[name], self._grip(name)
        form = self._form(name)
        if kind == Kind.SURFACE:
            return shapes.surface(size_m, colour, grip, form, is_flush=name in self.stages.flush)
        if kind == Kind.CONTAINER:
            floor_m = None if form == Form.BOX else self._round_floor(name)[0]
            shape = shapes.container(size_m, colour, grip, floor_m)
        else:
            shape = shapes.block(size_m, colour, grip, form)
        return replace(shape, handles=()) if grip == Grip.NONE and self._is_wide(name) else shape

    def _closure(self, name: str) -> Closure:
        opening, shape = self.style.openings[name], self.shapes[name]
        outwards, headroom_m = opening.outwards(self.style.way), self._headroom_m(name)
        if not opening.is_hinged:
            return closures.drawer(name, shape, outwards, headroom_m)
        if headroom_m > shape.size_m[2]:
            raise _unfit(f"{name} is too low for a lid")
        # A long thing is gripped across, so the palm is at its widest towards a far hinge.
        is_long = any(not self.shapes[n].is_square for n in self.stages.contents[name])
        to_hinge_m = shape.size_m[0] / 2 - max(abs(x) for x, _ in self.slots_m(name))
        if outwards[0] and is_long and to_hinge_m + _LID_LEAN_M < self._gripper.room_m:
            raise _unfit(f"the lid of {name} is in the gripper's way")
        return closures.hinged(name, shape, outwards)

    def _headroom_m(self, name: str) -> float:
        """From its foot to the top of all that is ever in it, with any knobs."""

        def foot_m(stage: Scene, thing: str) -> float | None:
            """None unless it is within the container."""
            place = stage.places.get(thing)
            if place is None or place.support == name:
                return WALL_M if place and place.relation == Relation.IN else None
            if (below_m := foot_m(stage, place.support)) is None:
                return None
            is_in = place.relation == Relation.IN
            return below_m + (WALL_M if is_in else self._size_m(place.support)[2])

        feet_m = ((n, foot_m(stage, n)) for stage in self.stages.scenes for n in stage.places)
        return max((m + self._stack_m(n) for n, m in feet_m if m), default=0)

    def _wanted_form(self, name: str) -> Form:
        stages, entity = self.stages, self._scene.entities[name]
        is_flat = name in stages.piers or (name in stages.roomy and entity.kind == Kind.BLOCK)
        if is_flat or not self.style.allows_round or self._has_groups(name):
            return Form.BOX
        form, covered = form_of(entity), self._covered_by(name)
        *level_m, height_m = entity.size_m or (1, 1, 0)
        is_a_lid = covered and np.ptp(level_m) < _LEVEL_M and height_m < level_m[0] / 3
        if is_a_lid and all(self._form(container) != Form.BOX for container in covered):
            return Form.CYLINDER
        needs_faces = stages.loads[name] or name in stages.pushes or entity.kind != Kind.BLOCK
        return Form.CYLINDER if form in (Form.BALL, Form.OBLONG) and needs_faces else form

    def _form(self, name: str) -> Form:
        """The form to simulate. A round support becomes a box if its load needs the corners."""
        if name not in self._forms:
            self._forms[name] = Form.BOX  # For a form that would depend on itself.
            form = self._wanted_form(name)
            if form != Form.BOX and self.stages.contents[name]:
                wanted_m = _FINGER_M if self.stages.is_emptied(name) else _LEVEL_M
                square_m = self._load(name).in_box(self._inner_m(name)).gap_m
                if self._round_floor(name)[1].gap_m < min(wanted_m, max(square_m, 0)) - 1e-6:
                    form = Form.BOX
            self._forms[name] = form
        return self._forms[name]

    def _round_floor(self, name: str) -> tuple[Vector, Slots]:
        load, inner_m = self._load(name), self._inner_m(name)
        for share in _FLOOR_SHARES if self._narrows(name) else ():
            if (slots := load.in_ellipse(share * inner_m)).gap_m >= _FINGER_M:
                return share * inner_m, slots
        return inner_m, load.in_ellipse(inner_m)

    def _narrows(self, name: str) -> bool:
        """Whether it is a bowl that tapers. One that is gripped needs upright walls."""
        entity = self._scene.entities[name]
        is_bowl = entity.kind == Kind.CONTAINER and form_of(entity) == Form.BOWL
        return is_bowl and not self.stages.is_handled(name, Activity.REACH)

    def _grip(self, name: str) -> Grip:
        """Things of a type that the plan never handles get no knob."""
        stages, kind = self.stages, self._scene.kinds[name]
        is_carried = stages.is_handled(name, Activity.TAKE)
        if not (is_carried or stages.is_handled(name, Activity.REACH)):
            return Grip.NONE
        if not self._is_wide(name) or kind == Kind.SURFACE:
            return Grip.WHOLE
        if kind == Kind.CONTAINER:
            return Grip.KNOB if self._load(name).has_post else Grip.RIM
        return Grip.TABS if stages.loads[name] or name in stages.roomy else Grip.KNOB

    def _is_wide(self, name: str) -> bool:
        return self._size_m(name)[0] > self._gripper.widest_m - FINGER_SLACK_M

    def _size_m(self, name: str) -> Triple:
        if name not in self._sizes_m:
            self._sizes_m[name] = (BLOCK_SIZE_M,) * 3  # For a size that would depend on itself.
            entity = self._scene.entities[name]
            *level_m, height_m = entity.size_m or triple(self._suitable_size_m(name))
            depth_m, width_m = sorted(max(side_m, _THINNEST_M) for side_m in level_m)
            least_m = _THINNEST_M + WALL_M * (entity.kind == Kind.CONTAINER)
            height_m = max(height_m, _FLUSH_M if entity.kind == Kind.SURFACE else least_m)
            is_flush = name in self.stages.flush
            self._sizes_m[name] = depth_m, width_m, _FLUSH_M if is_flush else height_m
        return self._sizes_m[name]

    def _suitable_size_m(self, name: str) -> Vector | Triple:
        stages, side_m, seen_m = self.stages, self.style.block_size_m, self.style.seen_m.get(name)
        if self._scene.kinds[name] != Kind.BLOCK:
            return np.maximum(self._roomy_size_m(name), 0 if seen_m is None else seen_m)
        if name in stages.roomy:
            load = self._bare_load(name)
            return load.cell_m[0], load.cell_m[1] * load.count + _PIER_GAP_M, _SPAN_M
        if piers := stages.piers.get(name):
            return side_m, sum(self._size_m(p)[1] for p in piers) + _PIER_GAP_M, _SPAN_M
        if covered := self._covered_by(name):
            depth_m, width_m, _ = np.max([self._size_m(c) for c in covered], axis=0)
            return depth_m + 2 * _LID_OVERHANG_M, width_m + 2 * _LID_OVERHANG_M, _LID_M
        # Beside a close neighbour, the hand has room only for a cube, which it can turn.
        if any(stage.positions for stage in stages.scenes):
            return np.full(3, side_m)
        usual_m = OBLONG_M if self._wanted_form(name) == Form.OBLONG else np.full(3, BLOCK_SIZE_M)
        return (usual_m if seen_m is None else seen_m) * (side_m / BLOCK_SIZE_M)

    def _roomy_size_m(self, name: str) -> Triple:
        stages, is_surface = self.stages, self._scene.kinds[name] == Kind.SURFACE
        has_post = not is_surface and stages.is_handled(name, Activity.TAKE)
        load = replace(self._bare_load(name), has_post=has_post)
        if self._wanted_form(name) == Form.BOX:
            level_m = load.box_m(self._gripper.room_m if is_surface else FINGER_GAP_M)
        else:
            level_m = load.circle_m(FINGER_GAP_M if is_surface else _ROUND_GAP_M)
            level_m /= _FLOOR_SHARES[1] if self._narrows(name) else 1
        if is_surface:
            return level_m[0], level_m[1], _SURFACE_M
        level_m += 2 * WALL_M
        if lids := [lid for lid in stages.loads[name] if self._scene.entities[lid].size_m]:
            level_m = np.min([self._size_m(lid)[:2] for lid in lids], axis=0) - 2 * _LID_OVERHANG_M
        is_covered = stages.loads[name] or name in self.style.openings
        covered_m = self._headroom_m(name) + WALL_M if is_covered else 0
        return level_m[0], level_m[1], max(_CONTAINER_HEIGHT_M, covered_m)

    def _covered_by(self, name: str) -> list[str]:
        return [c for c in self._scene.of_kind(Kind.CONTAINER) if name in self.stages.loads[c]]

    def _stack_m(self, name: str) -> float:
        """Its height, with a knob if it may have one."""
        return self._size_m(name)[2] + KNOB_M * self._is_wide(name)

    def _inner_m(self, name: str) -> Vector:
        wall_m = WALL_M if self._scene.kinds[name] == Kind.CONTAINER else 0.0
        return np.subtract(self._size_m(name)[:2], 2 * wall_m)

    def _load(self, name: str) -> Load:
        """What it carries. A carried container also gets a post to grip, if there is room."""
        load, is_container = self._bare_load(name), self._scene.kinds[name] == Kind.CONTAINER
        if is_container and self._is_wide(name) and self.stages.is_handled(name, Activity.TAKE):
            posted = replace(load, has_post=True)
            if posted.in_box(self._inner_m(name)).gap_m >= _FINGER_M:
                return posted
        return load

    def _bare_load(self, name: str) -> Load:
        """What it carries at once, where a group counts as one object."""
        contents = self.stages.contents[name]
        groups = [g for g in self.groups if g.ground == name] if self._has_groups(name) else []
        counts = (
            sum(
                stage.places[n].support == name
                and (stage.places[n].relation == Relation.IN or name in self.stages.roomy)
                and not (groups and self.is_grouped(n, number))
                for n in contents
            )
            for number, stage in enumerate(self.stages.scenes)
        )
        sizes_m = [*(self._size_m(n)[:2] for n in contents), *(tuple(g.size_m) for g in groups)]
        return Load(
            max(1, len(groups) + max(counts)),
            np.max(sizes_m or [(self.style.block_size_m,) * 2], axis=0),
            is_round=all(self._form(n) != Form.BOX and not self._has_tabs(n) for n in contents),
        )

    def _has_tabs(self, name: str) -> bool:
        return self._scene.kinds[name] == Kind.BLOCK and self._grip(name) == Grip.TABS

    def _has_groups(self, name: str) -> bool:
        scenes = self.stages.scenes
        return any(ground_of(a.arguments[0], s) == name for s in scenes for a in s.positions)

    def _check_fits(self) -> None:
        stages = self.stages
        for name in self._scene.of_kind(Kind.CONTAINER):
            opening_m = self._inner_m(name)
            for content in stages.contents[name]:
                if (self.shapes[content].extent_m[:2] > opening_m).any():
                    raise _unfit(f"{content} is too large to go into {name}")
                if stages.loads[name] and self._is_shut_in(content, name):
                    raise _unfit(f"{content} is too tall for {name} to be covered")
            for lid in stages.loads[name]:
                if (self._size_m(lid)[:2] < opening_m).all() and lid not in stages.piers:
                    raise _unfit(f"{lid} is too small to cover {name}, and would fall in")
        for stage, (span, piers) in product(stages.scenes, stages.piers.items()):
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
            for stage, lid in product(self.stages.scenes, self.stages.loads[name])
        )


def _unfit(reason: str) -> InputError:
    return InputError(f"The task has a plan, but with these sizes {reason}. Change or drop a size.")
