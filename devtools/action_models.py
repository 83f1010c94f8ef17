"""Score a learned action model against its reference as AMLGym does, and add noise to traces."""

import random
import re
from collections.abc import Iterable, Mapping
from itertools import product
from pathlib import Path
from statistics import fmean

from world_model.logic import Domain, Literal, Operator
from world_model.pddl.reader import read_signature
from world_model.pddl.sexpr import parse, plain_text, typed_names


def literals(operator: Operator) -> set[tuple[str, Literal]]:
    """With variables named by position, so that two spellings of an operator compare equal."""
    numbered = {p.variable: f"?{index}" for index, p in enumerate(operator.parameters)}
    return {("pre", literal.substitute(numbered)) for literal in operator.preconditions} | {
        ("effect", literal.substitute(numbered)) for literal in operator.effects
    }


def precision_and_recall(learned: Domain, reference: Domain) -> tuple[float, float]:
    """Over each operator's literals, averaged over the operators."""
    found = {operator.name: literals(operator) for operator in learned.operators}
    pairs = [(found[operator.name], literals(operator)) for operator in reference.operators]
    return (
        fmean(len(ours & true) / len(ours) if ours else 1 for ours, true in pairs),
        fmean(len(ours & true) / len(true) for ours, true in pairs),
    )


def mean_scores(scores: Iterable[tuple[float, float]]) -> tuple[float, float, float]:
    """Mean precision, mean recall, and the F1 of those means."""
    precision, recall = map(fmean, zip(*scores, strict=True))
    return precision, recall, 2 * precision * recall / (precision + recall)


def typed_objects(problem: Path) -> dict[str, str]:
    (definition,) = parse(plain_text(problem)).parts
    listed = next(part for part in definition.parts if part.head == ":objects")
    return {str(name): kind for name, (kind,) in typed_names(listed[1:])}


def with_noise(
    trace: str, signature: Domain, objects: Mapping[str, str], rate: float, rng: random.Random
) -> str:
    """Flip each well-typed atom of each state, independently. A state is a line of `trace`."""
    kinds = {**objects, **signature.constants}
    atoms = [
        f"({' '.join((predicate, *names))})"
        for predicate, places in signature.predicates.items()
        for names in product(
            *([n for n, kind in kinds.items() if signature.is_a(kind, p.type)] for p in places)
        )
    ]

    def flipped(state: re.Match[str]) -> str:
        true = {" ".join(atom.split()) for atom in re.findall(r"\([^()]*\)", state[1].lower())}
        return f"(:state {' '.join(a for a in atoms if (a in true) != (rng.random() < rate))})"

    return re.sub(r"\(:state(.*)\)", flipped, trace)


def noisy_traces(folder: Path, rate: float, seed: int, scratch: Path) -> list[Path]:
    """Copies of an AMLGym domain's traces, or none if their objects are not all listed."""
    signature, rng = read_signature(folder / "signature.pddl"), random.Random(seed)
    copies = []
    for trace in sorted(folder.glob("traces/*")):
        problem = folder / "objects" / f"{trace.stem}.pddl"
        if not problem.exists():
            return []
        copies.append(scratch / trace.name)
        text = with_noise(trace.read_text("utf-8"), signature, typed_objects(problem), rate, rng)
        copies[-1].write_text(text, "utf-8")
    return copies
