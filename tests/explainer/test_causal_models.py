from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np
import pyagrum
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from devtools.made_up_tasks import TASKS, MadeUpTask, write_table
from explainer.causal import boosting
from explainer.causal.bif import bif_text
from explainer.causal.binned_search import THRESHOLD, BinnedSearch
from explainer.causal.bins import binned
from explainer.causal.cases_file import read_cases
from explainer.causal.contrasts import explain
from explainer.causal.learning import learn
from explainer.causal.model import Method
from explainer.causal.network import learn_table
from explainer.causal.trials_file import read_trials

pytestmark = pytest.mark.slow


def model_of(task, folder, rows=2000, prior=None):
    table = write_table(task.table(rows, seed=0), folder / "trials.csv")
    return learn(read_trials(table, list(task.rules)), task.fixed, prior)


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    return cache(lambda name: model_of(TASKS[name], tmp_path_factory.mktemp("model")))


def fresh_cases(task, model, folder, rows=150):
    trials = task.table(rows, seed=1, wrong_labels=0)
    return trials, read_cases(model, write_table(trials, folder / "cases.csv"), {})


def case(model, **values):
    return explain(model, read_cases(model, None, values))[0]


@pytest.mark.parametrize(
    "name",
    [
        "wedge with an echo",
        "exclusive or",
        "two stages",
        "categories",
        "magnitudes",
        "stray values",
    ],
)
def test_causes_are_found_and_only_they_are_changed(name, models, tmp_path):
    task, model = TASKS[name], models(name)
    assert set(model.names(model.causes)) == set(task.causes)
    trials, given = fresh_cases(task, model, tmp_path)
    cases = explain(model, given)
    mended = [
        task.succeeds(c.corrected)
        for c, t in zip(cases, trials, strict=True)
        if not task.succeeds(t)
    ]
    assert np.mean(mended) >= 0.97
    for trial, found in zip(trials, cases, strict=True):
        changed = {column for column, value in found.corrected.items() if value != trial[column]}
        assert changed == {change.variable for change in found.changes}
        assert changed <= set(task.causes) - set(task.fixed)


def test_what_was_never_tried_after_a_failure_may_be_blank(tmp_path):
    rows = TASKS["two stages"].table(1000, seed=0, wrong_labels=0)
    rows = [row if row["seated"] else row | dict.fromkeys(("second", "locked"), "") for row in rows]
    trials = read_trials(write_table(rows, tmp_path / "t.csv"), ["seated", "locked"])
    model = learn(trials)
    assert not trials.warnings
    assert [model.names(m.causes) for m in model.mechanisms] == [
        ["first"],
        ["first", "second", "force"],
    ]


def test_a_late_failure_is_blamed_on_an_early_action(models):
    model = models("two stages")
    assert model.parents(model.mechanisms[1]) == ["first", "second", "force", "seated"]
    found = case(replace(model, fixed=("second",)), first=0.5, second=0.5, force=8)
    assert [(c.variable, c.direction) for c in found.changes] == [("first", "too high")]
    assert -0.2 < found.corrected["first"] < 0


def test_it_says_when_no_setting_would_do(models):
    found = case(replace(models("two stages"), fixed=("force",)), first=0, second=0, force=1)
    assert not found.changes
    assert "No setting would do with force at 1" in found.text
    frozen = replace(models("two stages"), fixed=("first", "second", "force"))
    assert "No setting would do" in case(frozen, first=0.9, second=0, force=8).text


def test_a_safe_setting_is_left_alone_and_an_untried_one_is_doubted(models):
    found = case(models("two stages"), first=0, second=0, force=7)
    assert found.probability > 0.95
    assert not found.changes
    assert "is a guess" in case(models("two stages"), first=0, second=0, force=1e25).text


def test_the_binned_search_stops_at_the_nearest_bins_that_do(models, tmp_path):
    model = models("two stages")
    causes, bins = list(model.causes), [model.bins[n] for n in model.causes]
    for given in fresh_cases(TASKS["two stages"], model, tmp_path, 40)[1]:
        grid = np.tile(given.setting, (125, 1))
        grid[:, causes] = list(product(*(b.middles for b in bins)))
        good = grid[model.probability(grid, Method.BINNED) >= THRESHOLD]
        found = BinnedSearch(model, causes).closest(given.setting)
        places = binned(bins, np.vstack([given.setting, found, good])[:, causes])
        steps = abs(places - places[0]).sum(axis=1)
        assert steps[1] == steps[2:].min()
        assert model.probability(found[None], Method.BINNED) >= THRESHOLD


def test_a_table_has_an_axis_for_each_cause_in_order():
    places = np.array(list(product(range(2), range(3))))
    chances = np.arange(6) / 10
    table = learn_table(places, [2, 3], chances, np.full(6, 1000.0))
    assert table == pytest.approx(chances.reshape(2, 3), abs=0.001)


def test_the_saved_network_predicts_as_the_model_does(models, tmp_path):
    model = models("two stages")
    (tmp_path / "n.bif").write_text(bif_text(model))
    network = pyagrum.loadBN(str(tmp_path / "n.bif"))
    for given in fresh_cases(TASKS["two stages"], model, tmp_path, 20)[1]:
        places = binned(model.bins, given.setting[None])[0]
        evidence = {model.columns[n].name: int(places[n]) for n in model.causes}
        chance = pyagrum.getPosterior(network, evs=evidence | {"seated": 1}, target="locked")[1]
        expected = model.chance(model.mechanisms[1], given.setting[None], Method.BINNED)
        assert chance == pytest.approx(expected[0], abs=1e-3)


def test_a_prior_is_trusted_as_far_as_the_trials_agree(models, tmp_path):
    like, prior = TASKS["exclusive or"], models("exclusive or")
    opposite = MadeUpTask(like.causes, {"ok": lambda t: not like.succeeds(t)})

    def accuracy(task, model):
        trials, given = fresh_cases(task, model, tmp_path)
        chances = model.probability(np.array([g.setting for g in given]), model.method)
        return np.mean((chances > 0.5) == [task.succeeds(trial) for trial in trials])

    assert accuracy(like, model_of(like, tmp_path, 15, prior)) > 0.9
    misled = model_of(opposite, tmp_path, 200, prior)
    assert misled.mechanisms[0].prior_trials == 0
    assert accuracy(opposite, misled) > 0.9


def test_boosting_keeps_to_one_thread_since_more_stall_on_busy_cores(monkeypatch):
    kind, threads = type(boosting.booster()), set()
    fit = kind.fit

    def counting(model, *data):
        threads.update(p["num_threads"] for p in threadpool_info() if p["user_api"] == "openmp")
        return fit(model, *data)

    monkeypatch.setattr(kind, "fit", counting)
    features = np.arange(40.0)[:, None]
    with threadpool_limits(2):
        boosting.fit_boosted(features, features[:, 0] > 20, np.ones((1, 40), bool))
    assert threads == {1}
