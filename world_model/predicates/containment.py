"""What lies in what."""

from collections.abc import Iterator

from world_model.logic import Domain, Literal, Operator, Parameter
from world_model.ontology import Kind, spoken
from world_model.predicates.definition import Arguments, MeasuredPredicate, Violation
from world_model.scene import Relation
from world_model.snapshot import Snapshot


def _inside(snapshot: Snapshot) -> Iterator[Arguments]:
    """Each object with the innermost container that it is in."""
    places = snapshot.scene.places
    return ((name, p.support) for name, p in places.items() if p.relation == Relation.IN)


def _only_containers_contain(snapshot: Snapshot) -> Iterator[Violation]:
    for name, around in _inside(snapshot):
        if snapshot.scene.kinds.get(around) != Kind.CONTAINER:
            yield Violation((name, around), f"{name} is in {spoken(around)}, which is no container")


INSIDE = MeasuredPredicate(
    "inside",
    (Parameter("?thing", Kind.SUPPORT), Parameter("?container", Kind.CONTAINER)),
    _inside,
    "{0} is in {1}",
    "{0} is not in {1}",
    invariants=(_only_containers_contain,),
)


# Without it, what is shown on the open table would also be done to a thing in a shut box.
CONTAINED = MeasuredPredicate(
    "contained",
    (Parameter("?thing", Kind.SUPPORT),),
    lambda snapshot: ((name,) for name, _ in _inside(snapshot)),
    "{0} is in a container",
    "{0} is in no container",
)


def sparing_contents(operator: Operator, domain: Domain) -> Operator:
    """Require that no object is in a container, for a domain learned without containers."""
    things = (p.variable for p in operator.parameters if not domain.is_a(p.type, Kind.HAND))
    guards = (Literal(CONTAINED(name), positive=False) for name in things)
    return operator.requiring(guards)
