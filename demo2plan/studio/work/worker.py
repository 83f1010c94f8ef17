"""A process that performs requests one after another, and sends events about each.

Closing its input interrupts it, which also works where there are no signals to send.
"""

import _thread
import os
import pickle
import queue
import signal
import sys
import threading
import warnings
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from demo2plan.installation import explaining_imports
from demo2plan.project import Project
from demo2plan.studio.work.messages import explained
from demo2plan.studio.work.protocol import Event, Progressed, Refused, Request, Warned
from world_model.errors import Demo2PlanError, Demo2PlanWarning


def main(root: Path) -> None:
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with Path(os.devnull).open("r+b") as nowhere:  # Native libraries write straight to these.
        for descriptor in (0, 1, 2):
            os.dup2(nowhere.fileno(), descriptor)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    requests = queue.SimpleQueue[Request]()
    threading.Thread(target=_listen, args=(incoming, requests), daemon=True).start()

    def send(event: Event) -> None:
        pickle.dump(event, outgoing)
        outgoing.flush()

    with suppress(KeyboardInterrupt, BrokenPipeError):
        while True:
            with suppress(queue.Empty):  # A wait with no limit could not be interrupted.
                send(_outcome(requests.get(timeout=0.5), root, send))


def _listen(incoming: BinaryIO, requests: queue.SimpleQueue[Request]) -> None:
    with suppress(EOFError):
        while True:
            requests.put(pickle.load(incoming))
    _thread.interrupt_main()


def _outcome(request: Request, root: Path, send: Callable[[Event], None]) -> Event:
    latest = None

    def progress(task: str, fraction: float) -> None:
        nonlocal latest
        if (event := Progressed(task, int(100 * fraction))) != latest:
            send(latest := event)

    def show_warning(message: object, category: type[Warning], *_: object, **__: object) -> None:
        if issubclass(category, Demo2PlanWarning):
            send(Warned(str(message)))

    try:
        with warnings.catch_warnings(action="always"), explaining_imports():
            warnings.showwarning = show_warning
            return request.perform(Project(root, progress=progress))
    except (Demo2PlanError, OSError) as error:
        line = error.facts.get("line") if isinstance(error, Demo2PlanError) else None
        return Refused(explained(error, root), line if isinstance(line, int) else None)
    except Exception as error:
        return Refused(f"demo2plan has a fault: {error!r}.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
