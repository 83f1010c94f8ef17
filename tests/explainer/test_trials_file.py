import pytest

from explainer.causal.learning import learn
from explainer.causal.trials_file import read_trials
from world_model.errors import InputError

ROWS = [(n / 4, ("Steel", "brass")[n % 2], int(n > 12)) for n in range(30)]
CLEAN = "Force,peg,ok\n" + "".join(f"{force},{peg},{ok}\n" for force, peg, ok in ROWS)


def read(tmp_path, text, outcomes=("ok",)):
    (tmp_path / "t.csv").write_text(text, encoding="utf-8")
    return read_trials(tmp_path / "t.csv", outcomes)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffMy trials\n\n" + CLEAN.replace("\n", "\r\n\r\n"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",1\n", ",TRUE\n").replace(",0\n", ",no\n").replace("ok", "OK"),
        CLEAN.replace("brass", " BRASS", 2),
        "".join(f"{n or ''},{line}\n" for n, line in enumerate(CLEAN.splitlines())),
    ],
)
def test_a_table_as_people_save_it_reads_as_the_clean_one(tmp_path, text):
    clean, saved = read(tmp_path, CLEAN), read(tmp_path, text)
    assert saved.columns == clean.columns
    assert saved.settings.tolist() == clean.settings.tolist()
    assert saved.successes.tolist() == clean.successes.tolist()


def test_rows_with_blanks_are_left_out_with_a_warning(tmp_path):
    trials = read(tmp_path, CLEAN + ",brass,1\n3,N/A,0\n")
    assert len(trials.settings) == 30
    assert "2 of 32 rows" in trials.warnings[0]
    assert "line 32, where Force is blank" in trials.warnings[0]


@pytest.mark.parametrize(
    ("text", "outcome", "message"),
    [
        (CLEAN, "okay", "no column 'okay'. Did you mean ok?"),
        (CLEAN, "force", "line 3: Force is '0.25', which is not an outcome"),
        (CLEAN + "heavy,brass,1\n", "ok", "line 32: Force is 'heavy', which is not a plain number"),
        (CLEAN.replace(",0\n", ",1\n"), "ok", "ok never varies: every trial succeeds"),
        ("Force,ok\n1,0\n2,1\n", "ok", "too few rows: 2"),
        ('Force,ok\n950,0\n"1,200",1\n', "ok", "could mark thousands or decimals"),
        ("Force,ok\n", "ok", "a header but no rows"),
        ("a,A,ok\n1,2,1\n", "ok", "two columns called a"),
        (",".join(f"c{n}" for n in range(200)) + ",ok\n1\n", "ok", "The limit is 200"),
    ],
)
def test_a_table_that_cannot_be_learned_from_is_refused(tmp_path, text, outcome, message):
    with pytest.raises(InputError, match=r"t\.csv") as refusal:
        learn(read(tmp_path, text, [outcome]))
    assert message in str(refusal.value)
