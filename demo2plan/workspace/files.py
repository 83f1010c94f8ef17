"""Name files and folders safely, and write them so that a crash leaves the old one or the new."""

import errno
import hashlib
import os
import re
import shutil
import unicodedata
import uuid
from collections.abc import Iterable
from pathlib import Path

from world_model.errors import InputError


def describe_os_error(error: OSError) -> str:
    is_full = error.errno in (errno.ENOSPC, errno.EDQUOT)
    advice = " Free some space and try again; nothing stored is lost." * is_full
    return f"Cannot use {error.filename or 'a file'}: {error.strerror or error}.{advice}"


def check_writable(path: Path, example: str) -> None:
    """Before long work, whose result would otherwise be lost."""
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if path.is_dir() or not (folder.is_dir() and os.access(folder, os.W_OK)):
        cause = (
            "it is a folder" if path.is_dir() else f"{folder} is no folder that you may write in"
        )
        raise InputError(f"Cannot write {path}: {cause}. Give a file's name, such as {example}.")


def write_whole(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}")
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:  # A full disk's error names no file.
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        draft.unlink(missing_ok=True)


def copy_durably(source: Path, path: Path) -> None:
    """The copy may soon be the only one."""
    shutil.copyfile(source, path)
    with path.open("rb+") as file:
        os.fsync(file.fileno())


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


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
