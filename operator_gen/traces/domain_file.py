"""The text of a domain that was learned from traces."""

from dataclasses import replace

from operator_gen.traces.learning import TracedDomain
from world_model.pddl.writer import domain_pddl


def domain_text(traced: TracedDomain) -> str:
    domain = traced.domain
    # Signatures often leave these out, and some parsers insist.
    implied = [":strips", *[":typing"] * bool(domain.supertypes)]
    requirements = tuple(dict.fromkeys([*implied, *domain.requirements]))
    steps = sum(traced.counts.values())
    heading = f"Learned by demo2plan. Steps seen: {steps}. Estimated noise: {traced.noise:.1%}."
    seen = {0: "Never seen, so nothing is known of it.", 1: "Seen once."}
    comments = {name: seen.get(n, f"Seen {n} times.") for name, n in traced.counts.items()}
    return domain_pddl(replace(domain, requirements=requirements), heading, comments)
