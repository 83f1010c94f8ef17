"""What one demonstration teaches: each episode is lifted, or set aside with the reason."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, zip_longest

from operator_gen.lifting import Instance, lift
from world_model.demonstration import Demonstration, Episode
from world_model.ontology import TABLE, Entity, Kind, kinds_of_types
from world_model.physics.laws import Physics
from world_model.physics.obstacles import Obstacle
from world_model.predicates.size import is_narrower
from world_model.predicates.states import OPEN
from world_model.predicates.support import support_cycles
from world_model.predicates.vocabulary import violations
from world_model.recording import ObservedMove
from world_model.scene import ContactMode, Place, Relation, Scene
from world_model.snapshot import HandState, Snapshot

_AT_ONCE_S = 5.0


@dataclass(frozen=True, order=True)
class Omission:
    """A segment that was seen and teaches nothing."""

    start_s: float
    activity: str
    reason: str


@dataclass(frozen=True)
class Vocabulary:
    """The user's own words in a demonstration."""

    arities: Mapping[str, int] = field(default_factory=dict)
    """The arity of each of the user's facts."""
    states: tuple[str, ...] = ()
    kinds: Mapping[str, Kind] = field(default_factory=dict)
    """The kind of the objects of each type."""


@dataclass(frozen=True)
class ShownMove:
    number: int
    name: str
    place: Place
    sort: tuple[str, ...]
    """All that a rule can tell of it: the thing's type, the relation, the supports' types, and
    whether the thing is wider than a block that it is put on."""
    circumstances: frozenset[tuple[str, str]]
    """The states of the thing and its supports, and the types that those already hold."""
    lifting_s: tuple[float, ...]
    landing_s: tuple[float, ...]
    """When its segments start: those before the one in which it lands, and the rest."""
    may_be_a_slip: bool
    """Whether it is of a typed thing that is at once moved on, with nothing else happening."""


@dataclass(frozen=True)
class LiftedDemo:
    starts_s: Mapping[Instance, tuple[float, ...]]
    """When each instance was seen."""
    omissions: tuple[Omission, ...]
    vocabulary: Vocabulary
    entities: tuple[Entity, ...]
    """The objects, each with every state word that it or another of its type ever has."""
    moves: tuple[ShownMove, ...]
    precedents: tuple[Obstacle, ...]


def lift_episodes(shown: Demonstration, episodes: Iterable[Episode]) -> LiftedDemo:
    by_class: dict[tuple[str, str], set[str]] = defaultdict(set)
    words = {o.name: by_class[o.type or "", "" if o.type else o.name] for o in shown.objects}
    for item in shown.objects:
        words[item.name].update(item.words, (e.word for e in shown.events if e.block == item.name))
    starts_s, omissions, taught = defaultdict(list), [], []
    for episode in episodes:
        lifted = ((seen, lift(seen, shown.facts, words)) for seen in episode.observations)
        instances = [(seen.segment, instance) for seen, instance in lifted if instance]
        # One doubtful segment puts the whole episode in doubt, since the rest would not chain.
        reason = episode.flaw or _impossibility(episode) or _futility(episode)
        if reason is None:
            taught.append(episode)
            for part, instance in instances:
                starts_s[instance].append(part.start_s)
        else:
            parts = [part for part, _ in instances] or [o.segment for o in episode.observations[:1]]
            omissions += [Omission(part.start_s, part.activity, reason) for part in parts]
    vocabulary = Vocabulary(
        {fact.predicate: len(fact.arguments) for fact in shown.facts},
        tuple(sorted(set(chain(*words.values())))),
        kinds_of_types(item.entity for item in shown.objects),
    )
    physics = Physics(frozenset(name for name, own in words.items() if OPEN in own))
    scenes = [([e.block], o.after.scene) for e in taught for o in e.observations[-1:]]
    precedents = (
        found
        for names, scene in [(list(words), shown.first_scene), *scenes]
        if any(item.size_m for item in shown.objects) or scene.has_bridge
        if not any(support_cycles(Snapshot(scene)))
        for found in physics.obstacles_around(names, scene)
    )
    return LiftedDemo(
        {instance: tuple(own) for instance, own in starts_s.items()},
        tuple(dict.fromkeys(omissions)),
        vocabulary,
        tuple(replace(o.entity, words=tuple(sorted(words[o.name]))) for o in shown.objects),
        tuple(_shown_moves(shown, taught)),
        tuple(dict.fromkeys(precedents)),
    )


