"""Read a domain that the user has edited, and refuse it if scenes cannot be said in it."""

from pathlib import Path

from world_model.errors import InputError, Remedy
from world_model.logic import Domain
from world_model.ontology import TABLE, Kind
from world_model.pddl.reader import parse_domain
from world_model.predicates.support import ON_TOP


def read_edited(path: Path, text: str) -> Domain:
    domain = parse_domain(text, path)
    words = {*domain.supertypes, *domain.constants, *domain.predicates}
    if missing := [
        word for word in (Kind.HAND, Kind.BLOCK, TABLE, ON_TOP.name) if word not in words
    ]:
        raise InputError(
            f"{path} no longer declares `{missing[0]}`, which scenes and goals are made of. "
            "Put it back.",
            Remedy.SOLVE_THE_PDDL,
        )
    return domain
