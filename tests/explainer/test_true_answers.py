"""Answers about simulated runs, held against the stored poses and not against the record."""

import json

import pytest

from benchmarks.planning import teach_rearranging
from demo2plan import Project
from demo2plan.services.records import animation_path
from demo2plan.workspace.storage import load
from devtools.questions import CUBES, TASKS, checks_of, generated_run
from devtools.replay import Replay
from devtools.tasks.robot_cases import taught
from world_model.animation import Animation

SLOW = [pytest.param(task, seed, marks=pytest.mark.slow) for task in TASKS for seed in (1, 2)]


@pytest.fixture
def cubes(tmp_path):
    return Project(teach_rearranging(tmp_path))


@pytest.mark.parametrize(("task", "seed"), [("push", 0), *SLOW])
def test_generated_questions_about_a_generated_run(tmp_path, task, seed):
    project = Project(teach_rearranging(tmp_path) if task == CUBES else taught(task, tmp_path))
    checks = list(checks_of(generated_run(project, task, seed, tmp_path), seed))
    assert {check.did for check in checks} == {True, False}
    assert not list(filter(None, (check.fault_in(project) for check in checks)))


def test_a_slip_is_a_fall_and_being_put_back_is_none(cubes):
    run = cubes.run("a on b on c", faults=["undo:b", "slip:a"])
    checks = list(checks_of(run, 0))
    assert not list(filter(None, (check.fault_in(cubes) for check in checks)))
    assert [cubes.ask(f"Did {name} fall?").did for name in "abc"] == [True, False, False]
    assert cubes.ask("Did someone move b?").step == 5

    # The judge does not follow the record: with the events left out, it objects.
    record = json.loads(run.record.read_text())
    run.record.write_text(json.dumps(record | {"events": []}))
    assert any(check.fault_in(cubes) for check in checks if " fall" in check.question)


@pytest.mark.slow
@pytest.mark.parametrize(
    "options", [{"faults": ["offset:b:1.9,0,0", "offset:a:1.9,0,0"]}, {"noise_cm": 1.5, "seed": 3}]
)
def test_an_error_is_blamed_on_the_step_in_which_the_picture_shows_it(cubes, options):
    run = cubes.run("a on b on c", recover=False, prevent=False, **options)
    replay = Replay(load(animation_path(run.record), Animation), [])
    assert run.failures[0].causes
    assert cubes.ask(f"Did you misplace {run.failures[0].causes[0].object}?").did
    assert not cubes.ask("Was c placed off-centre?").did
    for cause in (cause for cause in run.failures[0].causes if cause.variable == "right_cm"):
        step, below = run.steps[cause.step - 1], {"a": "b", "b": "c"}[cause.object]
        frames = range(replay.frame(step.start_s), replay.frame(step.end_s))
        last = max(frame for frame in frames if replay.carried[cause.object][frame]) + 1
        aside_m = replay.centres_m(cause.object)[last, 1] - replay.centres_m(below)[last, 1]
        assert abs(100 * aside_m) == pytest.approx(cause.error_cm, abs=0.3)


@pytest.mark.slow
def test_changes_of_state_are_told_by_their_own_verbs(demo2plan, data):
    tasks = data / "tasks"
    demo2plan("add", tasks / "drawer.csv", tasks / "lamp.csv", tasks / "wipe.csv")
    goals = json.loads((tasks / "goals.json").read_text())
    for task in ("lamp", "wipe", "drawer"):
        told = demo2plan("run", goals[task]["goal"], "--scene", tasks / f"{task}.scene.json").out
        assert task != "lamp" or 'seconds. That takes "glowing" on trust.' in told
    project = Project(demo2plan.workspace)
    assert {"open locker", "shut locker"} < {s.english for s in project.contents().run.steps}
    for question, did, words in [
        ("Why did you close the locker?", True, "because the goal needs locker shut"),
        ("Why did you open the locker?", True, "so that I could put pen in locker"),
        ("Did you touch the locker?", True, "Yes."),
        ("Was the locker open when you put the pen in?", True, "locker was open"),
        ("Is the locker open?", False, "locker was shut"),
        ("Did you turn off the torch?", False, "I switched on torch"),
        ("Is the bulb on?", True, "on trust"),
        ("Why did you wipe the desk?", True, "I cleaned desk with rag"),
        ("Why did you pick up the rag?", True, "to use it on desk"),
    ]:
        found = project.ask(question)
        assert (found.did, words in found.text) == (did, True), (question, found.text)
