"""What both trackers find: things, and their stays in one place. Times are frame numbers."""

from dataclasses import dataclass, field

from demo_capture.images import Patch
from demo_capture.known_object import KnownObject
from world_model.doubts import Concern
from world_model.poses import Point


@dataclass(frozen=True)
class Outline:
    patch: Patch
    frame: int = 0
    empty: int | None = None
    """A frame that shows the place without it."""


@dataclass(eq=False)
class Stay:
    """A thing at one place."""

    outlines: list[Outline]
    """Its outlines at its arrival and at its departure, as far as those were seen."""
    since: int = 0
    until: int | None = None
    """The first and the last frame that show it here."""
    came_after: int = 0
    gone_by: int | None = None
    """The nearest frames that show the place empty."""
    hand_at: Point | None = None
    """Where the hand stopped, if the thing was never seen here and its outline is a guess."""
    has_slid: bool = False
    rode_on: "Stay | None" = None
    concern: Concern | None = None

    @property
    def patch(self) -> Patch:
        return self.outlines[0].patch

    def lasts(self, first: int, last: int) -> bool:
        """Whether it is here at any time between two frames."""
        return self.since <= last and (self.until is None or first <= self.until)


@dataclass(frozen=True)
class Opening:
    """A hand opens or shuts a drawer or a hinged lid between two frames."""

    is_opened: bool
    first: int
    last: int


@dataclass(eq=False)
class Thing:
    stays: list[Stay]
    known: KnownObject | None = None
    is_bystander: bool = True
    """Whether it plainly is an object on the table, even if it plays no part."""
    quality: float = 1.0
    is_on_table: bool = True
    """Unset if its foot is off the table, as in the room behind."""
    is_on_clean_plate: bool = False
    """Whether it was outlined with all that moves painted out."""
    openings: list[Opening] = field(default_factory=list)
    opened: Patch | None = None
    """Its outline while it is open."""
    part: Patch | None = None
    """The outline of its open drawer or lid."""

    @property
    def is_moved(self) -> bool:
        return len(self.stays) > 1

    @property
    def patch(self) -> Patch:
        return self.stays[0].patch

    @property
    def slide(self) -> Point | None:
        """The direction in which it opens, right and up the picture. None for a hinged lid."""
        if self.part is None:
            return None
        (x, y), (body_x, body_y) = self.part.centre, self.patch.without(self.part).centre
        return None if body_y - y > abs(x - body_x) else (x - body_x, body_y - y)

    @property
    def seen(self) -> Outline:
        """Its first outline that is no guess."""
        return next(stay for stay in self.stays if stay.hand_at is None).outlines[0]

    def is_open_at(self, frame: int) -> bool:
        coming = next((opening for opening in self.openings if opening.last > frame), None)
        return not coming.is_opened if coming else any(o.is_opened for o in self.openings[-1:])
