"""Classify the spatial relation of each stay to each that is near it, from the frames of both."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from demo_capture.images import Image, Patch
from demo_capture.objects.appearance import alike, difference, ground, histogram
from demo_capture.objects.judge.history import Verdict, best_history
from demo_capture.objects.judge.pairs import Pair, SpatialRelation, are_near, foot_of, top_of
from demo_capture.objects.perceptron import shipped
from demo_capture.objects.settings import Settings
from demo_capture.objects.things import Outline, Stay, Thing
from world_model.motion import Floats
from world_model.ontology import Kind
from world_model.scene import Relation

_LEAST_LIKENESS = 0.01
"""It defines a feature of the fitted judge, so run `make judges` after changing it."""

Frames = Callable[[int], Image]
"""Gives a frame in Lab."""


def judge(things: Sequence[Thing], frames: Frames, settings: Settings) -> dict[Stay, Verdict]:
    model, chances = shipped("stances"), {s: dict[Stay, Floats]() for t in things for s in t.stays}
    for thing, stay, bearer, lower in candidate_supports(things, settings):
        if thing.known and stay is thing.stays[0]:
            if bearer.known and bearer.known.name in (thing.known.on, thing.known.also_on):
                is_in = thing.known.relation == Relation.IN
                relation = SpatialRelation.IN if is_in else SpatialRelation.ON
                chances[stay][lower] = np.eye(len(SpatialRelation))[relation]
        elif pairs := list(pairs_of(thing, stay, bearer, lower, frames, settings)):
            own = np.exp(np.log([model.chances(p.features()) + 1e-6 for p in pairs]).mean(axis=0))
            own[: SpatialRelation.BEHIND] *= (
                bearer.quality if bearer.is_on_table else settings.judge.off_table_chance
            )
            if thing.is_moved and pairs[0].are_alike:
                own[SpatialRelation.ON] *= settings.judge.stacking_odds
            if thing.is_on_clean_plate:  # It may be a part of the room, and no move has tested it.
                odds = 1 if thing.is_bystander else settings.judge.room_odds
                own[SpatialRelation.BEHIND] += settings.judge.off_table_chance * odds
            chances[stay][lower] = own / own.sum()
    return best_history(things, chances, settings)


def candidate_supports(
    things: Sequence[Thing], settings: Settings
) -> Iterator[tuple[Thing, Stay, Thing, Stay]]:
    """Pair each stay with each stay of another thing that is present when it begins."""
    stays = [(thing, stay) for thing in things for stay in thing.stays]
    for thing, stay in stays:
        latest = stay.since + settings.judge.together_frames * bool(stay.since)
        for bearer, lower in stays:
            if bearer is not thing and lower.hand_at is None and lower.lasts(stay.since, latest):
                yield thing, stay, bearer, lower


def pairs_of(
    thing: Thing, stay: Stay, bearer: Thing, lower: Stay, frames: Frames, settings: Settings
) -> Iterator[Pair]:
    """The pair of outlines at the arrival and at the departure, so both views count."""
    elsewhere = next((s.patch for s in thing.stays if s is not stay and s.hand_at is None), None)
    is_hollow = (
        bearer.known.kind == Kind.CONTAINER if bearer.known else bool(bearer.openings) or None
    )
    bare = [
        outline
        for outline in lower.outlines
        if not stay.lasts(outline.frame, outline.frame)
        or (thing.is_moved and bearer.is_on_clean_plate)
    ]
    for outline in stay.outlines:
        if outline is not stay.outlines[0] and not lower.lasts(outline.frame, outline.frame):
            continue
        nearest = min(bare or lower.outlines, key=lambda o: abs(o.frame - outline.frame))
        under = nearest.patch
        under = bearer.opened if bearer.opened and bearer.is_open_at(outline.frame) else under
        if thing.is_moved and _is_in_line(outline.patch, under, settings):
            under = _up_to(outline.patch, under, frames(outline.frame), settings)
        is_large = under.size > settings.judge.least_support_sizes * outline.patch.size
        if is_large and are_near(outline.patch, under, settings.judge):
            pair = Pair(
                outline.patch, under, bool(bare), elsewhere, stay.hand_at, is_hollow=is_hollow
            )
            own, other = (histogram(frames(o.frame), o.patch) for o in (outline, nearest))
            pair = replace(pair, are_alike=alike(own, other) > settings.same_likeness)
            yield _with_the_place_empty(pair, outline, frames, settings)


def _is_in_line(upper: Patch, lower: Patch, settings: Settings) -> bool:
    narrow, wide = sorted((upper.width, lower.width))
    is_plumb = abs(upper.centre[0] - lower.centre[0]) < settings.judge.plumb_widths * wide
    return is_plumb and wide < settings.roomy_widths * narrow and upper.bottom < lower.bottom


def _up_to(upper: Patch, lower: Patch, lab: Image, settings: Settings) -> Patch:
    """Extend `lower` over a gap of its colour, since outlines of like blocks may stop short."""
    if not 0 < lower.top - upper.bottom < lower.width:
        return lower
    gap = Patch.union([foot_of(upper), top_of(lower, lower)]).hull.without(upper).without(lower)
    own, around = histogram(lab, gap), ground(lab, gap)
    likeness = alike(own, histogram(lab, Patch.union([upper, lower])))
    is_solid = likeness > max(settings.same_likeness, alike(own, around))
    return Patch.union([lower, gap]) if is_solid else lower


def _with_the_place_empty(pair: Pair, outline: Outline, frames: Frames, settings: Settings) -> Pair:
    if outline.empty is None:
        return pair
    full, empty, top = frames(outline.frame), frames(outline.empty), top_of(pair.lower, pair.upper)
    place = histogram(empty, foot_of(pair.upper))
    like_lower, like_ground = (
        alike(place, other) ** 2 + _LEAST_LIKENESS
        for other in (histogram(empty, pair.lower), ground(empty, pair.lower))
    )
    # A side of one block differs from the top of its like only in shade.
    levels = settings.changed_levels / (1 + pair.are_alike)
    changed = difference(full[top.window()], empty[top.window()], 1, levels)
    return replace(
        pair,
        repainted=float((changed[top.mask] > 0).mean()) if top.area else None,
        foot_on_lower=like_lower / (like_lower + like_ground),
    )
