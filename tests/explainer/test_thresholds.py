"""Rules over raw numbers and categories, and the truth of what is said about a log."""

import re
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from devtools.made_up_tasks import write_table
from devtools.random_controllers import column_of, holds_in, random_controller, random_rows
from explainer.policy.answers import answer
from explainer.policy.language.questions import read_question
from explainer.policy.language.situations import situation_in
from explainer.policy.policy_log import read_policy_log
from explainer.policy.thresholds import roundest
from world_model.errors import InputError

ROWS = 1200


def read(rows, folder):
    return read_policy_log(write_table(rows, folder / "log.csv"))[0]


@pytest.fixture(scope="module", params=range(3))
def world(request, tmp_path_factory):
    controller, rows = random_controller(request.param), random_rows(request.param, ROWS)
    return controller, rows, read(controller.table(rows), tmp_path_factory.mktemp("log"))


def test_the_rule_holds_for_new_rows_and_names_no_idle_column(world):
    (controller, rows, log), new = world, random_rows(99, 5000)
    for action in set(controller.actions(rows)):
        clauses = answer(log, f"When do you {action}?").clauses
        assert np.mean(holds_in(clauses, new) == (controller.actions(new) == action)) > 0.985
        assert {column_of(name) for clause in clauses for name in clause} <= controller.columns


def is_so(fact, rows):
    """By row, from the English alone."""
    name, relation, value = re.fullmatch(r"(\w+) is (below |at least |not )?(.+)", fact).groups()
    column = rows[name]
    if column.dtype == bool:
        return column == (value == "true")
    if relation in (None, "not "):
        return (column == value) == (relation is None)
    return (column < float(value)) == (relation == "below ")


@pytest.mark.parametrize("seed", range(6))
def test_each_statement_about_a_step_agrees_with_the_log(world, seed):
    (controller, rows, log), random = world, Random(seed)
    taken, step = controller.actions(rows), random.randint(1, ROWS)
    action = random.choice([taken[step - 1], *sorted(set(taken))])
    start = random.choice(["Why did you", "Why didn't you"])
    found, row = answer(log, f"{start} {action} at step {step}?"), step - 1
    assert (found.did, found.step) == (taken[row] == action, step)
    assert not found.because or holds_in([found.because], rows)[row]

    def all_so(facts):
        return np.all([is_so(fact, rows) for fact in facts.split(" and ")], axis=0)

    def rule():
        clauses = re.search(r"I \w+ when (.+?)\.(?: |$)", found.text)[1].split(", or when ")
        return np.any([all_so(clause) for clause in clauses], axis=0)

    at = r"step (\d+)(?:, the last)?"
    checks = {
        rf"I did (\w+) at {at}, because (.+)": lambda a, n, facts: (
            (a, int(n)) == (taken[row], step) and all_so(facts)[row]
        ),
        r"I did not (\w+) because (.+)": lambda a, facts: a != taken[row] and all_so(facts)[row],
        rf"That was {at}: I chose to (\w+)": lambda n, a: (a, int(n)) == (taken[row], step),
        r"The nearest time that I did was step (\d+)": lambda n: (
            taken[int(n) - 1] == action
            and abs(int(n) - step) == abs(np.flatnonzero(taken == action) - row).min()
        ),
        r"I (\w+) when (.+)": lambda a, _: (
            a == action
            and ("shortened" in found.text or all(holds_in(found.clauses, rows) == rule()))
        ),
        r"It overstates: it also fits (\d+) of the (\d+) .*": lambda some, others: (
            (int(some), int(others)) == (sum(rule() & (taken != action)), sum(taken != action))
        ),
        r"It understates: it misses (\d+) of the (\d+) .*": lambda some, own: (
            (int(some), int(own)) == (sum(~rule() & (taken == action)), sum(taken == action))
        ),
        r"That is shortened from (\d+) clauses": lambda n: int(n) == len(found.clauses),
        r"The description is not proven smallest": lambda: not found.is_proven_smallest,
    }
    for sentence in found.text.removesuffix(".").split(". "):
        fitting = [(check, m) for p, check in checks.items() if (m := re.fullmatch(p, sentence))]
        assert fitting, sentence
        assert all(check(*match.groups()) for check, match in fitting), sentence


