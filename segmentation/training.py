"""Fit a tree and its decoder to labelled segments."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from segmentation.contacts import contacts_in
from segmentation.decoder import fit_decoder
from segmentation.features import Feature
from segmentation.frames import Frames, Phase, frames_of
from segmentation.pairs import Pair, pairs_of
from segmentation.purposes import with_purposes
from segmentation.segments import Segmenter
from segmentation.sequencing import in_sequence
from segmentation.tree import Labels, Leaf, Tree, grown, regrown
from world_model.demonstration import Segment
from world_model.motion import Floats
from world_model.ontology import Activity
from world_model.recording import Recording
from world_model.scene import ContactMode

_MOST_CONTACT_LEAVES = 5
_MOST_TWIGS = {"carries": 4, "pushes": 2, "": 12}
_FEWEST_IN_A_TWIG = 300
"""A person should be able to read the tree."""
_OF_CONTACT = (Feature.SHARED_SPEED, Feature.HAND_SPEED, Feature.DRIFT, Feature.SEPARATION)
_FEWEST_FRAMES, _PRIOR_FRAMES = 6, 4
_BYSTANDER_STEP = 4
_LEAST_SHARE = 0.02
"""Of a phase's frames. An activity that has fewer there only shows the errors of the labels."""
_BESIDE = 1.5
"""Block widths."""


@dataclass(frozen=True)
class LabelledFrames:
    frames: Frames
    labels: Labels
    """Empty where there is none."""
    bystanders: Floats
    """The features of the hand with the objects that it has nothing to do with."""

    @property
    def is_usable(self) -> NDArray[np.bool_]:
        return self.frames.is_seen & (self.labels != "")


def labelled(recording: Recording, hand: str, segments: Iterable[Segment]) -> LabelledFrames:
    """Where segments overlap, the later one in `segments` counts."""
    recording = with_purposes(in_sequence(recording))
    pairs = list(pairs_of(recording, hand))
    frames = frames_of(recording, hand, contacts_in(recording)[0], pairs)
    labels = np.full(len(frames.times_s), "", object)
    for part in segments:
        labels[frames.during(part.start_s, part.end_s)] = str(part.activity)
    own = np.searchsorted(frames.times_s, np.round(recording.times_s, 3))
    is_busy = frames.phases[own] != Phase.FREE
    bystanders = (
        pair.features[
            (frames.blocks[own] != pair.block)
            & frames.is_seen[own]
            & ~(is_busy & _goes_along(pair))
        ][::_BYSTANDER_STEP]
        for pair in pairs
    )
    return LabelledFrames(
        frames, labels.astype(str), np.concatenate([frames.features[:0], *bystanders])
    )


def _goes_along(pair: Pair) -> NDArray[np.bool_]:
    """A hand at work also seems to hold what is beside its object, or rides on that."""
    is_held = (pair[Feature.SHARED_SPEED] > 0) | (pair[Feature.DRIFT] < 1)
    return is_held | (pair[Feature.DISTANCE] < _BESIDE)


def train(examples: Sequence[LabelledFrames], base: Segmenter | None = None) -> Segmenter:
    """With a `base`, the labels refine that, so that it keeps what it knows of other tasks."""
    renaming = _renaming(examples, base) if base else {}
    usable = [
        (e.frames.features[own], e.labels[own])
        for e in examples
        for own in [e.is_usable & ~e.frames.is_moment]
    ]
    idle = renaming.get(Activity.IDLE_MOTION, str(Activity.IDLE_MOTION))
    usable += [(e.bystanders, np.full(len(e.bystanders), idle)) for e in examples]
    features, labels = map(np.concatenate, zip(*usable, strict=True))
    decoder = fit_decoder((example.frames.times_s, example.labels.tolist()) for example in examples)
    by_phase: dict[Phase, Counter[str]] = defaultdict(Counter)
    for example in examples:
        for phase, label in zip(example.frames.phases, example.labels.tolist(), strict=True):
            by_phase[phase].update(filter(None, [label]))
    if base is None:
        own = Segmenter(Leaf({}), decoder, _by_activity(by_phase))
        return replace(own, tree=_grown_afresh(features, labels, own.modes))
    unlabelled = {phase for phase in Phase if not by_phase[phase]}
    for activity, counts in base.phases.items():
        for phase in unlabelled.intersection(counts):
            by_phase[phase][renaming.get(activity, activity)] += counts[phase]
    tree = regrown(base.tree, features, labels, partial(_refined, renaming))
    return Segmenter(tree, decoder.borrowing(base.decoder, renaming), _by_activity(by_phase))


