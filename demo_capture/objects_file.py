"""The `--objects` file, in which users name and box what is in a video's first frame."""

from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, StringConstraints, ValidationError

from world_model.errors import InputError
from world_model.names import object_name
from world_model.ontology import TABLE, Kind
from world_model.recording import Box
from world_model.scene import check_buildable

MAX_OBJECTS = 100
_MAX_BYTES = 1_000_000
_EXAMPLE = '{"objects": [{"name": "red", "box": [120, 300, 180, 360]}]}'

_Word = Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True)]


@dataclass(frozen=True)
class KnownObject:
    name: str
    box: Box
    kind: Kind = Kind.BLOCK
    on: str = TABLE


class _Entry(BaseModel):
    model_config = ConfigDict(extra="allow")

    name: _Word
    box: tuple[FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat]
    kind: _Word = Kind.BLOCK
    on: _Word = TABLE


class _File(BaseModel):
    objects: list[_Entry] = Field(min_length=1, max_length=MAX_OBJECTS)


def read_objects(path: Path) -> tuple[KnownObject, ...]:
    try:
        if path.stat().st_size > _MAX_BYTES:
            raise InputError("it is over 1 MB, which is the limit")
        entries = _File.model_validate_json(path.read_text(encoding="utf-8-sig")).objects
        objects = tuple(map(_checked, entries))
        _check_together(objects)
    except OSError as error:
        raise InputError(f"Cannot read the objects file {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise InputError(f"The objects file {path} is not UTF-8 text. Save it as UTF-8.") from error
    except ValidationError as error:
        raise InputError(
            f"Cannot use the objects file {path}: {_complaint(error)}. It should be like {_EXAMPLE}"
        ) from error
    except InputError as error:
        raise InputError(f"Cannot use the objects file {path}: {error}.") from error
    return objects


def _checked(entry: _Entry) -> KnownObject:
    # A note of the user's own does no harm, but a misspelt key would be silently ignored.
    for key in entry.model_extra or ():
        for meant in get_close_matches(key.lower(), _Entry.model_fields, n=1, cutoff=0.75):
            if meant not in entry.model_fields_set:
                raise InputError(f"{entry.name} has the key {key!r}; did you mean {meant!r}?")
    left, top, right, bottom = entry.box
    if left >= right or top >= bottom:
        raise InputError(
            f"the box of {entry.name} has no area; give [left, top, right, bottom], "
            "not a width and a height"
        )
    if entry.kind not in (Kind.BLOCK, Kind.SURFACE):
        raise InputError(f"{entry.name} is of kind {entry.kind!r}; use 'block' or 'surface'")
    return KnownObject(object_name(entry.name), entry.box, Kind(entry.kind), entry.on)


def _check_together(objects: tuple[KnownObject, ...]) -> None:
    names = [item.name for item in objects]
    for item in objects:
        if names.count(item.name) > 1:
            raise InputError(f"two objects are called {item.name}; give each its own name")
        if item.on not in (TABLE, *names):
            raise InputError(f"{item.name} is on {item.on!r}, which is not among the objects")
    if all(item.kind == Kind.SURFACE for item in objects):
        raise InputError("it has surfaces only; add the blocks that move")
    check_buildable(
        {item.name: item.on for item in objects if item.kind == Kind.BLOCK or item.on != TABLE},
        [item.name for item in objects if item.kind == Kind.SURFACE],
    )


def _complaint(error: ValidationError) -> str:
    first = error.errors()[0]
    place = [f"number {part + 1}" if isinstance(part, int) else part for part in first["loc"]]
    return f"at {', '.join(place)}: {first['msg']}" if place else first["msg"]
