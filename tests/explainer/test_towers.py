from dataclasses import replace

import numpy as np
import pytest

from executor.simulation.dimensions import MAX_TOWER_BLOCKS
from explainer.causal.towers import causes_of_fall, chance_to_stand, prevent
from world_model.placements import Placement

EDGE_CM = 2.4  # Simulated contacts give a little, so a tower tips 1 mm inside the edge.


def tower(*offsets_cm):
    """Each is to the right, or a pair that is right and away."""
    pairs = (cm if isinstance(cm, tuple) else (cm, 0) for cm in offsets_cm)
    return tuple(
        Placement(f"b{n + 1}", f"b{n}", *cm, 0.04, 5 * n + 4) for n, cm in enumerate(pairs)
    )


def overhang_cm(placements):
    """By statics: how far any part's centre of mass is from the middle of the block below it."""
    centres = np.cumsum([(0, 0), *((p.right_cm, p.away_cm) for p in placements)], axis=0)
    return max(
        abs(centres[n + 1 :].mean(axis=0) - centres[n]).max() for n in range(len(placements))
    )


@pytest.mark.parametrize("levels", range(1, MAX_TOWER_BLOCKS))
def test_the_shipped_model_agrees_with_statics(levels):
    random, right = np.random.default_rng(levels), []
    while len(right) < 200:
        built = tower(*map(tuple, random.normal(0, 1.3, (levels, 2))))
        if all(overhang_cm(built[:n]) < EDGE_CM for n in range(1, levels)):
            right.append((chance_to_stand(built) > 0.5) == (overhang_cm(built) < EDGE_CM))
    assert np.mean(right) >= 0.88


@pytest.mark.parametrize(
    ("offsets_cm", "blamed"),
    [
        ((-1.9, -1.9), [("b1", "too far left"), ("b2", "too far left")]),
        ((1.0, (0.5, -3.0)), [("b2", "too near")]),
        (((3.0, 3.0),), [("b1", "too far right"), ("b1", "too far away")]),
        ((1.0, -1.0, 0.5), []),
    ],
)
def test_a_fall_is_blamed_on_the_errors_that_made_the_difference(offsets_cm, blamed):
    assert [(c.object, c.direction) for c in causes_of_fall(tower(*offsets_cm))] == blamed


def test_a_block_is_shifted_for_a_fall_that_only_later_blocks_would_bring():
    *held, third, fourth = tower(1.5, 1.6, 0, 0)
    assert overhang_cm(held) < EDGE_CM < overhang_cm([*held, third, fourth])
    correction = prevent(tuple(held), [third, fourth])
    assert "when b3 is added" in correction.text
    assert -1.6 < correction.right_cm < 0
    held[1] = replace(held[1], right_cm=1.6 + correction.right_cm)
    assert overhang_cm([*held, third, fourth]) < EDGE_CM


def test_a_good_enough_placement_is_left_alone():
    assert prevent(tower(0.8, -0.5), tower(0, 0, 0)[2:]) is None
