import random
import signal
import time
from pathlib import Path

import psutil
import pytest
from unified_planning.engines import SequentialPlanValidator
from unified_planning.io import PDDLReader

from devtools.performance import Performance
from devtools.scripts import Script, ScriptedMove, arrangement
from devtools.track_recording import write_track_log
from tests.scenes import ONE_STACK, SPOTS, carry_out, triples, typed


def is_valid(answer):
    """By unified-planning's own reading of the files that the answer names."""
    reader = PDDLReader()
    problem = reader.parse_problem(answer["domain"], answer["problem"])
    steps = reader.parse_plan_string(problem, "\n".join(answer["steps"]))
    return bool(SequentialPlanValidator().validate(problem, steps))


def rearrangement(seed, count):
    rng = random.Random(seed)
    return [arrangement(rng, [f"b{number}" for number in range(count)]) for _ in range(2)]


@pytest.mark.slow
def test_thirty_plans_at_once_are_all_right(taught):
    tasks = [rearrangement(seed, 3 + seed % 4) for seed in range(30)]
    processes = [taught.start("plan", typed(g), "--scene", typed(s), "--json") for s, g in tasks]
    answers = [taught.finish(process).json for process in processes]
    for (start, goal), answer in zip(tasks, answers, strict=True):
        assert carry_out(start, triples(answer["moves"])) == goal
        assert answer["optimal"]
        assert is_valid(answer)


def test_an_answers_files_outlast_relearning(taught):
    answer = taught("plan", "a on b", "--scene", "b on a", "--json").json
    taught("correct", "moves", "--move", "3", "--drop")
    assert taught("plan", "a on b", "--scene", "b on a", "--json", status=1).json["demonstrate"]
    assert is_valid(answer)


def test_a_constant_that_the_user_adds_keeps_its_type(taught):
    text = taught.domain.replace("(:constants", "(:constants shelf - surface arm - hand k - block")
    (taught.workspace / "domain.pddl").write_text(text)
    assert "on a surface" in taught("plan", "a on shelf", status=1).out
    assert "constant of type hand" in taught("plan", "a on arm", status=2).err
    assert is_valid(taught("plan", "a on k", "--json").json)


def test_a_block_named_nearly_table_is_remarked_on(taught):
    assert "Did you mean table?" in taught("plan", "a on tabel").err


def test_recording_what_is_advised_gives_a_plan(demo2plan):
    question = ("plan", "blue on red", "--scene", "red on blue, green", "--json")
    outcome = demo2plan(*question, status=1)
    assert "Nothing has been learned" in outcome.err
    assert len(outcome.json["demonstrate"]) == 2

    write_track_log(Performance(ONE_STACK), demo2plan.folder / "stack.csv")
    demo2plan("add", "stack.csv")
    (move,) = demo2plan(*question, status=1).json["demonstrate"]
    on = {"blue": "table", "green": "table", "red": "blue"}
    scripted = ScriptedMove("left", move["object"], move["onto"], SPOTS["red"])
    spots = {name: SPOTS[name] for name in ("blue", "green")}
    write_track_log(Performance(Script(on, spots, (scripted,))), demo2plan.folder / "advised.csv")
    demo2plan("add", "advised.csv")
    assert is_valid(demo2plan(*question).json)


def test_another_engine_can_search(taught):
    answer = taught("plan", "a on b", "--scene", "b on a", "--engine", "fast-downward", "--json")
    assert (answer.json["optimal"], is_valid(answer.json)) == (False, True)


def searching(process):
    while process.poll() is None:
        family = psutil.Process(process.pid).children(recursive=True)
        try:
            if any(member.name() == "downward" for member in family):
                return family
        except psutil.NoSuchProcess:
            pass
        time.sleep(0.05)
    raise AssertionError(process.communicate())


@pytest.mark.parametrize(
    ("ending", "options", "status"),
    [
        ("timeout", ["--timeout", "8"], 3),
        (signal.SIGINT, [], 130),
        (signal.SIGINT, ["--engine", "fast-downward-opt"], 130),
        (signal.SIGTERM, [], 143),
        ("crash", [], 2),
    ],
)
@pytest.mark.slow
def test_however_a_search_ends_it_leaves_nothing_behind(taught, ending, options, status):
    start, goal = rearrangement(2, 22)
    scratch = taught.folder / "scratch"
    scratch.mkdir()
    before = set(taught.folder.rglob("*"))
    question = ("plan", typed(goal), "--scene", typed(start), "--optimal", "--json", *options)
    process = taught.start(*question, TMPDIR=str(scratch))
    family = searching(process)
    if ending == "crash":
        family[-1].kill()
    elif ending != "timeout":
        process.send_signal(ending)
    outcome = taught.finish(process, status)

    # One that was killed stays listed for a moment, until the system has reaped it.
    assert not psutil.wait_procs(family, timeout=3)[1]
    new_files = {path for path in set(taught.folder.rglob("*")) - before if path.is_file()}
    named = [outcome.json[key] for key in ("domain", "problem")] if ending == "timeout" else []
    assert new_files - {taught.workspace / "plans" / "last.json"} == set(map(Path, named))
    assert not list(scratch.iterdir())
    assert "unsolvable" not in outcome.out
