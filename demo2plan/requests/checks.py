"""Check a task's names, types, facts and state words against the domain."""

from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from demo2plan.requests.catalogue import Catalogue
from demo2plan.requests.question import Question
from demo2plan.workspace.store import Workspace
from planner.problem import Task
from world_model.doubts import Concern, Doubt
from world_model.errors import InputError
from world_model.facts import check_arities, fact_word
from world_model.logic import Atom, Domain
from world_model.ontology import TABLE, Kind, kind_in
from world_model.predicates.states import OPEN, SHUT_WORDS
from world_model.predicates.vocabulary import CORE_PREDICATES, PREDICATES


def arities_in(domain: Domain) -> dict[str, int]:
    return {
        word: len(places)
        for word, places in domain.predicates.items()
        if word not in CORE_PREDICATES
    }


def likely_mistakes(
    question: Question, task: Task, catalogue: Catalogue, domain: Domain
) -> Iterator[Doubt]:
    if question.scene is None:
        for name in get_close_matches(TABLE, task.scene.on, 1, cutoff=0.8):
            yield Doubt(Concern.LIKE_THE_TABLE, name)
    for word in sorted(task.supertypes.keys() - domain.supertypes.keys()):
        for near in get_close_matches(word, domain.supertypes, 1, cutoff=0.8):
            yield Doubt(Concern.UNKNOWN_TYPE, details=(word, near))
    for name, entity in task.scene.entities.items():
        if (earlier := catalogue.shown.get(name)) and entity.kind == Kind.BLOCK != earlier.kind:
            yield Doubt(Concern.OTHER_KIND, name, details=(earlier.kind,))


def check_words(
    task: Task, facts: Sequence[Atom], domain: Domain, workspace: Workspace
) -> Iterator[Doubt]:
    """Refuse what clashes with the domain or looks misspelt, and warn of what it has no use for."""
    scene, arities = task.scene, arities_in(domain)
    for name, kind in scene.kinds.items():
        if name in domain.constants and kind_in(domain, domain.constants[name]) != kind:
            raise InputError(
                f"{name} is a {kind} here, but {workspace.domain_path} declares it as a constant "
                f"of type {domain.constants[name]}. Use another name, or change that type."
            )
    for word in sorted(domain.fluents & PREDICATES.keys()):
        if fact_word(word) in {fact.predicate for fact in facts} - arities.keys():
            raise InputError(
                f"`{word}` is measured, so it is no fact. Say it in the scene instead."
            )
    states = {Atom(word, (e.name,)) for e in scene.entities.values() for word in e.words}
    states |= {literal.atom for literal in task.wanted if literal.atom.predicate not in PREDICATES}
    check_arities([*facts, *states], arities)
    for noun, atoms, barring in (("a fact", facts, ()), ("a state", states, (OPEN, *SHUT_WORDS))):
        for word in sorted({atom.predicate for atom in atoms} - {*arities, *barring}):
            if near := get_close_matches(word, arities, 1, cutoff=0.8):
                raise InputError(f"No operator needs {noun} called {word}. Did you mean {near[0]}?")
            yield Doubt(Concern.IDLE_WORD, details=(noun, word))
