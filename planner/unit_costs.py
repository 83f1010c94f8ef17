"""A domain in which the cheapest plan is the one of fewest moves."""

from dataclasses import replace

from world_model.logic import Domain
from world_model.scene import places_in


def counting_moves(domain: Domain) -> Domain:
    """A step that sets a thing in a new place costs 1, and any other nothing."""
    operators = tuple(replace(o, cost=len(places_in(o.added))) for o in domain.operators)
    requirements = tuple(dict.fromkeys([*domain.requirements, ":action-costs"]))
    return replace(domain, operators=operators, has_costs=True, requirements=requirements)
