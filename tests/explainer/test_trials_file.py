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
        CLEAN.replace("brass", "brass.", 2).replace("Steel", "\uff33teel", 1),
        CLEAN.replace("1.25", "\uff11\uff0e\uff12\uff15"),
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
        (CLEAN + "heavy,brass,1\n" * 9, "ok", "line 32: Force is 'heavy', which is not a number"),
        (CLEAN + "1,2,brass,1\n" * 9, "ok", "line 32: it has 4 cells"),
        (CLEAN.replace(",0\n", ",1\n"), "ok", "ok never varies: every trial succeeds"),
        ("Force,ok\n1,0\n2,1\n", "ok", "too few rows: 2"),
        ('Force,ok\n950,0\n"1,200",1\n', "ok", "could mark thousands or decimals"),
        ('Force,ok\n"8,831",0\n"1,200",1\n', "ok", "in Force, the comma of 8,831 could mark"),
        pytest.param("a,ok\n" + "1," * 60_000, "ok", "line 2: it is over", id="a long line"),
        ("rpm;x;ok\n950;0.5;0\n1.200;2;1\n", "ok", "in rpm, the point of 1.200 could mark"),
        ("Force,ok\n", "ok", "a header but no rows"),
        ("a,A,ok\n1,2,1\n", "ok", "two columns called a"),
        (",".join(f"c{n}" for n in range(200)) + ",ok\n1\n", "ok", "The limit is 200"),
    ],
)
def test_a_table_that_cannot_be_learned_from_is_refused(tmp_path, text, outcome, message):
    with pytest.raises(InputError, match=r"t\.csv") as refusal:
        learn(read(tmp_path, text, [outcome]))
    assert message in str(refusal.value)


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ('rpm,x,ok\n"8,831",0.5,1\n"1,200",1,0\n', [8831, 1200]),
        ('rpm,ok\n"1,234,567",1\n"1,200",0\n', [1234567, 1200]),
        ('rpm,ok\n"1,234.5",1\n950,0\n', [1234.5, 950]),
        ("rpm;x;ok\n8.831;0,5;1\n1.200;1;0\n", [8831, 1200]),
        ("rpm;ok\n1.234,5;1\n1\u00a0200;0\n", [1234.5, 1200]),
        ("rpm;ok\n8,831;1\n1,200;0\n", [8.831, 1.2]),
        ("rpm,ok\n8.831,1\n1'200,0\n", [8.831, 1200]),
        ("rpm,ok\n8,1\n-,1\n2,0\n", [8, 2]),
    ],
)
def test_thousands_are_read_where_the_table_shows_its_decimal_mark(tmp_path, text, numbers):
    trials = read(tmp_path, text)
    assert trials.columns[0].number(trials.settings[:, 0]).tolist() == pytest.approx(numbers)


def test_a_wrapped_header_and_a_dash_as_a_category(tmp_path):
    trials = read(tmp_path, '"Monday\n\n"force\r\n (N)";sign;ok\n1;+;1\n2;-;0\n')
    assert [(c.name, c.labels) for c in trials.columns] == [("force (N)", ()), ("sign", ("+", "-"))]


@pytest.mark.parametrize(
    ("row", "told"),
    [
        ("heavy,brass,1", "Force is 'heavy'"),
        ("#DIV/0!,brass,1", "Force is '#DIV/0!'"),
        ("2 kg,brass,1", "Force is '2 kg'"),
        ("2,brass,maybe", "ok is 'maybe'"),
        ("2,5,brass,1", "it has 4 cells"),
    ],
)
def test_one_bad_cell_costs_one_row(tmp_path, row, told):
    clean, trials = read(tmp_path, CLEAN), read(tmp_path, CLEAN.replace("ok\n", f"ok\n{row}\n"))
    assert (trials.columns, trials.settings.tolist()) == (clean.columns, clean.settings.tolist())
    (warning,) = trials.warnings
    assert f"line 2: {told}" in warning
    assert warning.endswith("That row is left out.")


@pytest.mark.parametrize(
    ("cells", "unit", "numbers"),
    [
        (["2.07 N", "3N", "0.5 kN", "4"], "N", [2.07, 3, 500, 4]),
        (["45%", "7,5 %", "100%"], "%", [45, 7.5, 100]),
        (["12 mm", "1.5 cm", "-3 mm", "0.25 m"], "mm", [12, 15, -3, 250]),
        (["30 s", "2 min", "1e2 s"], "s", [30, 120, 100]),
        (["$1,200.50", "$3"], "$", [1200.5, 3]),
        (["21.5 °C", "30°C"], "°C", [21.5, 30]),
    ],
)
def test_units_in_cells_are_read(tmp_path, cells, unit, numbers):
    trials = read(tmp_path, "x;ok\n" + "".join(f"{cell};1\n" for cell in cells))
    assert (trials.columns[0].unit, trials.warnings) == (unit, ())
    assert trials.columns[0].number(trials.settings[:, 0]).tolist() == pytest.approx(numbers)


@pytest.mark.parametrize(
    "labels", [("EU", "NA", "US"), ("1a", "2b", "3c"), (*"12345", "R")], ids=lambda own: own[1]
)
def test_what_looks_like_a_blank_or_a_number_among_categories_is_one(tmp_path, labels):
    trials = read(tmp_path, "x,ok\n" + "".join(f"{label},1\n" for label in labels * 4))
    assert (trials.columns[0].labels, len(trials.settings)) == (labels, 4 * len(labels))
