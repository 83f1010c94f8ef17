"""A causal model says what it does not know, and warns of tables that would mislead it."""

from random import Random

import numpy as np
import pytest

from demo2plan import Demo2PlanError, Project
from devtools.chancy_tasks import ChancyTask
from devtools.made_up_tasks import MadeUpTask, write_table
from explainer.causal.boosting import booster, forest_of
from explainer.causal.learning import learn
from explainer.causal.perceptron import as_gates, perceptron
from explainer.causal.trials_file import read_trials

UNIT = (0.0, 1.0)


@pytest.fixture
def learned(tmp_path):
    def call(rows, outcomes="ok", **options):
        table = write_table(rows, tmp_path / "t.csv")
        return Project(tmp_path).learn_causes(table, outcomes, "m", **options)

    return call


def grasps(count):
    random = Random(0)
    for number in range(count):
        force, mass = random.uniform(0, 40), random.random()
        mode = "slip" if force < 20 * mass else "crush" if force > 32 else "none"
        error = random.uniform(0, 2) + 2 * (mode != "none")
        yield {"trial": number, "force": force, "mass": mass, "mode": mode, "miss_mm": error}


@pytest.mark.slow
def test_intervals_hold_the_true_chance_and_narrow_with_more_trials(learned, tmp_path):
    task, widths = ChancyTask(0), []
    cases, truth = task.table(60, 1)
    for count in (50, 600):
        learned(task.table(count, 0)[0])
        found = Project(tmp_path).explain("m", write_table(cases, tmp_path / "cases.csv"))
        low, high = np.array([case.interval for case in found]).T
        assert all(case.interval[0] <= case.probability <= case.interval[1] for case in found)
        assert np.mean((low <= truth) & (truth <= high)) > 0.75
        widths.append(np.mean(high - low))
    assert widths[1] < widths[0] / 2


def test_with_few_trials_it_says_so_and_how_much_it_may_have_missed(learned, tmp_path):
    rows = [{**row, "ok": int(row["mode"] == "none")} for row in grasps(24)]
    model = learned(rows, ignore=["mode", "miss_mm"])
    assert model.to_json()["missed_effects"]["mass"] > 0.3
    assert "too few trials" in str(model)
    (case,) = Project(tmp_path).explain("m", values={"force": 8, "mass": 0.9})
    assert "too few trials" in case.text


@pytest.mark.parametrize(("leak", "other"), [("mode", "miss_mm"), ("miss_mm", "mode")])
@pytest.mark.slow
def test_a_column_that_gives_the_outcome_away_is_warned_of(learned, leak, other):
    model = learned([{**r, "ok": int(r["mode"] == "none")} for r in grasps(150)], ignore=other)
    assert [warning.split()[0] for warning in model.warnings] == [leak]
    assert "No effect was found" not in str(model)


def test_a_sole_cause_is_no_leak(learned):
    rows = [{"force": r["force"], "mass": r["mass"], "ok": r["force"] > 15} for r in grasps(150)]
    assert learned(rows).warnings == ()


def test_an_outcome_may_be_a_failure_a_threshold_or_a_category(tmp_path):
    rows = [{**row, "hasFailed": row["mode"] != "none", "x<1": 1} for row in grasps(40)]
    table, truth = write_table(rows, tmp_path / "t.csv"), [[not r["hasFailed"]] for r in rows]
    for outcomes, failures in (
        (["MODE = None"], []),
        (["miss_mm<2"], []),
        ([], ["miss_mm >= 2,0"]),
        ([], ["hasfailed"]),
        (["hasFailed"], ["hasFailed"]),
    ):
        trials = read_trials(table, outcomes, failures=failures)
        assert (trials.successes.tolist(), trials.warnings) == (truth, ())
    assert "--failure" in read_trials(table, ["hasFailed"]).warnings[0]
    assert read_trials(table, ["x<1"]).successes.all()
    for outcome, message in (("mode=fine", "crush, none or slip"), ("force<low", "is a number")):
        with pytest.raises(Demo2PlanError, match=message):
            read_trials(table, [outcome])


@pytest.mark.slow
def test_a_cause_that_matters_only_in_a_small_region_is_found(tmp_path):
    task = MadeUpTask(
        dict.fromkeys("abcd", UNIT),
        {"ok": lambda t: t["a"] < 0.8 and not (t["b"] < 0.2 and t["c"] > 0.7 and t["d"] < 0.3)},
    )
    model = learn(read_trials(write_table(task.table(2000, 0), tmp_path / "t.csv"), ["ok"]))
    assert model.names(model.causes) == list("abcd")


@pytest.mark.slow
def test_trees_take_over_where_gates_fit_badly_and_are_stored(learned, tmp_path):
    task = MadeUpTask(
        dict.fromkeys("xy", UNIT), {"ok": lambda t: int(9 * t["x"]) % 2 == 0 and t["y"] < 0.8}
    )
    model = learned(task.table(1500, 0))
    assert (model.parents["ok"], model.to_json()["learners"]) == (["x", "y"], {"ok": "boosting"})
    (case,) = Project(tmp_path).explain("m", values={"x": 0.4, "y": 0.3})
    assert case.probability < 0.2
    assert task.succeeds(case.corrected)


@pytest.mark.slow
def test_the_causes_among_199_columns_are_found(tmp_path):
    task = MadeUpTask({f"c{n}": UNIT for n in range(196)}, {"ok": lambda t: t["c7"] < t["c150"]})
    model = learn(read_trials(write_table(task.table(500, 0), tmp_path / "t.csv"), ["ok"]))
    assert model.names(model.causes) == ["c7", "c150"]


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_stored_trees_and_perceptrons_predict_as_scikit_learns_do():
    features = np.random.default_rng(0).random((1300, 3)).round(3)
    fitted = booster().fit(features, features[:, 0] * features[:, 1] > 0.3)
    expected = fitted.predict_proba(features + 1e-4)[:, 1]
    assert forest_of(fitted).probability(features + 1e-4) == pytest.approx(expected, abs=1e-3)
    fitted = perceptron().fit(features, expected > 0.5)
    expected = fitted.predict_proba(features)[:, 1]
    assert as_gates([fitted]).probability(features)[0] == pytest.approx(expected, abs=0.02)


@pytest.mark.slow
def test_the_shared_tables(data, tmp_path):
    project, folder = Project(tmp_path), data / "cases" / "tables"

    def learned(name, outcomes, **options):
        return project.learn_causes(folder / f"{name}.csv", outcomes, "m", **options)

    learned("thousands-us", "ok")
    assert project.explain("m", values={"rpm": "2,500"})[0].probability < 0.2
    assert "force (N)" in learned("wrap-first", "seated").parents["seated"]
    signs = learned("plus-minus", "ok")
    assert ("polarity" in signs.parents["ok"], signs.warnings) == (True, ())
    assert "failure_mode gives the outcome away" in " ".join(
        learned("grasp1000", "success").warnings
    )
    learned("grasp80", "success", ignore=["failure_mode", "error_mm"])
    assert "too few trials" in project.explain("m", folder / "grasp-cases.csv")[1].text
    flags = ["TWF", "HDF", "PWF", "OSF", "RNF"]
    machine = learned("ai4i2020", (), failures="Machine_failure", ignore=flags)
    assert "Rotational speed [rpm]" in machine.parents["Machine_failure"]
