"""What goes to a worker, and the events that come back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Annotated, Any, ClassVar

from pydantic import BaseModel, StringConstraints

from demo2plan.project import Project
from demo2plan.views.pages.contents import Contents

Text = Annotated[str, StringConstraints(max_length=50_000, pattern=r"^[^\x00]*$")]


class Lane(Enum):
    """Each has one worker, which takes its requests in order. So quick work waits for no video."""

    QUICK = auto()
    PLANNING = auto()
    ROBOT = auto()
    PICTURES = auto()
    VIDEOS = auto()


@dataclass(frozen=True)
class Progressed:
    task: str
    percent: int


@dataclass(frozen=True)
class Warned:
    text: str


@dataclass(frozen=True)
class Finished:
    text: str | None = None
    then: str | None = None
    """The page that shows the result."""
    notes: tuple[str, ...] = ()
    data: Mapping[str, Any] = field(default_factory=dict)
    """For the script of the page that asked."""


@dataclass(frozen=True)
class Refused:
    text: str
    line: int | None = None


Event = Progressed | Warned | Finished | Refused


class Request(BaseModel):
    """Something that a page asks for. While it is under way, an equal one adds nothing."""

    lane: ClassVar[Lane] = Lane.QUICK
    title: ClassVar[str]
    is_a_change: ClassVar[bool] = False
    """Whether its `basis` differs as soon as it has taken effect."""

    @property
    def slot(self) -> str:
        """The place in a page that shows it."""
        raise NotImplementedError

    @property
    def subject(self) -> str | None:
        """What tells it from others in its slot, if those are to stay beside it."""
        return None

    def perform(self, project: Project) -> Finished:
        raise NotImplementedError

    def basis(self, contents: Contents, data: Mapping[str, Any]) -> object:
        """What its answer or error depends on. Once that differs, it is no longer shown."""
        return contents.teaching_digest
