"""The routes without a browser."""

import json
import time

import psutil
import pytest

from demo2plan import Project
from tests.demo2plan.studio.test_guards import request

pytestmark = pytest.mark.slow


def started(address, path, **form):
    status, answer = request(address, path, "POST", json.dumps(form))
    assert status == 200, answer
    return json.loads(answer)["number"]


def job(address, number):
    return next(
        j for j in json.loads(request(address, "/state")[1])["jobs"] if j["number"] == number
    )


def ended(address, number):
    while (found := job(address, number))["state"] == "running":
        time.sleep(0.05)
    return found


def done(address, path, **form):
    found = ended(address, started(address, path, **form))
    assert found["state"] == "done", found["notes"]
    return found


def test_a_mend_that_is_cancelled_is_told_as_it_turned_out(taught, studio):
    address, project = studio(taught), Project(taught.workspace)
    release_s = project.demos()[0].shown.moves[2].release_s
    drop, outcomes = {"block": "green", "release_s": release_s, "drop": True}, set()
    stored = taught.workspace / "demos" / "moves" / "demo.json"
    for waits in (False, True, True):
        before = stored.read_bytes()
        number = started(address, "/demos/moves/correct", **drop)
        while waits and stored.read_bytes() == before:
            time.sleep(0.001)
        request(address, f"/jobs/{number}/end", "POST")
        jobs = {j["number"] for j in json.loads(request(address, "/state")[1])["jobs"]}
        state = ended(address, number)["state"] if number in jobs else "done"
        outcomes.add(state)
        assert len(project.demos()[0].moves) == {"cancelled": 3, "done": 2}[state]
        if state == "done":
            project.correct("moves", undo=True)
    assert outcomes == {"cancelled", "done"}


def test_cancelling_ends_the_planner_and_removes_its_folder(taught, studio, monkeypatch):
    (scratch := taught.folder / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    address = studio(taught)
    names = [f"b{number}" for number in range(30)]
    scene = ", ".join(" on ".join(names[start::3]) for start in range(3))
    goal = ", ".join(" on ".join(names[start::4]) for start in range(4))
    hard = {"goal": goal, "scene": scene, "optimal": True}
    number = started(address, "/plan", **hard)
    assert started(address, "/plan", **hard) == number

    def planners():
        return [p for p in psutil.process_iter(["cwd"]) if str(scratch) in (p.info["cwd"] or "")]

    while not planners():
        assert job(address, number)["state"] == "running"
        time.sleep(0.05)
    request(address, f"/jobs/{number}/end", "POST")
    assert ended(address, number)["state"] == "cancelled"
    assert (planners(), list(scratch.iterdir())) == ([], [])
    done(address, "/plan", goal="a on b")
