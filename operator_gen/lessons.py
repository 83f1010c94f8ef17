"""What one demonstration teaches: each episode is lifted, or set aside with the reason."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import chain

from operator_gen.lifting import Instance, lift
from world_model.demonstration import Demonstration, Episode
from world_model.ontology import Kind, kinds_of_types
from world_model.predicates.vocabulary import violations
from world_model.scene import Manner
from world_model.snapshot import HandState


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
    """Of facts."""
    states: tuple[str, ...] = ()
    kinds: Mapping[str, Kind] = field(default_factory=dict)
    """Of the objects of each type."""


@dataclass(frozen=True)
class Lesson:
    starts_s: Mapping[Instance, tuple[float, ...]]
    """When each instance was seen."""
    omissions: tuple[Omission, ...]
    vocabulary: Vocabulary


def draw_lesson(shown: Demonstration, episodes: Iterable[Episode]) -> Lesson:
    words: dict[str, set[str]] = defaultdict(set)
    for item in shown.objects:
        changing = (event.word for event in shown.events if event.block == item.name)
        words[item.entity.pddl_type].update(item.words, changing)
    starts_s = defaultdict(list)
    omissions = []
    for episode in episodes:
        lifted = ((seen, lift(seen, shown.facts, words)) for seen in episode.observations)
        instances = [(seen.segment, instance) for seen, instance in lifted if instance]
        # One doubtful segment puts the whole episode in doubt, since the rest would not chain.
        reason = episode.flaw or _impossibility(episode) or _futility(episode)
        if reason is None:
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
    times_s = {instance: tuple(own) for instance, own in starts_s.items()}
    return Lesson(times_s, tuple(dict.fromkeys(omissions)), vocabulary)


def _impossibility(episode: Episode) -> str | None:
    """What is wrong elsewhere on the table does not count, since lifting leaves it out."""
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
    if episode.manner == Manner.TOUCH and all(
        o.before.scene == o.after.scene for o in episode.observations
    ):
        return f"the hand touches {episode.block}, and nothing is seen to change"
    return None


def set_aside_sentence(demo: str, start_s: float, reason: str) -> str:
    return f"Set aside: what {demo} shows from {start_s:.1f} s, in which {reason}."
