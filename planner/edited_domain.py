"""Read a domain that the user has edited, and refuse it if other planners would."""

import re
from pathlib import Path

from planner.child_process import Deadline
from planner.complaints import plain_faults
from planner.fast_downward import fast_downward
from planner.misreadings import misreadings
from planner.pddl_files import PddlFile, PddlTask
from world_model.errors import InputError
from world_model.expressions import plain
from world_model.operators import Domain
from world_model.vocabulary import ON_TOP, TABLE, Kind

_CHECK_S = 600.0
_BEYOND_STRIPS = re.compile(r"\(\s*(or|imply|exists|forall|when|either|:derived)[\s(]")


def read_edited(path: Path, text: str) -> Domain:
    from world_model.pddl_reader import parse_domain  # Its grammar is slow to load.

    # Most plans need no search, so the translator is shown the file here, with an empty problem.
    file = PddlFile(path, plain(text))
    name = "".join(re.findall(r"\(\s*domain\s+([^\s()]+)", file.text)[:1])
    problem = f"(define (problem empty) (:domain {name}) (:init) (:goal (and)))"
    task = PddlTask(file, PddlFile(Path("an empty problem"), problem))
    if fault := next(plain_faults(task), None):
        raise fault
    if beyond := _BEYOND_STRIPS.search(file.text):
        raise file.fault(
            beyond.start(),
            f"`{beyond[1]}` cannot be used here, since operators are lists of literals. "
            "Write an operator for each case, or use `demo2plan solve`.",
        )
    if fault := next(misreadings(task), None):
        raise fault
    with fast_downward(task, Deadline(_CHECK_S)) as planner:
        _ = planner.translated

    domain = parse_domain(text, path)
    words = {*domain.supertypes, *domain.constants, *domain.predicates}
    if missing := [
        word for word in (Kind.HAND, Kind.BLOCK, TABLE, ON_TOP.name) if word not in words
    ]:
        raise InputError(
            f"{path} no longer declares `{missing[0]}`, which scenes and goals are made of. "
            "Put it back, or use `demo2plan solve` with a problem of your own."
        )
    return domain
