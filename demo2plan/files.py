"""Name files and folders safely, and write them so that a crash leaves the old one or the new."""

import errno
import hashlib
import os
import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from world_model.drafts import draft_beside
from world_model.errors import InputError


def describe_os_error(error: OSError) -> str:
    is_full = error.errno in (errno.ENOSPC, errno.EDQUOT)
    advice = " Free some space and try again; nothing stored is lost." * is_full
    what = f"{'write' if is_full else 'use'} {error.filename or 'a file'}"
    return f"Cannot {what}: {error.strerror or error}.{advice}"


def check_writable(path: Path, example: str) -> None:
    """Refuse a path that cannot be written, before long work whose result would be lost."""
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if path.is_dir() or not (folder.is_dir() and os.access(folder, os.W_OK)):
        cause = (
            "it is a folder" if path.is_dir() else f"{folder} is no folder that you may write in"
        )
        raise InputError(f"Cannot write {path}: {cause}. Give a file's name, such as {example}.")


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """What is written takes the place of `path` once it is complete, and on the disk."""
    with blamed_on(path), draft_beside(path) as draft:
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)


@contextmanager
def blamed_on(path: Path) -> Iterator[None]:
    """Make an `OSError` name `path`. A full disk's error names no file, or the wrong one."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error


def write_whole(path: Path, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def unused(path: Path) -> Path:
    """`path`, or if that is taken the first of `name-2`, `name-3`... that is not."""
    candidate, number = path, 1
    while candidate.exists():
        number += 1
        candidate = path.with_stem(f"{path.stem}-{number}")
    return candidate


_NAME = re.compile(r"\w([\w .-]{0,62}\w)?")


def check_name(name: str, of: str) -> None:
    if not _NAME.fullmatch(name):
        raise InputError(
            f"{name!r} cannot name {of}. Use up to 64 letters and digits, "
            "with spaces, '.', '-' or '_' between them."
        )


def name_like(wanted: str, others: Iterable[str]) -> str:
    taken = {name.casefold() for name in others}
    words = re.findall(r"\w+", unicodedata.normalize("NFC", wanted))
    stem = "-".join(words)[:56].rstrip("-") or "demo"
    names = (stem if n == 1 else f"{stem}-{n}" for n in range(1, len(taken) + 2))
    return next(name for name in names if name.casefold() not in taken)
