"""Pairs of outlines as perception would give them for simulated solids, with its faults."""

from collections.abc import Iterator

import cv2
import numpy as np

from demo_capture.images import Patch
from demo_capture.objects.judge.pairs import Pair, SpatialRelation, are_near, foot_of, top_of
from demo_capture.objects.settings.judging import JudgeSettings
from devtools.judging.solids import Arrangement, arrangement
from world_model.motion import Floats

_LEAST_AREA_PX = 25
_HIDDEN = 0.25
"""A thing of which a smaller share shows is lost."""


def labelled_features(seed: int, count: int) -> tuple[Floats, Floats]:
    rng, rows = np.random.default_rng(seed), list[tuple[Floats, SpatialRelation]]()
    while len(rows) < count:
        scene = arrangement(rng)
        for pair in pairs_of(scene, rng, JudgeSettings()):
            rows.append((pair.features(), scene.relation))
            if (
                scene.relation <= SpatialRelation.ACROSS
                and not pair.is_bare
                and rng.random() < 0.25
            ):
                rows.append(
                    (
                        Pair(pair.lower, pair.upper, are_alike=pair.are_alike).features(),
                        SpatialRelation.BESIDE,
                    )
                )
    return np.array([row for row, _ in rows], np.float32), np.array(
        [relation for _, relation in rows]
    )


def pairs_of(
    scene: Arrangement, rng: np.random.Generator, settings: JudgeSettings
) -> Iterator[Pair]:
    """As a photo shows it, and twice as a video may."""
    camera = scene.camera
    whole, lower = (camera.silhouette(solid.points) for solid in (scene.upper, scene.lower))
    if not are_near(whole, lower, settings):
        return
    top_face = camera.silhouette(scene.lower.top)
    screen = {SpatialRelation.BEHIND: lower, SpatialRelation.IN: lower.without(top_face)}.get(
        scene.relation
    )
    shown = detection = whole.without(screen) if screen else whole
    let_go_at, are_alike = None, rng.random() < 0.3
    if are_alike and not screen and scene.relation <= SpatialRelation.ACROSS and rng.random() < 0.5:
        detection = whole.without(lower.shifted(0, round(rng.uniform(0, 0.15) * lower.height)))
    if (screen and shown.area < _HIDDEN * whole.area) or rng.random() < 0.03:
        let_go_at = tuple(np.add(whole.centre, rng.normal((0, -0.3), 0.4) * whole.size))
        raised = whole.shifted(*np.rint(rng.normal((0, -0.8), (0.3, 0.5)) * whole.size).astype(int))
        detection = _bitten(raised.without(screen) if screen else raised, rng)
    for is_video in (False, True, True)[bool(let_go_at) :]:
        is_bare = is_video and rng.random() < 0.75
        is_swallowed = shown.share_in(lower) > 0.8 and rng.random() < 0.3
        seen = lower if is_bare or is_swallowed or let_go_at else lower.without(shown)
        if rng.random() < 0.06 and not scene.lower.is_hollow:  # Only its sides were outlined.
            seen = seen.without(top_face)
        if rng.random() < 0.05 and seen.area:  # The picture's edge cuts off its near side.
            rows = max(round(seen.height * rng.uniform(0.5, 0.9)), detection.bottom - seen.top + 1)
            seen = Patch.around(seen.mask[:rows], seen.left, seen.top)
        if min(detection.area, seen.area) < _LEAST_AREA_PX:
            continue
        upper, seen = _outlined(detection, rng), _outlined(seen, rng)
        elsewhere = _outlined(camera.silhouette(scene.elsewhere.points), rng)
        is_lost = min(upper.area, seen.area, elsewhere.area) < _LEAST_AREA_PX
        if is_lost or not are_near(upper, seen, settings):
            continue
        faint = rng.uniform(0.2, 1) if are_alike else 1
        knows_kind = rng.random() < 0.3
        is_moved = is_video and (is_bare or rng.random() < 0.7)
        yield Pair(
            upper,
            seen,
            is_bare,
            elsewhere if is_moved and rng.random() < 0.9 else None,
            let_go_at,
            _blurred(faint * top_of(seen, upper).share_in(shown), rng)
            if is_moved and not let_go_at
            else None,
            _blurred(foot_of(upper).share_in(lower), rng) if is_moved else None,
            scene.lower.is_hollow if knows_kind else None,
            are_alike,
        )


def _blurred(share: float, rng: np.random.Generator) -> float:
    """Shadows and like colours often spoil what is measured from pixels."""
    spoilt = rng.choice((0, 0, 0.3, 0.7, 1))
    return float(
        np.clip(
            (1 - spoilt) * share + spoilt * rng.choice((0.5, rng.random())) + rng.normal(0, 0.08),
            0,
            1,
        )
    )


def _outlined(patch: Patch, rng: np.random.Generator) -> Patch:
    fault = rng.random()
    if fault < 0.03:  # A box that the user drew.
        return Patch(patch.left, patch.top, np.ones_like(patch.mask))
    if fault < 0.2:
        patch = _bitten(patch, rng)
    elif fault < 0.26:  # Something stands on it.
        patch = patch.without(patch.shifted(0, -round(patch.height * rng.uniform(0.55, 0.9))))
    elif fault < 0.3:  # Its foot is lost in a shadow, or in a block of its own colour.
        patch = patch.without(patch.shifted(0, round(patch.height * rng.uniform(0.65, 0.9))))
    if patch.area < _LEAST_AREA_PX:
        return patch
    mask = np.pad(patch.mask, 4).astype(np.float32)
    noise = cv2.resize(rng.normal(0, 0.14, (6, 6)).astype(np.float32), mask.shape[::-1])
    soft = cv2.GaussianBlur(mask, (0, 0), rng.uniform(0.6, 1 + patch.size / 25))
    return Patch.around(
        (soft > 0.02) & (soft + noise > rng.uniform(0.35, 0.75)), patch.left - 4, patch.top - 4
    )


def _bitten(patch: Patch, rng: np.random.Generator) -> Patch:
    """As by a finger or a neighbour, or since the thing is not convex."""
    if not patch.area:
        return patch
    angle, bite = rng.uniform(0, 2 * np.pi), np.zeros(patch.mask.shape, np.uint8)
    centre = (1 + np.array([np.cos(angle), np.sin(angle)])) * (patch.width, patch.height) / 2
    cv2.circle(
        bite, centre.astype(int).tolist(), round(patch.size * rng.uniform(0.15, 0.55)), (1,), -1
    )
    return Patch.around(patch.mask & (bite == 0), patch.left, patch.top)
