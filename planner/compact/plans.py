"""Turn a plan of the compact domain into one of the full domain, and back."""

from collections.abc import Iterable, Iterator, Sequence

from planner.compact.composition import Chain
from planner.compact.domain import CompactDomain
from world_model.logic import Step
from world_model.validation import InvalidPlanError

Calls = Sequence[Sequence[str]]
"""Each step as `(operator, object, ...)`."""


def expanded(calls: Calls, compact: CompactDomain) -> Iterator[tuple[str, ...]]:
    for name, *objects in calls:
        chain = compact.expansions[name][0]
        binding = dict(zip(chain.types, objects, strict=True))
        for operator, terms in chain.calls:
            yield operator.name, *(binding.get(term, term) for term in terms)


def contracted(steps: Sequence[Step], compact: CompactDomain) -> Iterator[tuple[str, ...]]:
    done = 0
    while done < len(steps):
        matches = (
            (len(chain.calls), (name, *objects))
            for name, chains in compact.expansions.items()
            for chain in chains
            if (objects := _objects(chain, steps[done : done + len(chain.calls)])) is not None
        )
        length, call = next(matches, (0, ()))
        if not length:
            raise InvalidPlanError(
                f"Step {done + 1} of the plan, {steps[done]}, is in no operator of the compact "
                "domain. Export with no goal, and plan there."
            )
        done += length
        yield call


def _objects(chain: Chain, steps: Iterable[Step]) -> list[str] | None:
    """The objects for which the chain grounds to these steps, if there are any."""
    steps, binding = list(steps), dict[str, str]()
    if [step.name for step in steps] != [operator.name for operator, _ in chain.calls]:
        return None
    for step, (_, terms) in zip(steps, chain.calls, strict=True):
        for term, name in zip(terms, step.arguments, strict=True):
            if (binding.setdefault(term, name) if term in chain.types else term) != name:
                return None
    return [binding[variable] for variable in chain.types]
