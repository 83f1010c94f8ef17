import csv
from pathlib import Path

import pyagrum
import pytest
from distributed import LocalCluster
from PIL import Image

from demo2plan import Project
from devtools.made_up_tasks import TASKS, write_table
from executor.trials.batches import outcomes_of
from executor.trials.experiments import EXPERIMENTS

pytestmark = pytest.mark.slow


def simulate(demo2plan, trials, *options):
    command = ("causal", "simulate", "stack-1", "--trials", trials, "-o", "t.csv", "--json")
    return Path(demo2plan(*command, *options).json["path"]).read_text()


def test_a_seed_gives_one_table_on_any_workers(demo2plan):
    alone = simulate(demo2plan, 600, "--jobs", 1)
    assert len(alone.splitlines()) == 601
    assert simulate(demo2plan, 600, "--jobs", 2) == alone
    assert simulate(demo2plan, 50, "--seed", 1) not in alone
    with LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None) as cluster:
        assert simulate(demo2plan, 600, "--scheduler", cluster.scheduler_address) == alone
        assert cluster.scheduler.n_tasks > 0


def test_corrections_for_one_cube_stand_when_simulated_afresh(demo2plan):
    lines = simulate(demo2plan, 2300).splitlines(keepends=True)
    (demo2plan.folder / "t.csv").write_text("".join(lines[:2001]))
    (demo2plan.folder / "new.csv").write_text("".join(lines[:1] + lines[2001:]))
    learned = demo2plan(
        "causal", "learn", "t.csv", "--outcome", "success_1", "--name", "m", "--json"
    )
    assert learned.json["parents"] == {"success_1": ["right_cm_1", "away_cm_1", "drop_cm_1"]}
    cases = demo2plan("causal", "explain", "M", "new.csv", "--json").json["cases"]
    assert len(cases) == 300
    assert outcomes_of(EXPERIMENTS["stack-1"], (c["corrected"] for c in cases)).count((False,)) <= 2

    values = ("--set", "right_cm_1=-2,8", "--set", "AWAY_CM_1 = 0", "--set", "drop_cm_1=2")
    assert "cube 1 was stacked too far left." in demo2plan("causal", "explain", "m", *values).out
    assert "needs drop_cm_1" in demo2plan("causal", "explain", "m", *values[:4], status=2).err


def test_odd_column_names_stay_text(demo2plan):
    odd = {"first": "$\\frac{$ 距離", "second": "table", "force": 'a;"b"}', "seated": "1st é"}
    rows = TASKS["two stages"].table(400, seed=0)
    write_table(
        [{odd.get(k, k): v for k, v in r.items()} for r in rows], demo2plan.folder / "t.csv"
    )
    options = ("--outcome", "1st é", "locked", "--fixed", "TABLE", "--name", "my model", "--json")
    learned = demo2plan("causal", "learn", "t.csv", *options)
    assert learned.json["causes"]["locked"] == [odd["first"], "table", odd["force"]]
    assert "Warning" not in learned.err
    assert pyagrum.loadBN(learned.json["bif"]).sizeArcs() == 5
    for picture in ("graph", "heat_map"):
        assert len(Image.open(learned.json[picture]).getcolors(10**6)) > 50
    cases = demo2plan("causal", "explain", "my model", "t.csv", "--method", "binned", "--json")
    with (demo2plan.folder / "t.csv").open(encoding="utf-8") as file:
        given = [float(row["table"]) for row in csv.DictReader(file)]
    assert [case["corrected"]["table"] for case in cases.json["cases"]] == given


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("simulate", "stack-9", "--trials", 5, "-o", "t.csv"), "They are stack-1"),
        (("simulate", "stack-1", "--trials", 5, "-o", "."), "it is a folder"),
        (("explain", "mine"), "no model called 'mine'. It has robot"),
        (("explain", "../robot"), "cannot name a model"),
        (("explain", "robot", "--set", "rigth_cm_1=1"), "Did you mean right_cm_1"),
    ],
)
def test_bad_input_is_named(demo2plan, arguments, message):
    assert message in demo2plan("causal", *arguments, status=2).err


def test_the_robot_blames_an_earlier_placement_and_prevents_a_fall(taught):
    faults = ("--fault", "offset:green:-1.9,0,0", "--fault", "offset:blue:-1.9,0,0")
    command = ("run", "blue on green on red", "--no-recover", "--json")
    (failure,) = taught(*command, *faults, "--no-prevent", status=1).json["failures"]
    assert [(c["step"], c["object"], c["variable"], c["direction"]) for c in failure["causes"]] == [
        (5, "green", "right_cm", "too far left"),
        (10, "blue", "right_cm", "too far left"),
    ]
    assert "green was let go 1.9 cm too far left at step 5" in failure["text"]

    noise = ("--noise", 2.5, "--seed", 3)
    assert taught(*command, *noise, "--no-prevent", status=1).json["failures"][0]["causes"]
    guarded = taught(*command, *noise).json
    assert not guarded["failures"]
    assert {correction["step"] for correction in guarded["corrections"]} & {4, 9}


def twin_trials(folder):
    """Success takes over 5 N. The other unit tells the same, and no note comes twice."""
    forces = [round(n * 0.37 % 10, 2) for n in range(150)]
    rows = (f"{f} N,{f * 0.2248:.3f},note {n},{int(f > 5)}\n" for n, f in enumerate(forces))
    (folder / "t.csv").write_text("force,force_lbf,note,ok\n" + "".join(rows))
    return Project(folder / "workspace"), folder / "t.csv"


def test_columns_that_move_together_are_changed_together_or_not_at_all(tmp_path):
    project, table = twin_trials(tmp_path)
    learned = project.learn_causes(table, "ok", "m")
    assert learned.to_json()["move_together"] == [["force", "force_lbf"]]
    (case,) = project.explain("m", values={"force": "2000 mN"})
    assert [(change.variable, change.direction) for change in case.changes] == [
        ("force", "too low"),
        ("force_lbf", "too low"),
    ]
    assert case.changes[0].given == 2
    assert case.corrected["force_lbf"] == pytest.approx(0.2248 * case.corrected["force"], abs=0.03)
    assert all("This leaves out note" in str(result) for result in (learned, case))
    project.learn_causes(table, "ok", "m", fixed="force_lbf", ignore="note")
    (case,) = project.explain("m", values={"force": 2})
    assert (case.changes, "leaves out" in case.text) == ((), False)


def test_a_cause_with_units_is_found(data, demo2plan):
    table = data / "cases" / "tables" / "units.csv"
    learned = demo2plan("causal", "learn", table, "--outcome", "success", "--name", "m", "--json")
    assert "force" in learned.json["causes"]["success"]