def _shown_moves(shown: Demonstration, episodes: Sequence[Episode]) -> Iterator[ShownMove]:
    entities = {TABLE: Entity(TABLE, Kind.SUPPORT)} | {o.name: o.entity for o in shown.objects}
    segments = {e.move: [seen.segment for seen in e.observations] for e in episodes}
    before = {e.move: seen.before.scene for e in episodes for seen in e.observations[:1]}
    others_s = [*(e.time_s for e in shown.events), *(touch.start_s for touch in shown.touches)]
    for number, (move, following) in enumerate(zip_longest(shown.moves, shown.moves[1:]), start=1):
        if (own := segments.get(move)) is None:
            continue
        thing, supports = entities[move.block], [entities[s] for s in move.place.supports]
        is_wider = supports[0].kind == Kind.BLOCK and is_narrower(supports[0], thing)
        is_passing = (
            following is not None
            and following.block == move.block
            and following.grasp_s - move.release_s < _AT_ONCE_S
            and not any(move.grasp_s <= time_s <= following.release_s for time_s in others_s)
            # Only if lifting and landing are steps of their own can two moves be joined.
            and all(
                any(m.lift_s < part.end_s <= m.land_s for part in segments.get(m, ()))
                and m.how == ContactMode.CARRY
                for m in (move, following)
            )
        )
        yield ShownMove(
            number,
            move.block,
            move.place,
            (*sort_of(thing, move.relation, supports), *["wider"] * bool(is_wider)),
            frozenset(_circumstances(move, before[move]) if own else ()),
            tuple(part.start_s for part in own if part.end_s <= move.land_s),
            tuple(part.start_s for part in own if part.end_s > move.land_s),
            bool(thing.type and is_passing and not move.is_meant),
        )


def _circumstances(move: ObservedMove, scene: Scene) -> Iterator[tuple[str, str]]:
    yield from (("is", word) for word in scene.entities[move.block].words)
    for support in set(move.place.supports) - {TABLE}:
        yield from (("support is", word) for word in scene.entities[support].words)
        for name, place in scene.places.items():
            if support in place.supports and name != move.block:
                yield "holds", scene.entities[name].pddl_type


def sort_of(thing: Entity, relation: Relation, supports: Iterable[Entity]) -> tuple[str, ...]:
    return thing.pddl_type, relation, *(support.pddl_type for support in supports)


def _impossibility(episode: Episode) -> str | None:
    """The invariant that the episode's own objects violate, if any. Others are not lifted."""
    snapshots = [shot for seen in episode.observations for shot in (seen.before, seen.after)]
    places = (snapshot.scene.places.get(episode.block) for snapshot in snapshots)
    concerned = {episode.block, *(name for place in places if place for name in place.supports)}
    reasons = (
        found.reason
        for snapshot in snapshots
        for found in violations(snapshot)
        if not concerned.isdisjoint(found.culprits)
    )
    return min(reasons, default=None)


def _futility(episode: Episode) -> str | None:
    """Why no hand could use what the episode would teach."""
    for seen in episode.observations:
        hands = (*seen.before.hands.values(), *seen.after.hands.values())
        if seen.before.scene != seen.after.scene and all(hand == HandState() for hand in hands):
            return (
                f"all that is done to {episode.block} falls in one {seen.segment.activity} "
                "segment, so no cut shows the hand at work"
            )
    if episode.mode == ContactMode.TOUCH and all(
        o.before.scene == o.after.scene for o in episode.observations
    ):
        return f"the hand touches {episode.block}, and nothing is seen to change"
    return None
