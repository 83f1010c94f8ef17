"""The text of `domain.pddl`: the learned operators, each with how often and where it was seen."""

from itertools import groupby

from operator_gen.learning import LearnedDomain, LearnedOperator
from world_model.ontology import PREDICATES
from world_model.pddl.writer import domain_pddl

_HEADING = """\
Learned by demo2plan. Of an activity's variants, the one that was shown most often costs least.
You may edit this file: `plan` and `run` use it as it stands, and relearning saves it aside."""
_MOST_DEMOS_NAMED = 5


def domain_text(learned: LearnedDomain) -> str:
    comments = {item.operator.name: _provenance(item) for item in learned.operators}
    meanings = dict.fromkeys(learned.arities, "a fact of yours") | {
        name: predicate.when_true.format(*(variable for variable, _ in predicate.parameters))
        for name, predicate in PREDICATES.items()
    }
    return domain_pddl(learned.domain, _HEADING, comments, meanings)


def _provenance(learned: LearnedOperator) -> str:
    places = [
        f"{demo} at {', '.join(f'{sighting.start_s:.1f}' for sighting in sightings)} s"
        for demo, sightings in groupby(learned.sightings, key=lambda sighting: sighting.demo)
    ]
    if len(places) > _MOST_DEMOS_NAMED:
        places[_MOST_DEMOS_NAMED:] = [f"and {len(places) - _MOST_DEMOS_NAMED} more"]
    times = "once" if learned.count == 1 else f"{learned.count} times"
    return f"Seen {times}: {'; '.join(places)}."
