"""Names for demonstrations and models, which any file system must take as a folder's."""

import re
import unicodedata
from collections.abc import Iterable

from world_model.errors import InputError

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
