"""Objects files, which name and box what is in a video's first frame, and scene files."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from pydantic import (
    AliasChoices,
    BaseModel,
    ConfigDict,
    Field,
    FiniteFloat,
    StringConstraints,
    ValidationError,
)

from demo_capture.known_object import KnownObject
from demo_capture.other_keys import check_beside_objects, understood
from world_model.colours import colour_in
from world_model.errors import InputError
from world_model.names import object_name, state_name, type_name
from world_model.ontology import OBJECT_KINDS, TABLE, Entity, Kind
from world_model.predicates.vocabulary import check_possible
from world_model.scene import Place, Relation, Scene
from world_model.tracks import SceneObject

MAX_OBJECTS = 100
_MAX_BYTES = 1_000_000
_EXAMPLE = '{"objects": [{"name": "red", "box": [120, 300, 180, 360]}]}'
_SCENE_EXAMPLE = (
    '{"objects": [{"name": "bowl", "kind": "container"}, {"name": "egg", "in": "bowl"}]}'
)
_LARGEST_M = 3

_Word = Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True)]


_Length = Annotated[FiniteFloat, Field(ge=0)]


class _Entry(BaseModel):
    model_config = ConfigDict(extra="allow", populate_by_name=True)

    name: _Word
    box: tuple[FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat] | None = None
    kind: _Word | None = None
    on: _Word | tuple[_Word] | tuple[_Word, _Word] | None = None
    inside: _Word | None = Field(None, alias="in")
    type: _Word | None = None
    size: tuple[_Length, _Length, _Length] | None = None
    state: list[_Word] | _Word | None = None
    colour: object = Field(None, validation_alias=AliasChoices("colour", "color"))
    position_m: tuple[FiniteFloat, FiniteFloat] | None = None


class _File(BaseModel):
    model_config = ConfigDict(extra="allow")

    objects: list[_Entry] = Field(min_length=1)
    facts: object = None


def read_objects(path: Path) -> tuple[KnownObject, ...]:
    with _reading(path, "objects file", _EXAMPLE):
        return _known(_entries(path, MAX_OBJECTS, is_boxed=True))


def objects_in(entries: Sequence[Mapping[str, object]]) -> tuple[KnownObject, ...]:
    """The entries of an objects file, from a program."""
    try:
        return _known(_checked(_File.model_validate({"objects": entries}).objects, MAX_OBJECTS))
    except ValidationError as error:
        raise InputError(f"Cannot use these objects: {_complaint(error)}.") from error
    except InputError as error:
        raise error.within("Cannot use these objects") from error


def _known(entries: Sequence[_Entry]) -> tuple[KnownObject, ...]:
    scene, objects = _scene(entries, lambda _: None), []
    if set(scene.kinds.values()) == {Kind.SURFACE}:
        raise InputError("it has surfaces only; add the blocks that move")
    for number, (entry, e) in enumerate(
        zip(entries, scene.entities.values(), strict=True), start=1
    ):
        if entry.box is None:
            raise InputError(f"at objects, number {number}, box: {e.name} has none")
        if entry.box[0] >= entry.box[2] or entry.box[1] >= entry.box[3]:
            raise InputError(
                f"the box of {e.name} has no area; give [left, top, right, bottom], "
                "not a width and a height"
            )
        place = scene.places.get(e.name, Place())
        objects.append(
            KnownObject(
                e.name,
                entry.box,
                e.kind,
                place.support,
                relation=place.relation,
                also_on=place.also_on,
                type=e.type,
                size_m=e.size_m,
                words=e.words,
            )
        )
    return tuple(objects)


def read_scene(path: Path, most: int, kind_of: Callable[[Entity], Kind | None]) -> Scene:
    """`kind_of` gives the kind of an object for which the file has none, if that is known."""
    with _reading(path, "scene file", _SCENE_EXAMPLE):
        return _scene(_entries(path, most), kind_of)


def as_entry(item: SceneObject) -> dict[str, object]:
    """As an objects file or a scene file has it."""
    first, *second = item.place.supports
    place = {item.relation.value: [first, *second] if second else first}
    looks = {"colour": item.colour, "noun": item.noun}
    return {"name": item.name, "kind": item.kind, "box": item.box, **place, **looks}


@contextmanager
def _reading(path: Path, what: str, example: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot read the {what} {path}: {error.strerror}.", path=path) from error
    except UnicodeDecodeError as error:
        raise InputError(
            f"The {what} {path} is not UTF-8 text. Save it as UTF-8.", path=path
        ) from error
    except ValidationError as error:
        raise InputError(
            f"Cannot use the {what} {path}: {_complaint(error)}. It should be like {example}",
            path=path,
        ) from error
    except InputError as error:
        raise InputError(f"Cannot use the {what} {path}: {error}.", path=path) from error


def _entries(path: Path, most: int, *, is_boxed: bool = False) -> list[_Entry]:
    if path.stat().st_size > _MAX_BYTES:
        raise InputError("it is over 1 MB, which is the limit")
    content = _File.model_validate_json(path.read_text(encoding="utf-8-sig"))
    if content.facts:
        raise InputError(
            f"it cannot hold facts; give those with the {'video' if is_boxed else 'goal'}"
        )
    check_beside_objects(content.model_extra or {}, {entry.name for entry in content.objects})
    return _checked(content.objects, most)


def _checked(entries: list[_Entry], most: int) -> list[_Entry]:
    if len(entries) > most:
        raise InputError(f"it has {len(entries)} objects, and the limit is {most}")
    names = {entry.name for entry in entries}
    return [_with_other_keys(entry, names) if entry.model_extra else entry for entry in entries]


def _with_other_keys(entry: _Entry, names: set[str]) -> _Entry:
    others = entry.model_extra or {}
    given = entry.model_dump(by_alias=True, exclude_none=True, exclude=set(others))
    places, states = understood(entry.name, others, given, names)
    for word in (word for word in _state_words(entry) if states.get(word) is False):
        raise InputError(f"{entry.name} is said both to be {word} and not to be; keep one")
    words = [*_state_words(entry), *(word for word, is_true in states.items() if is_true)]
    try:
        return _Entry.model_validate(given | places | {"state": list(map(state_name, words))})
    except ValidationError as error:
        raise InputError(f"give the name of what {entry.name} is {' or '.join(places)}") from error
    except InputError as error:
        raise InputError(f"of the keys and the state of {entry.name}, {error}") from error


def _state_words(entry: _Entry) -> list[str]:
    return entry.state.split() if isinstance(entry.state, str) else entry.state or []


def _scene(entries: Sequence[_Entry], kind_of: Callable[[Entity], Kind | None]) -> Scene:
    entities: dict[str, Entity] = {}
    containers = {entry.inside for entry in entries}
    for entry in entries:
        entity = _entity(entry)
        if entity.name in entities:
            raise InputError(f"two objects are called {entity.name}; give each its own name")
        if entry.kind not in OBJECT_KINDS:
            implied = Kind.CONTAINER if entity.name in containers else kind_of(entity)
            entity = replace(entity, kind=implied or Kind.BLOCK)
        entities[entity.name] = entity
    places = {}
    for entry in entries:
        place = _place(entry)
        for support in place.supports:
            if support not in (TABLE, *entities):
                raise InputError(
                    f"{entry.name} is {place.relation} {support!r}, which is not among the objects"
                )
        if entities[entry.name].kind != Kind.SURFACE or place != Place():
            places[entry.name] = place
    check_possible(scene := Scene.of(entities, places))
    return scene


def _entity(entry: _Entry) -> Entity:
    if entry.kind not in (None, *OBJECT_KINDS):
        raise InputError(
            f"{entry.name} is of kind {entry.kind!r}; use 'block', 'surface' or 'container', "
            "and give any other word as its type"
        )
    if entry.size and not (min(entry.size[:2]) > 0 and max(entry.size) <= _LARGEST_M):
        raise InputError(f"give the size of {entry.name} in metres, over 0 and up to {_LARGEST_M}")
    return Entity(
        object_name(entry.name),
        Kind(entry.kind or Kind.BLOCK),
        type_name(entry.type) if entry.type and entry.type not in OBJECT_KINDS else None,
        entry.size,
        tuple(sorted(set(map(state_name, _state_words(entry))))),
        colour_in(entry.colour) if isinstance(entry.colour, str) else None,
        entry.position_m,
    )


def _place(entry: _Entry) -> Place:
    first, *second = sorted(
        {entry.on or TABLE} if not isinstance(entry.on, tuple) else set(entry.on)
    )
    if entry.inside is None:
        return Place(first, Relation.ON, *second)
    if first != TABLE:
        raise InputError(f"{entry.name} has both 'on' and 'in'; keep one")
    return Place(entry.inside, Relation.IN)


def _complaint(error: ValidationError) -> str:
    first = error.errors()[0]
    place = [f"number {part + 1}" if isinstance(part, int) else part for part in first["loc"][:3]]
    return f"at {', '.join(place)}: {first['msg']}" if place else first["msg"]
