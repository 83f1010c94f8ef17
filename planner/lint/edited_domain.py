"""Read a domain that the user has edited, and refuse it if other planners would."""

import re
from pathlib import Path

from planner.engines.fast_downward import fast_downward
from planner.engines.process import Deadline
from planner.lint.files import PddlFile, PddlTask
from planner.lint.syntax import syntax_errors
from planner.lint.unsupported import unsupported_uses
from world_model.errors import Cure, InputError
from world_model.logic import Domain
from world_model.ontology import TABLE, Kind
from world_model.pddl.sexpr import plain
from world_model.predicates.support import ON_TOP

_CHECK_S = 600.0
_BEYOND_STRIPS = re.compile(r"\(\s*(or|imply|exists|forall|when|either|:derived)[\s(]")


def read_strips(path: Path, text: str) -> Domain:
    from world_model.pddl.reader import parse_domain  # Its grammar is slow to load.

    # Most plans need no search, so the translator is shown the file here, with an empty problem.
    file = PddlFile(path, plain(text))
    name = "".join(re.findall(r"\(\s*domain\s+([^\s()]+)", file.text)[:1])
    problem = f"(define (problem empty) (:domain {name}) (:init) (:goal (and)))"
    task = PddlTask(file, PddlFile(Path("an empty problem"), problem))
    if fault := next(syntax_errors(task), None):
        raise fault
    if beyond := _BEYOND_STRIPS.search(file.text):
        raise file.fault(
            beyond.start(),
            f"`{beyond[1]}` cannot be used here, since operators are lists of literals. "
            "Write an operator for each case.",
            Cure.SOLVE_THE_PDDL,
        )
    if fault := next(unsupported_uses(task), None):
        raise fault
    with fast_downward(task, Deadline(_CHECK_S)) as planner:
        _ = planner.translated
    return parse_domain(text, path)


def read_edited(path: Path, text: str) -> Domain:
    domain = read_strips(path, text)
    words = {*domain.supertypes, *domain.constants, *domain.predicates}
    if missing := [
        word for word in (Kind.HAND, Kind.BLOCK, TABLE, ON_TOP.name) if word not in words
    ]:
        raise InputError(
            f"{path} no longer declares `{missing[0]}`, which scenes and goals are made of. "
            "Put it back.",
            Cure.SOLVE_THE_PDDL,
        )
    return domain
