"""Add to a robot's experience, and show it."""

import csv
import io
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from demo2plan.files import check_writable, write_whole
from demo2plan.results.experience import Experience
from demo2plan.services.robots import Given, chosen_robot
from demo2plan.workspace.domain_in_use import domain_in_use
from demo2plan.workspace.experience import load_record, record_path, save_record, set_aside
from demo2plan.workspace.store import Workspace
from planner.experience.competence import Competence
from world_model.errors import InputError
from world_model.experience.attempts import Attempt
from world_model.experience.circumstances import Feature
from world_model.experience.record import FEWEST_FAILURES, Record

MAX_ATTEMPTS = 50_000
"""The most attempts that are kept for one robot. The oldest are dropped first."""


def gather(workspace: Workspace, robot: str, runs: Iterable[Sequence[Attempt]]) -> Experience:
    """Add these runs' attempts, and learn the rules anew."""
    with workspace.locked():
        old = load_record(workspace, robot)
        numbered = enumerate(filter(None, runs), start=old.runs + 1)
        new = (replace(attempt, run=number) for number, own in numbered for attempt in own)
        record = Record(old.robot, (*old.attempts, *new)[-MAX_ATTEMPTS:])
        if sum(attempt.has_failed for attempt in record.attempts) >= FEWEST_FAILURES:
            from explainer.causal.weaknesses import find_weaknesses  # It is slow to import.

            found = find_weaknesses(record.attempts, old.weaknesses)
            record = replace(record, weaknesses=tuple(found))
        if record.attempts:
            save_record(workspace, record)
    return replace(shown(workspace, record), earlier=old)


def look_up(
    workspace: Workspace, given: "Given | None", table: Path | None, forget: bool
) -> Experience:
    name, others = chosen_robot(workspace, given)
    if table:
        check_writable(table, "tries.csv")
        _write_table(table, load_record(workspace, name))
    if forget:
        return Experience(Record(name), kept_in=set_aside(workspace, name), others=others)
    return replace(shown(workspace, load_record(workspace, name)), others=others)


def shown(workspace: Workspace, record: Record) -> Experience:
    """The robot's domain is written anew, since the demonstrations may have changed."""
    if not record.attempts:
        return Experience(record)
    path = record_path(workspace, record.robot).with_suffix(".pddl")
    text = Competence(record).pddl(domain_in_use(workspace).domain)
    with suppress(OSError):  # A read-only workspace can still be looked at.
        workspace.check_is_no_copy()
        if not (path.exists() and path.read_bytes() == text.encode()):
            write_whole(path, text.encode())
    return Experience(record, text, path if path.exists() else None)


def _write_table(path: Path, record: Record) -> None:
    """A row for each try, with `success` as its outcome. A feature that was never known has no
    column, and one that a step does not have is `none` or -1, so that no row has blanks."""
    if not record.attempts:
        raise InputError(f"{record.robot} has no experience to write. First run or practise.")
    known = {name: value for a in record.attempts for name, value in a.circumstances.items()}
    states = sorted(known.keys() - set(Feature))
    blanks = {str(f): "none" if isinstance(known[f], str) else -1 for f in Feature if f in known}
    table = io.StringIO()
    writer = csv.DictWriter(table, ["skill", *blanks, *states, "success"], lineterminator="\n")
    writer.writeheader()
    for attempt in record.attempts:
        own = {
            "skill": attempt.skill,
            **attempt.circumstances,
            "success": int(not attempt.has_failed),
        }
        writer.writerow({**blanks, **dict.fromkeys(states, 0), **own})
    write_whole(path, table.getvalue().encode())
