"""All that is measured at one moment. A person's demonstration and the robot both give these."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from world_model.scene import Scene


@dataclass(frozen=True)
class HandState:
    is_open: bool = True
    is_still: bool = True
    has_travelled: bool = False
    """Since its fingers last closed or opened."""
    around: tuple[str, ...] = ()
    """What it has come up to, and could close on."""
    holds: str | None = None
    presses: str | None = None
    """What it bears on without holding it."""


@dataclass(frozen=True)
class Snapshot:
    scene: Scene
    hands: Mapping[str, HandState] = field(default_factory=dict)
