from random import Random

import numpy as np
import pytest

from executor.trials.batches import outcomes_of
from executor.trials.experiments import EXPERIMENTS

pytestmark = pytest.mark.slow


def tower(*rights_cm, drop_cm=0.4):
    return {
        f"{column}_{level}": cm
        for level, right_cm in enumerate(rights_cm, start=1)
        for column, cm in (("right_cm", right_cm), ("away_cm", 0), ("drop_cm", drop_cm))
    }


def test_a_tower_falls_when_its_centre_of_mass_passes_an_edge():
    towers = tower(0, 0, 0), tower(2.7, 0, 0), tower(1.9, 1.9, 0), tower(1.4, 1.4, 1.4)
    assert outcomes_of(EXPERIMENTS["stack-3"], towers) == [
        (True, True, True),
        (False, False, False),
        (True, False, False),
        (True, True, False),
    ]


def test_a_high_drop_topples_what_a_low_one_does_not():
    drops = tower(2.3), tower(2.3, drop_cm=10)
    assert outcomes_of(EXPERIMENTS["stack-1"], drops) == [(True,), (False,)]


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_neither_order_nor_stopping_early_changes_outcomes(name):
    experiment, random = EXPERIMENTS[name], Random(0)
    settings = [experiment.draw(random) for _ in range(40)]
    outcomes = outcomes_of(experiment, settings)
    assert len(set(outcomes)) > 1
    assert outcomes_of(experiment, settings[::-1]) == outcomes[::-1]
    patient = outcomes_of(experiment, settings, is_fixed_stepping=True)
    assert np.equal(outcomes, patient).all(axis=1).sum() >= 39
