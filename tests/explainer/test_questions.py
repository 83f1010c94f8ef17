from itertools import product

import numpy as np
import pytest

from devtools.made_up_tasks import write_table
from devtools.policy_logs import named, random_rule, write_log
from explainer.policy.answers import answer
from explainer.policy.covers.clauses import holds, literals_of
from explainer.policy.language.questions import read_question
from explainer.policy.language.situations import situation_in
from explainer.policy.policy_log import read_policy_log
from world_model.errors import InputError

NAMES = ("person_near", "doorOpen", "stock feed on", "safe-and-sound")


def rule(near, is_open, stock, safe):
    return "stop" if near else "open_door" if not is_open else "inspect_part" if stock else "wait"


@pytest.fixture(scope="module")
def robot(tmp_path_factory):
    states = [*product((True, False), repeat=4), (False, True, False, True)]
    rows = [dict(zip(NAMES, state, strict=True), action=rule(*state)) for state in states]
    return read_policy_log(write_table(rows, tmp_path_factory.mktemp("log") / "log.csv"))[0]


@pytest.mark.parametrize(
    "question",
    [
        "When do you inspect the part?",
        "WHEN WILL YOU INSPECT_PART",
        "when are you inspecting parts...",
        "So, when does the robot inspect?",
        "Under what conditions would you do inspect-part?",
    ],
)
def test_when_is_understood_as_people_type_it(robot, question):
    found = answer(robot, question)
    assert found.clauses == ({"person_near": False, "doorOpen": True, "stock feed on": True},)
    assert (found.overstatement, found.understatement, found.is_proven_smallest) == (0, 0, True)


@pytest.mark.parametrize(
    "start", ["Why didn\u2019t you inspect", "why arent you inspecting", "Why did you not inspect"]
)
def test_why_not_names_only_what_matters(robot, start):
    found = answer(robot, f"{start} the part?")
    assert found.because == {"stock feed on": False}
    assert found.text.startswith("I did not inspect part because stock feed is not on.")
    assert (found.did, found.step) == (False, 17)
    assert "That was step 17, the last: I chose to wait." in found.text


@pytest.mark.parametrize(
    ("situation", "meaning"),
    [
        ("a person is near and the door is not open", lambda n, o, s, _: n and not o),
        ("people are nearby or the door isn't open", lambda n, o, s, _: n or not o),
        ("the door is closed but the stock feed is off", lambda n, o, s, _: not o and not s),
        ("not person_near AND doorOpen OR stock feed", lambda n, o, s, _: (not n and o) or s),
        ("(person near or door open) and not stock feed", lambda n, o, s, _: (n or o) and not s),
        ("not (person near or door open)", lambda n, o, s, _: not (n or o)),
        ("neither a person is near nor the door is open", lambda n, o, s, _: not (n or o)),
        ("person near, door open, or stock feed on", lambda n, o, s, _: n or o or s),
        ("no person is near and you are safe and sound", lambda n, o, s, safe: not n and safe),
        ("door open is false", lambda n, o, s, _: not o),
        ("doorOpen=0 && !person_near", lambda n, o, s, _: not o and not n),
        ("doorOpen is 1 or person_near != true", lambda n, o, s, _: o or not n),
        ("person_near and doorOpen are false", lambda n, o, s, _: not n and not o),
        ("the door is open without a person nearby", lambda n, o, s, _: o and not n),
        ("the door is unopened", lambda n, o, s, _: not o),
    ],
)
def test_a_situation_is_understood_as_people_type_it(robot, situation, meaning):
    for question in (f"What will you do when {situation}?", f"If {situation}, what happens?"):
        held, _ = situation_in(read_question(question, "", "").words, robot)
        assert held.tolist() == [meaning(*situation) for situation in robot.situations]


def test_what_gives_each_action_with_its_conditions(robot):
    found = answer(robot, "What will you do when the door is not open?")
    assert found.actions == {
        "stop": ({"person_near": True},),
        "open_door": ({"person_near": False},),
    }
    assert answer(robot, "What do you do if a person is near").actions == {"stop": ({},)}
    never = answer(robot, "What will you do when the door is open and the door is shut?")
    assert never.actions == {}
    assert "never been seen" in never.text


