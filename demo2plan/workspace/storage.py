"""Typed values in versioned JSON files."""

import json
import re
from functools import cache
from pathlib import Path
from typing import Annotated, Any, TypeVar, cast

from pydantic import AfterValidator, Field, GetPydanticSchema, PlainSerializer, TypeAdapter
from pydantic_core import core_schema

from demo2plan.files import write_whole
from world_model.errors import InputError, NewerFormatError

FORMAT = 3
DAMAGE = (ValueError, LookupError, TypeError, AttributeError, RecursionError)
"""What reading a damaged file raises."""

T = TypeVar("T")


def _relative(path: Path, info: core_schema.SerializationInfo[Path]) -> str:
    path = path.resolve()
    return (
        path.relative_to(info.context) if path.is_relative_to(info.context) else path
    ).as_posix()


WorkspacePath = Annotated[
    Path, PlainSerializer(_relative), AfterValidator(lambda path, info: info.context / path)
]
"""Stored from the `root` that `save` is given, so that a workspace can be moved."""

Unstored = Annotated[T, GetPydanticSchema(lambda *_: core_schema.any_schema()), Field(exclude=True)]


def dumped(value: T, kind: type[T], root: Path | None = None) -> dict[str, Any]:
    return dict(_adapter(cast(Any, kind)).dump_python(value, mode="json", context=root))


def parsed(content: object, kind: type[T], root: Path | None = None) -> T:
    return cast(T, _adapter(cast(Any, kind)).validate_python(content, context=root))


def save(
    path: Path, kind: type[T], value: T, *, indent: int | None = 1, root: Path | None = None
) -> None:
    content = {"format": FORMAT, **dumped(value, kind, root)}
    write_whole(path, json.dumps(content, indent=indent).encode() + b"\n")


def format_of(path: Path) -> int | None:
    """None if it cannot be read, which whatever needs the file will explain. A newer one raises."""
    try:
        with path.open("rb") as file:
            found = re.match(rb'{\s*"format": *(\d)\D', file.read(32))
        return _checked(path, int(found[1])) if found else int(load(path, dict)["format"])
    except NewerFormatError:
        raise
    except (InputError, OSError):
        return None


def load(path: Path, kind: type[T], root: Path | None = None) -> T:
    advice = "Restore it from a backup"
    try:
        content = json.loads(path.read_bytes())
        _checked(path, content["format"])
        return parsed(content, kind, root)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. {advice}.") from error
    except DAMAGE as error:
        raise InputError(f"{path} is damaged. {advice}, or {_remedy(path)}.", path=path) from error


def _checked(path: Path, number: int) -> int:
    if number > FORMAT:
        raise NewerFormatError(
            f"{path} has format {number}, and this demo2plan knows up to {FORMAT}. "
            "Upgrade demo2plan.",
            path=path,
        )
    return number


def _remedy(path: Path) -> str:
    in_a_demo = path.parent.parent.name == "demos"
    return f"remove {path.parent.name} and add its source again" if in_a_demo else "delete it"


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)