def _grown_afresh(
    features: Floats, labels: Labels, modes: Mapping[str, ContactMode | None]
) -> Tree:
    """First to tell whether the hand is moving the object, and how, since moves hang on that."""

    def by_mode(own: Labels, names: Mapping[ContactMode | None, str]) -> Labels:
        return np.array([names.get(modes.get(label), "") for label in own])

    moving: dict[ContactMode | None, str] = {ContactMode.CARRY: "moves", ContactMode.PUSH: "moves"}
    tree = grown(features, by_mode(labels, moving), _MOST_CONTACT_LEAVES, _OF_CONTACT)

    ways_of = partial(by_mode, names={ContactMode.CARRY: "carries", ContactMode.PUSH: "pushes"})

    def by_rise(leaf: Leaf, rows: Floats, own: Labels) -> Tree:
        ways = ways_of(own)
        return (
            grown(rows[ways != ""], ways[ways != ""], 2, [Feature.RISE])
            if leaf.activity == "moves"
            else leaf
        )

    tree = regrown(tree, features, labels, by_rise)

    def by_activity(_: Leaf, rows: Floats, own: Labels) -> Tree:
        """Only among those of the leaf's contact mode, so that no later split changes the mode."""
        usual = Counter((ways := ways_of(own)).tolist()).most_common(1)[0][0]
        twigs = grown(
            rows[ways == usual], own[ways == usual], _MOST_TWIGS[usual], fewest=_FEWEST_IN_A_TWIG
        )
        return regrown(
            twigs, rows, own, lambda _, __, at: Leaf(dict(sorted(Counter(at.tolist()).items())))
        )

    return regrown(tree, features, labels, by_activity)


def _refined(renaming: Mapping[str, str], leaf: Leaf, features: Floats, labels: Labels) -> Tree:
    """A tree that is grown afresh on a few demonstrations tells a grip from a pause by speeds that
    happen to differ, and then misses the next one's moves. So only its leaves are fitted anew."""
    prior = Counter[str]()
    for activity, count in leaf.frames.items():
        prior[renaming.get(activity, activity)] += count
    if len(labels) < _FEWEST_FRAMES:
        return Leaf(dict(prior))
    shares = Counter(
        {a: round(_PRIOR_FRAMES * count / prior.total()) for a, count in prior.items()}
    )
    twigs = grown(features, labels, max(2, len(set(labels))))
    return regrown(
        twigs, features, labels, lambda own, *_: Leaf(dict(Counter(own.frames) + shares))
    )


def _renaming(examples: Sequence[LabelledFrames], base: Segmenter) -> dict[str, str]:
    """The label that most of each of the base's activities has been given."""
    given: dict[str, Counter[str]] = defaultdict(Counter)
    for example in examples:
        for activity, labels in _by_segment(base, example):
            given[activity].update(labels)
    return {activity: own.most_common(1)[0][0] for activity, own in given.items() if own}


def _by_activity(by_phase: Mapping[Phase, Counter[str]]) -> dict[str, dict[Phase, int]]:
    found: dict[str, dict[Phase, int]] = defaultdict(dict)
    for phase in Phase:
        for activity, count in sorted(by_phase[phase].items()):
            if count >= _LEAST_SHARE * by_phase[phase].total():
                found[activity][phase] = count
    return dict(found)


def _by_segment(segmenter: Segmenter, example: LabelledFrames) -> Iterator[tuple[str, list[str]]]:
    for part in segmenter.aligned(example.frames, ""):
        labels = example.labels[example.frames.during(part.start_s, part.end_s)].tolist()
        yield part.activity, list(filter(None, labels))


def recall(segmenter: Segmenter, examples: Sequence[LabelledFrames]) -> dict[str, float]:
    """For each label, the share of its frames that lie in a segment of that name."""
    hits = defaultdict(list)
    for example in examples:
        for activity, labels in _by_segment(segmenter, example):
            for label in labels:
                hits[label].append(label == activity)
    return {label: float(np.mean(own)) for label, own in hits.items()}