@pytest.mark.parametrize(
    ("situation", "meaning"),
    [
        ("the battery is under 20", lambda r: r["battery"] < 20),
        ("battery>=20.5 && tilt < -.5", lambda r: (r["battery"] >= 20.5) & (r["tilt"] < -0.5)),
        ("queue is 1 or queue = 0", lambda r: r["queue"] <= 1),
        ("queue is 3 or more and loaded", lambda r: (r["queue"] >= 3) & r["loaded"]),
        ("queue is not above 3", lambda r: r["queue"] <= 3),
        ("heat is between 10 and 20", lambda r: abs(r["heat"] - 15) <= 5),
        ("you are at the dock", lambda r: r["zone"] == "dock"),
        ("zone != Dock but lamp is 0", lambda r: (r["zone"] != "dock") & ~r["lamp"]),
    ],
)
@pytest.mark.parametrize("world", [0], indirect=True)
def test_numbers_and_categories_are_understood_in_a_situation(world, situation, meaning):
    _, rows, log = world
    held, _ = situation_in(read_question(f"What if {situation}", "", "").words, log)
    assert held.tolist() == meaning(rows).tolist()


@pytest.mark.parametrize("situation", ["battery is low", "zone is roof", "battery is 5 volts"])
@pytest.mark.parametrize("world", [0], indirect=True)
def test_a_word_that_is_not_known_of_a_column_is_refused(world, situation):
    with pytest.raises(InputError, match=f"do not understand '{situation}'"):
        answer(world[2], f"What do you do when {situation}?")


def test_slips_give_no_threshold_and_blanks_are_told_as_such(tmp_path):
    random, rows = np.random.default_rng(0), []
    for number in range(1500):
        gap = "" if number % 4 == 0 else int(random.integers(100))
        is_stopping = (gap != "" and gap < 30) != (number % 61 == 0)
        action = "stop" if is_stopping else "go"
        rows.append({"step": number, "gap": gap, "noise": random.random(), "action": action})
    log = read(rows, tmp_path)
    found = answer(log, "When do you go?")
    assert found.clauses == ({"gap < 30": False},)
    assert found.text.startswith("I go when gap is not below 30. It overstates")
    slip = answer(log, "Why did you stop at step 1?")
    assert (slip.did, slip.because) == (True, {})
    assert "nothing that I observe explains" in slip.text


def test_steps_keep_their_numbers_when_a_row_is_left_out(tmp_path):
    rows = [{"a": a, "action": "go" if a else "stay"} for a in (1, "", 0, 1)]
    log = read(rows, tmp_path)
    assert answer(log, "What did you do at step 3?").text.startswith("I did stay at step 3")
    assert answer(log, "When did you go?").text.startswith("I did go at steps 1 and 4.")
    with pytest.raises(InputError, match="Step 2 has a blank"):
        answer(log, "Why did you go at step 2?")


@given(st.lists(st.floats(-1e12, 1e12), min_size=2, max_size=2, unique=True).map(sorted))
def test_the_roundest_number_is_in_its_gap(gap):
    assert gap[0] < roundest(*gap) <= gap[1]


def test_the_roundest_number_has_fewest_digits():
    gaps = [(19.7, 20.4), (19, 20), (0.0114, 0.0139), (-3.1, 2), (-251, -180)]
    assert [roundest(*gap) for gap in gaps] == [20, 20, 0.013, 0, -200]


def test_the_shared_logs(data):
    def ask(name, question):
        return answer(read_policy_log(data / "cases" / "policy" / name)[0], question)

    # One row charges at 20.0, and the next above it is 20.3.
    assert ask("raw.csv", "When do you charge?").clauses == ({"battery < 20.1": True},)
    assert ask("boolean.csv", "Why didn't you unload at step 40?").did
    with pytest.raises(InputError, match="do not understand 'stop'"):
        ask("door.csv", "When do you stop charging?")
