import pytest


@pytest.mark.slow
def test_the_robot_answers_about_its_own_runs(taught):
    assert "no run to ask about" in taught("ask", "When do you stack?", status=2).err

    taught("run", "blue on green", "--fault", "slip:blue", "--no-recover", status=1)
    why = taught("ask", "Why didn't you stack?", "--json").json
    assert why["because"] == {"in-hand": False}
    assert (why["did"], why["step"], why["run"]) == (False, 3, 1)
    assert why["text"].startswith("I did not stack blue on green, because I never got to step 4.")
    assert "Recovery was switched off." in taught("ask", "Why didn't you recover?").out
    assert "from my plan" in taught("ask", "When do you stack?").out

    taught("run", "red on yellow on blue")
    take = taught("ask", "when do you", "pick up the red block").out
    assert take.startswith("I take a block when I have reached the block.")
    assert "The last time was in run 2: I took red at step 7." in take
    what = taught("ask", "What will you do when you are holding a block?", "--json").json
    assert set(what["actions"]) == {"put", "stack", "idle-motion"}

    (taught.workspace / "runs" / "0002.json").write_text("{")
    damaged = taught("ask", "Why didn't you stack blue on green?", "--json")
    assert damaged.json == why
    assert "0002.json is damaged" in damaged.err


def test_a_bad_cell_costs_a_policy_log_one_row(data, demo2plan):
    asked = demo2plan("ask", "When do you charge?", "--log", data / "cases/policy/bad-cell.csv")
    assert all(words in asked.out for words in ("battery is below 30", "dock", "not near"))
    assert "line 2: battery is 'None'" in asked.err


def test_an_answer_says_which_column_it_could_not_use(demo2plan):
    rows = (f"{n % 2},place {n}x,{('go', 'stop')[n % 2]}\n" for n in range(60))
    (demo2plan.folder / "log.csv").write_text("blocked,where,action\n" + "".join(rows))
    for question in ("When do you stop?", "Why did you stop?"):
        assert "It leaves out where" in demo2plan("ask", question, "--log", "log.csv").out
