"""What a user should be warned of. It is kept as data, and worded only when it is shown."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from itertools import chain, zip_longest

from world_model.english import listed
from world_model.scene import Place


class Concern(StrEnum):
    NOTE = auto()
    """Free text: the details, with the names of the others between them."""
    CLOSE_CALL = auto()
    FIRST_SEEN_LATE = auto()
    OUT_OF_SIGHT = auto()
    UNHANDED = auto()
    NOT_PUT_DOWN = auto()
    CUT_SHORT = auto()
    UNCLEAR_MOVE = auto()
    UNEXPLAINED_CHANGE = auto()
    HAND_MISSED = auto()
    MOVING_CAMERA = auto()
    DARK = auto()
    DARK_START = auto()
    BROKEN_OFF = auto()
    NO_NOUNS = auto()
    NO_POSITION = auto()
    UNKNOWN_COLUMN = auto()
    UNKNOWN_KIND = auto()
    UNREAD = auto()
    BAD_ROWS = auto()
    RENAMED = auto()
    MARKERS_JOINED = auto()
    STATE_HELD = auto()
    HANDS_TAKEN = auto()
    FRAME_TAKEN = auto()
    UNIT_TAKEN = auto()
    TIME_UNIT_TAKEN = auto()
    RATE_TAKEN = auto()
    BLOCK_SIZE_TAKEN = auto()
    NO_SIZE = auto()
    FLOATING = auto()
    UNSIZED_BRIDGE = auto()
    SUNKEN = auto()
    STILL_HELD = auto()
    SURFACE_MOVED = auto()
    FELL_OFF = auto()
    DROPPED = auto()
    WENT_ALONG = auto()
    MISFIT = auto()
    CHANGED_ALONE = auto()
    ONLY_SHIFTED = auto()
    HELD_ASIDE = auto()
    UNTIED = auto()
    IDLE_FACT = auto()
    IDLE_OBJECT = auto()
    SET_ASIDE = auto()
    CUT_OFF = auto()
    NOT_IN_SCENE = auto()
    NOT_IN_PHOTO = auto()
    OTHER_KIND = auto()
    LIKE_THE_TABLE = auto()
    UNKNOWN_TYPE = auto()
    IDLE_WORD = auto()
    JOINED_TOWERS = auto()


_GIVE_SIZES = "in the columns width, depth and height"
_WORDINGS = {
    Concern.CLOSE_CALL: "{when}, {block} is taken to be {place}, but it may be {rivals}.",
    Concern.FIRST_SEEN_LATE: (
        "{block} is first seen at {0:.1f} s, and is taken to have been {place} before."
    ),
    Concern.OUT_OF_SIGHT: (
        "{when}, {block} goes out of sight. It is taken to be {place}, but it may be in or behind "
        "something."
    ),
    Concern.UNHANDED: "{block} changed places near {time} with no hand at it, so that is no move.",
    Concern.NOT_PUT_DOWN: (
        "{block} left its place at {time} and was not seen to be put down and let go, so that is "
        "not counted as a move."
    ),
    Concern.CUT_SHORT: "At {time}, {block} seems to be let go, but the video ends too soon.",
    Concern.UNCLEAR_MOVE: "At {time}, {block} seems to be put down, but its move was hard to see.",
    Concern.UNEXPLAINED_CHANGE: "Near {time}, a hand changed something, but no move was found.",
    Concern.HAND_MISSED: "Near {time}, no hand was recognised, so the end of an arm stands for it.",
    Concern.MOVING_CAMERA: "The camera moves far, so places may be misread. Stand it on something.",
    Concern.DARK: "The picture is very dark, so objects may be missed. Add light.",
    Concern.DARK_START: "The first {0:.1f} s are dark or fading, and were not read.",
    Concern.BROKEN_OFF: (
        "The file is damaged or cut off after {0:.1f} s, and read up to there. Any later move is "
        "missing."
    ),
    Concern.NO_NOUNS: "Objects are named by colour, for want of the model that gives nouns. {0}",
    Concern.NO_POSITION: "{0} never has a position, so it is left out.",
    Concern.UNKNOWN_COLUMN: "The column {0!r} is ignored. Did you mean {1}?",
    Concern.UNKNOWN_KIND: "The kind {0!r} is read as a type of block. Did you mean {1}?",
    Concern.UNREAD: "These {0} are not read: {1}.",
    Concern.BAD_ROWS: "In line {0:.0f}, {1}. Such rows are left out, {2:.0f} in all.",
    Concern.RENAMED: "Names are tidied: {0}.",
    Concern.MARKERS_JOINED: "The markers {0} are taken for one body, {1}.",
    Concern.STATE_HELD: (
        "The state of {0} is written in only some rows, and is taken to last between them."
    ),
    Concern.HANDS_TAKEN: "By name, the hands are taken to be {0}.",
    Concern.FRAME_TAKEN: (
        "In the log's frame, up is taken to be {2}, the viewer's right {0}, and away {1}. Left of, "
        "right of, in front of and behind are learned so."
    ),
    Concern.UNIT_TAKEN: "Positions are taken to be in {0}, as {1}.",
    Concern.TIME_UNIT_TAKEN: "Times are taken to be in {0}, by the step between frames.",
    Concern.RATE_TAKEN: "The log states no frame rate, so it is taken to be {0:.0f} Hz.",
    Concern.BLOCK_SIZE_TAKEN: (
        "The objects have no size and lie close together, so they are read as blocks of {0:.1f} cm."
    ),
    Concern.NO_SIZE: (
        f"{{others}} has no size, so it is taken to be {{0:.0f}} cm across. Give its size "
        f"{_GIVE_SIZES}."
    ),
    Concern.FLOATING: (
        "{when}, {block} rests {0:.0f} cm higher than it does elsewhere, on nothing that the log "
        "shows, and is taken to be on the table. Track what it stands on, and give the sizes "
        f"{_GIVE_SIZES}."
    ),
    Concern.UNSIZED_BRIDGE: (
        "{when}, {block} is taken to lie across {supports}. Sizes in the log would settle that."
    ),
    Concern.SUNKEN: (
        "{when}, {block} is taken to be on {supports}, but sits so low that it may be in it. If "
        "so, make {supports} a container, and give the sizes."
    ),
    Concern.STILL_HELD: "{block} is still in the hand when the log ends, so that is no move.",
    Concern.SURFACE_MOVED: (
        "{block} moved near {time}, which is not learned, since a surface stays put. If it is to "
        "be moved, make it a container or a block."
    ),
    Concern.FELL_OFF: "{block} fell off the table near {0:.1f} s, so that is no move.",
    Concern.DROPPED: "{block} left the hand and fell {into} near {time}, so that is no move.",
    Concern.WENT_ALONG: (
        "{block} went along with {others} near {time}. Moving two objects at once is not learned, "
        "so that is no move."
    ),
    Concern.MISFIT: "An earlier correction does not fit this reading: {0}.",
    Concern.CHANGED_ALONE: ("At {time}, {block} {0} with no hand at work, so that is not learned."),
    Concern.ONLY_SHIFTED: (
        "At {time}, {block} only shifts {place}. That it can be moved is learned. To teach a "
        "position, put it close to one side of another object."
    ),
    Concern.HELD_ASIDE: (
        "At {0:.1f} s, one hand holds {others} off {supports} while the other moves {block}. A "
        "robot with one gripper must also be shown where to set {others} down."
    ),
    Concern.UNTIED: (
        "{others} {0} when the hand was at {block}. Nothing ties the two, so any objects of their "
        'types are taken to work like that. If only these do, give a fact such as "controls '
        '{block} {others}".'
    ),
    Concern.IDLE_FACT: (
        'The fact "{0}" is not about a block that is moved, or what it is moved onto or off, or '
        "what changes with it, so no operator requires it."
    ),
    Concern.IDLE_OBJECT: "The {0} {block} was not seen, and nothing goes on or in it.{perhaps}",
    Concern.SET_ASIDE: "Set aside: what {0} shows from {time}, in which {1}.",
    Concern.CUT_OFF: "In {0}, the edge cuts through {1}, which the scene leaves out.",
    Concern.NOT_IN_SCENE: "{0} shows {block}, which is not in the scene.",
    Concern.NOT_IN_PHOTO: "{block} was not found in {0}, so the goal leaves it free.",
    Concern.OTHER_KIND: "{block} is a block in this scene, but was shown as a {0}.",
    Concern.LIKE_THE_TABLE: "{block} is taken for a block. Did you mean table?",
    Concern.UNKNOWN_TYPE: "no demonstration has the type {0}. Did you mean {1}?",
    Concern.IDLE_WORD: "no operator needs {0} called {1}, so it changes nothing.",
    Concern.JOINED_TOWERS: (
        "the tower on {block} ends on top of the one with {others}, since the goal leaves {block} "
        'free. To forbid that, add "{block} on table".'
    ),
}

Rival = tuple[str, str | None]
"""Where else an object may be: "on", "in" or "behind", and of what. None is its own support."""


@dataclass(frozen=True)
class Doubt:
    """With the objects and the moment that it is about, so that a mend can follow or end it."""

    concern: Concern
    block: str | None = None
    time_s: float = 0.0
    """0 if it is about the start, or about no one moment."""
    place: Place | None = None
    others: tuple[str, ...] = ()
    rivals: tuple[Rival, ...] = ()
    details: tuple[str | float, ...] = ()
    photo: str | None = None
    """In place of a moment."""

    @property
    def names(self) -> set[str]:
        supports = self.place.supports if self.place else ()
        return {*filter(None, [self.block]), *supports, *self.others}

    def renamed(self, names: Mapping[str, str]) -> "Doubt":
        return replace(
            self,
            block=self.block and names.get(self.block, self.block),
            place=self.place and self.place.renamed(names),
            others=tuple(names.get(name, name) for name in self.others),
            rivals=tuple((where, name and names.get(name, name)) for where, name in self.rivals),
        )

    def __str__(self) -> str:
        if self.concern == Concern.NOTE:
            return "".join(map(str, chain(*zip_longest(self.details, self.others, fillvalue=""))))
        place, when = self.place or Place(), f"{self.time_s:.1f} s" if self.time_s else "the start"
        return _WORDINGS[self.concern].format(
            *self.details,
            when=f"In {self.photo}" if self.photo else f"At {when}",
            time=f"{self.time_s:.1f} s",
            block=self.block or "Something",
            place=place.in_english(),
            into=place.in_english(moving=True),
            supports=listed(place.supports),
            others=listed(self.others, "or") or "something that was not found",
            perhaps="".join(f" Did you mean {name}?" for name in self.others),
            rivals=listed([f"{where} {name or 'it'}" for where, name in self.rivals], "or"),
        )
