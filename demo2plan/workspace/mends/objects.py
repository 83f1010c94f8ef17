"""Corrections of objects: their names, kinds and types, and how they began."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from world_model.doubts import Concern, Doubt
from world_model.errors import InputError
from world_model.names import object_name
from world_model.ontology import TABLE, Kind
from world_model.predicates.vocabulary import check_possible
from world_model.recording import Recording
from world_model.scene import Place, Relation
from world_model.tracks import SceneObject


@dataclass(frozen=True)
class SetStart:
    """How objects began. Those that it leaves out are as they were read."""

    on: dict[str, str]
    inside: tuple[str, ...] = ()
    also_on: dict[str, str] = field(default_factory=dict)
    states: tuple[tuple[str, str, bool], ...] = ()
    kind: Literal["start"] = "start"

    @property
    def places(self) -> dict[str, Place]:
        return {
            name: Place(
                support, Relation.IN if name in self.inside else Relation.ON, self.also_on.get(name)
            )
            for name, support in self.on.items()
        }

    def apply(self, recording: Recording) -> Recording:
        places, scene = self.places, recording.first_scene
        for name, place in places.items():
            for support in place.supports:
                check_support(recording, name, support)
        for name, word, value in self.states:
            check_known(name, list(scene.entities))
            scene = scene.with_word(name, word, value)
        objects = (
            replace(
                item.at(places.get(item.name, item.place)), words=scene.entities[item.name].words
            )
            for item in recording.objects
        )
        doubts = tuple(d for d in recording.doubts if d.time_s or d.block not in self.on)
        restarted = replace(recording, objects=tuple(objects), doubts=doubts)
        check_possible(restarted.first_scene)
        return restarted

    def __str__(self) -> str:
        places = (f"{name} {place}" for name, place in self.places.items())
        states = (f"{name} is {'' if value else 'not '}{word}" for name, word, value in self.states)
        return f"It began as {', '.join([*places, *states])}"


@dataclass(frozen=True)
class Rename:
    """All at once, so that two can swap their names."""

    names: dict[str, str]
    kind: Literal["rename"] = "rename"

    def apply(self, recording: Recording) -> Recording:
        names, present = self.names, [item.name for item in recording.objects]

        def renamed(name: str) -> str:
            return names.get(name, name)

        for old, new in names.items():
            check_known(old, present)
            if old == object_name(new) or new in (renamed(n) for n in present if n != old):
                raise InputError(f"there already is a {new}")
        return replace(
            recording,
            objects=tuple(
                replace(o.at(o.place.renamed(names)), name=renamed(o.name))
                for o in recording.objects
            ),
            moves=tuple(
                replace(
                    m.to(m.place.renamed(names)),
                    block=renamed(m.block),
                    position=m.position and m.position.substitute(names),
                )
                for m in recording.moves
            ),
            rests={renamed(name): own for name, own in recording.rests.items()},
            touches=tuple(replace(t, block=renamed(t.block)) for t in recording.touches),
            falls=tuple(
                replace(f, block=renamed(f.block), place=f.place and f.place.renamed(names))
                for f in recording.falls
            ),
            events=tuple(replace(e, block=renamed(e.block)) for e in recording.events),
            facts=tuple(sorted(fact.substitute(names) for fact in recording.facts)),
            doubts=tuple(doubt.renamed(names) for doubt in recording.doubts),
        )

    def __str__(self) -> str:
        return "; ".join(f"{old} is called {new}" for old, new in self.names.items())


@dataclass(frozen=True)
class AddSurface:
    name: str
    kind: Literal["surface"] = "surface"

    def apply(self, recording: Recording) -> Recording:
        if object_name(self.name) in (item.name for item in recording.objects):
            raise InputError(f"there already is a {self.name}")
        surface = SceneObject(self.name, Kind.SURFACE, TABLE, position=())
        return replace(recording, objects=(*recording.objects, surface))

    def __str__(self) -> str:
        return f"{self.name} is a surface"


@dataclass(frozen=True)
class MakeContainer:
    """What was read as on it is in it. One that was not seen at all is added."""

    name: str
    kind: Literal["container"] = "container"

    def apply(self, recording: Recording) -> Recording:
        own = next((item for item in recording.objects if item.name == self.name), None)
        if own is None:
            added = SceneObject(object_name(self.name), Kind.CONTAINER, TABLE, position=())
            return replace(recording, objects=(*recording.objects, added))
        recording = _without_doubts_of_kind(recording, self.name)
        if own.kind == Kind.CONTAINER:
            return recording
        on_it, in_it = Place(self.name), Place(self.name, Relation.IN)
        objects = (replace(o, kind=Kind.CONTAINER) if o is own else o for o in recording.objects)
        return _with_places(
            replace(recording, objects=tuple(objects)), lambda p: in_it if p == on_it else p
        )

    def __str__(self) -> str:
        return f"{self.name} is a container"


@dataclass(frozen=True)
class SetType:
    name: str
    type: str | None
    kind: Literal["type"] = "type"

    def apply(self, recording: Recording) -> Recording:
        check_known(self.name, [item.name for item in recording.objects])
        objects = (
            replace(o, type=self.type) if o.name == self.name else o for o in recording.objects
        )
        return replace(recording, objects=tuple(objects))

    def __str__(self) -> str:
        return f"{self.name} is of type {self.type}" if self.type else f"{self.name} has no type"


@dataclass(frozen=True)
class SetKind:
    """An object is a block or a surface. What was read as in it is on it."""

    name: str
    new: Literal[Kind.BLOCK, Kind.SURFACE]
    kind: Literal["kind"] = "kind"

    def apply(self, recording: Recording) -> Recording:
        check_known(self.name, [item.name for item in recording.objects])
        own = next(item for item in recording.objects if item.name == self.name)
        changed = replace(own, kind=self.new)
        if self.new == Kind.SURFACE:
            for move in (move for move in recording.moves if move.block == self.name):
                raise InputError(
                    f"{self.name} is moved at {move.release_s:.1f} s, and a surface stays where "
                    "it is. Drop that move first"
                )
            changed = changed.at(Place())
        objects = tuple(changed if item is own else item for item in recording.objects)
        in_it = Place(self.name, Relation.IN)
        settled = _without_doubts_of_kind(recording, self.name)
        return _with_places(
            replace(settled, objects=objects), lambda p: Place(self.name) if p == in_it else p
        )

    def __str__(self) -> str:
        return f"{self.name} is a {self.new}"


@dataclass(frozen=True)
class Forget:
    """What was taken for an object is none. What it bore is where it first was."""

    name: str
    kind: Literal["forget"] = "forget"

    def apply(self, recording: Recording) -> Recording:
        check_known(self.name, [item.name for item in recording.objects])
        below = next(item.place for item in recording.objects if item.name == self.name)

        def without(place: Place) -> Place:
            others = [name for name in place.supports if name != self.name]
            if self.name not in place.supports:
                return place
            return Place(others[0]) if others else below

        return _with_places(
            replace(
                recording,
                objects=tuple(o for o in recording.objects if o.name != self.name),
                moves=tuple(
                    replace(m, position=None)
                    if m.position and self.name in m.position.arguments
                    else m
                    for m in recording.moves
                    if m.block != self.name
                ),
                touches=tuple(t for t in recording.touches if t.block != self.name),
                falls=tuple(f for f in recording.falls if f.block != self.name),
                events=tuple(e for e in recording.events if e.block != self.name),
                facts=tuple(f for f in recording.facts if self.name not in f.arguments),
                doubts=_ruling_out(
                    (doubt for doubt in recording.doubts if self.name not in doubt.names),
                    lambda _, rival: rival == self.name,
                ),
            ),
            without,
        )

    def __str__(self) -> str:
        return f"{self.name} is no object"


def _without_doubts_of_kind(recording: Recording, name: str) -> Recording:
    """Whether something is on or in an object follows from its kind."""
    left = _ruling_out(recording.doubts, lambda place, rival: not rival and name in place.supports)
    return replace(recording, doubts=left)


def _ruling_out(
    doubts: Iterable[Doubt], is_ruled_out: Callable[[Place, str | None], bool]
) -> tuple[Doubt, ...]:
    """A close call ends with the last place that rivals the one that was taken."""
    left = (
        replace(d, rivals=tuple(r for r in d.rivals if not is_ruled_out(d.place or Place(), r[1])))
        for d in doubts
    )
    return tuple(doubt for doubt in left if doubt.rivals or doubt.concern != Concern.CLOSE_CALL)


def _with_places(recording: Recording, change: Callable[[Place], Place]) -> Recording:
    return replace(
        recording,
        objects=tuple(item.at(change(item.place)) for item in recording.objects),
        moves=tuple(move.to(change(move.place)) for move in recording.moves),
        falls=tuple(replace(f, place=f.place and change(f.place)) for f in recording.falls),
    )


def check_support(recording: Recording, block: str, support: str) -> None:
    check_known(block, [item.name for item in recording.objects if item.kind != Kind.SURFACE])
    check_known(support, [*(item.name for item in recording.objects), TABLE])
    if block == support:
        raise InputError(f"{block} cannot be on itself")


def check_known(name: str, names: Sequence[str]) -> None:
    if name not in names:
        raise InputError(f"{name!r} is not one of {', '.join(names)}")
