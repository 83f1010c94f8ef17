"""Turn a failed import into the command that mends it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from world_model.errors import SetupError

_SYSTEM_LIBRARY = re.compile(r"(lib[\w+.-]+\.so[\d.]*): cannot open shared object")


@contextmanager
def explaining_imports() -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        if library := _SYSTEM_LIBRARY.search(str(error)):
            raise SetupError(
                f"The system library {library[1]} is missing. On Debian or Ubuntu, run "
                "`sudo apt-get install libgl1 libglib2.0-0`; on Fedora, "
                "`sudo dnf install mesa-libGL glib2`."
            ) from error
        raise SetupError(
            f"A Python package is missing or broken: {error}. In demo2plan's folder, "
            "deleting .venv and running `python3 install.py` installs all that it needs."
        ) from error