@pytest.mark.parametrize(
    ("question", "message"),
    [
        ("When do you insepct the prat?", "Did you mean inspect part?"),
        ("What will you do when the dor is opn?", "Did you mean 'door is open', or the opposite?"),
        ("What will you do when a person is near the door?", "no predicate for"),
        ("What will you do when (door open", "brackets must pair up"),
        ("What will you do when the stock feed on is missing?", "no predicate for"),
        ("Why didn't you stop when a person was near?", "understand 'when a person was near'"),
        ("When do you not stop?", "understand 'not' in"),
        ("When do you stop inspecting the part?", "understand 'stop' in"),
        ("When do you wait outside?", "understand 'outside' in"),
        ("When do you wait at step 3?", "understand 'at step 3' in"),
        ("Why didn't the human stop?", "understand 'human' in"),
        ("Why did you stop at step 18?", "no step 18. I have steps 1 to 17."),
        ("Why did you stop at step 1 at step 2?", "one moment at a time"),
        ("Why did you stop in run 2?", "understand 'run 2'"),
        ("", "These forms work"),
        ("when do you " * 500, "which is the limit"),
    ],
)
def test_what_is_not_understood_is_never_guessed(robot, question, message):
    with pytest.raises(InputError) as refusal:
        answer(robot, question)
    assert message in str(refusal.value)


def test_slips_are_measured_and_a_long_cover_is_shortened_to_the_rule(tmp_path):
    states, true_rule = random_rule(0, 10, 800, (2, 3))
    transitions = holds(true_rule, literals_of(states)) ^ (np.arange(800) % 50 == 0)
    behaviour, _ = read_policy_log(write_log(states, transitions, tmp_path / "log.csv"))
    found = answer(behaviour, "When do you act?")
    held = np.array(
        [any(all(s[int(p[1:])] == v for p, v in c.items()) for c in found.clauses) for s in states]
    )
    assert found.overstatement == pytest.approx(held[~transitions].mean())
    assert found.understatement == pytest.approx(1 - held[transitions].mean())
    clauses = (" and ".join(f"{p} is {v}".lower() for p, v in c.items()) for c in named(true_rule))
    assert found.text.startswith(f"I act when {', or when '.join(clauses)}. That is shortened from")
    assert "It overstates" in found.text
    assert "It understates" in found.text


@pytest.mark.parametrize(
    "text",
    [
        "a,b,action\nTRUE,no,Go\nfalse,YES,stay\nt,y,go\n",
        "My log\n\ntime;A;b;ACTION\n0,5;1;0;go\n\n1,0;0;1;stay\n1,5;1;1;go\n",
        "step,a,b,action\n1,1,0,go\n2,,0,stay\n3,0,1,\n4,1.0,on,go\n",
    ],
)
def test_a_log_is_read_in_its_usual_spellings(tmp_path, text):
    (tmp_path / "log.csv").write_text(text)
    behaviour, _ = read_policy_log(tmp_path / "log.csv")
    assert behaviour.situations.tolist() == [[True, False], [False, True], [True, True]]
    assert [behaviour.actions[n].english == "go" for n in behaviour.taken] == [True, False, True]


def test_an_action_of_a_dropped_row_is_not_said_to_be_never_taken(tmp_path):
    (tmp_path / "log.csv").write_text("a,b,action\n1,0,go\n,0,dock\n0,1,stay\n1,1,go\n")
    behaviour, warnings = read_policy_log(tmp_path / "log.csv")
    assert {action.name for action in behaviour.actions} == {"go", "stay"}
    assert [behaviour.actions[n].name for n in behaviour.taken] == ["go", "stay", "go"]
    assert "line 3" in warnings[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,act\n1,go\n", "no column 'action'"),
        ("x,action\n,go\n", "says nothing of the state"),
        ("a,action\n1,go\n0,go\n,go\n", "the last row is 'now'"),
    ],
)
def test_a_bad_log_is_refused(tmp_path, text, message):
    (tmp_path / "log.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        read_policy_log(tmp_path / "log.csv")
