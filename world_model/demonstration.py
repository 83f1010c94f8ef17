"""A segmented demonstration, and the observations that operators are learned from."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from world_model.logic import Atom, State
from world_model.ontology import Activity, Kind
from world_model.recording import ObservedMove, SceneObject, supports_at
from world_model.scene import Scene


@dataclass(frozen=True)
class Segment:
    """A stretch of time in which one hand does one thing."""

    hand: str
    activity: Activity
    start_s: float
    end_s: float
    move: int | None = None
    """The index of the move that it is part of; None for waiting, or a reach that takes nothing."""


@dataclass(frozen=True)
class Demonstration:
    name: str
    objects: tuple[SceneObject, ...]
    moves: tuple[ObservedMove, ...]
    segments: tuple[Segment, ...]
    warnings: tuple[str, ...] = ()
    facts: tuple[Atom, ...] = ()
    """The user's own, which never change."""

    @property
    def first_scene(self) -> Scene:
        return self._scene_at(-math.inf)

    @property
    def last_scene(self) -> Scene:
        return self._scene_at(math.inf)

    def _scene_at(self, time_s: float) -> Scene:
        surfaces = tuple(item.name for item in self.objects if item.kind == Kind.SURFACE)
        return Scene(supports_at(self.objects, self.moves, time_s), surfaces)


@dataclass(frozen=True)
class Observation:
    """The symbolic states around one segment."""

    demo: str
    move: int
    start_s: float
    activity: Activity
    hand: str
    kinds: Mapping[str, Kind]
    before: State
    after: State
    facts: tuple[Atom, ...] = ()
