"""Typed values in versioned JSON files."""

import json
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

from pydantic import TypeAdapter

from demo2plan.workspace.files import write_whole
from world_model.errors import InputError, NewerFormatError

FORMAT = 2

T = TypeVar("T")


def save(path: Path, kind: type[T], value: T, *, indent: int | None = 1) -> None:
    content = {"format": FORMAT, **_adapter(cast(Any, kind)).dump_python(value, mode="json")}
    write_whole(path, json.dumps(content, indent=indent).encode() + b"\n")


def format_of(path: Path) -> int | None:
    """None if it cannot be read, which whatever needs the file will explain. A newer one raises."""
    try:
        return int(load(path, dict)["format"])
    except NewerFormatError:
        raise
    except InputError:
        return None


def load(path: Path, kind: type[T]) -> T:
    advice = "Restore it from a backup"
    try:
        content = json.loads(path.read_bytes())
        if content["format"] > FORMAT:
            raise NewerFormatError(
                f"{path} has format {content['format']}, and this demo2plan knows up to {FORMAT}. "
                "Upgrade demo2plan.",
                path=path,
            )
        if content["format"] == 1:
            from demo2plan.workspace.format_1 import upgraded

            content = upgraded(path, content)
        return cast(T, _adapter(cast(Any, kind)).validate_python(content))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. {advice}.") from error
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"{path} is damaged. {advice}, or {_remedy(path)}.", path=path) from error


def _remedy(path: Path) -> str:
    in_a_demo = path.parent.parent.name == "demos"
    return f"remove {path.parent.name} and add its source again" if in_a_demo else "delete it"


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)
