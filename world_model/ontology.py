"""Kinds of object, the user's types below them, entities and activities."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from world_model.colours import Rgb
from world_model.errors import InputError
from world_model.logic import OBJECT, Domain

TABLE = "table"
GRIPPER = "gripper"
MAX_TYPE_DEPTH = 50
CAMERA_PITCH_DEGREES = 35
"""How far a camera is taken to look down, for estimates."""

Size = tuple[float, float, float]
"""Width, depth and height."""


class Activity(StrEnum):
    """The activities that the shipped tree knows. A user's labels may add any others."""

    IDLE_MOTION = "idle-motion"
    REACH = "reach"
    TAKE = "take"
    PUT = "put"
    STACK = "stack"
    PUSH = "push"
    TOUCH = "touch"
    USE = "use"


class Kind(StrEnum):
    """The built-in PDDL types. The table is a plain support, so no variable of a kind is it."""

    HAND = "hand"
    SUPPORT = "support"
    BLOCK = "block"
    """Is picked up, and carries one, or two if it is wide."""
    SURFACE = "surface"
    """Stays where it is, and carries many."""
    CONTAINER = "container"
    """Holds many inside, and carries one on top."""


OBJECT_KINDS = (Kind.BLOCK, Kind.SURFACE, Kind.CONTAINER)
GUESSED_WIDTHS = {Kind.BLOCK: 1.0, Kind.CONTAINER: 3.5, Kind.SURFACE: 4.5}
"""In block widths, of an object whose size is not known."""
SUPERTYPES: dict[str, str] = {
    Kind.HAND: OBJECT,
    Kind.SUPPORT: OBJECT,
    **dict.fromkeys(OBJECT_KINDS, Kind.SUPPORT),
}
ANY_OF = {kind: f"any-{kind}" for kind in OBJECT_KINDS}
"""In a domain that has operators both for a kind and for types of it, this is the parent of all.

The kind's own type then covers only the objects that no type's demonstrations govern.
"""
BUILT_IN_TYPES = frozenset({OBJECT, *SUPERTYPES, *ANY_OF.values()})


def widest_type(kind: Kind, domain: Domain) -> str:
    """The type that all objects of a kind have."""
    return ANY_OF[kind] if ANY_OF[kind] in domain.supertypes else kind


def kind_in(domain: Domain, type_name: str) -> Kind | None:
    return next((k for k in OBJECT_KINDS if domain.is_a(type_name, widest_type(k, domain))), None)


@dataclass(frozen=True)
class Estimate:
    """What a picture suggests of an object. It may be out by half, so no rule rests on it."""

    size_m: tuple[float, ...]
    position_m: tuple[float, ...]
    """Of its foot, to the right and away from the viewer."""
    is_round: bool


@dataclass(frozen=True)
class Entity:
    """An object, apart from where it is."""

    name: str
    kind: Kind = Kind.BLOCK
    type: str | None = None
    """The user's own, such as `fruit`."""
    size_m: Size | None = None
    words: tuple[str, ...] = ()
    """The state words that are true of it, such as `open`."""
    colour: Rgb | None = None
    position_m: tuple[float, float] | None = None
    """Ahead of a simulated robot and to its left, if it stands on the table."""
    size_error_m: float = 0.0
    """The measurement error of its width, if a tracker measured that more than once."""
    is_wide: bool = False
    """Whether a block is taken to have room for two things, where no sizes settle that."""
    estimate: Estimate | None = field(default=None, compare=False)
    slide: tuple[float, ...] | None = field(default=None, compare=False)
    """The way that it was seen to slide open, to the right and away from the viewer."""

    @property
    def pddl_type(self) -> str:
        return self.type or self.kind

    def extent(self, block_width: float) -> Size:
        """Its size, or else a guess."""
        side = GUESSED_WIDTHS[self.kind] * block_width
        return self.size_m or (side, side, 0 if self.kind == Kind.SURFACE else block_width)


@dataclass(frozen=True)
class Hierarchy:
    """The parents that a user has declared for their types. Kinds are not among the types."""

    parents: Mapping[str, str] = field(default_factory=dict)

    def declaring(self, declarations: Mapping[str, str | None]) -> "Hierarchy":
        parents = {k: v for k, v in {**self.parents, **declarations}.items() if v is not None}
        for start in parents:
            chain = [start]
            while chain[-1] in parents and len(chain) <= MAX_TYPE_DEPTH:
                chain.append(parents[chain[-1]])
                if chain[-1] == start:
                    raise InputError(f"The types {' = '.join(chain)} go round in a circle.")
            if len(chain) > MAX_TYPE_DEPTH and chain[-1] not in chain[:-1]:
                raise InputError(
                    f"Types are nested over {MAX_TYPE_DEPTH} deep, which is the limit."
                )
        return Hierarchy(dict(sorted(parents.items())))

    def lineage(self, type_name: str) -> Iterator[str]:
        """The type, and then each of the user's types above it."""
        for _ in range(len(self.parents) + 1):  # An edited domain's types may go round in a circle.
            if type_name in BUILT_IN_TYPES:
                return
            yield type_name
            type_name = self.parents.get(type_name, Kind.SUPPORT)

    def root(self, type_name: str) -> str:
        """The highest of the user's types above it, or the type itself."""
        return [type_name, *self.lineage(type_name)][-1]

    def common_type(self, one: str, other: str) -> str | None:
        if one == other:
            return one
        above_other = set(self.lineage(other))
        return next((name for name in self.lineage(one) if name in above_other), None)

    def supertypes(self, kinds: Mapping[str, Kind]) -> dict[str, str]:
        """Each type's parent in PDDL, for types whose objects are of `kinds`."""
        found: dict[str, str] = {}
        for type_name, kind in sorted(kinds.items()):
            lineage = list(self.lineage(type_name))
            found |= dict(zip(lineage, [*lineage[1:], kind], strict=False))
        return found

    def kind_of(self, type_name: str, kinds: Mapping[str, Kind]) -> Kind | None:
        """The declared kind of a type, or else the kind of a related type in `kinds`."""
        root = self.root(type_name)
        if (declared := self.parents.get(root, root)) in OBJECT_KINDS:
            return Kind(declared)
        return next((kind for name, kind in kinds.items() if root in self.lineage(name)), None)


def kinds_of_types(entities: Iterable[Entity]) -> dict[str, Kind]:
    return {entity.type: entity.kind for entity in entities if entity.type}


def spoken(name: str) -> str:
    """An object's name as it stands in a sentence."""
    return f"the {name}" if name in (TABLE, GRIPPER, "floor") else name
