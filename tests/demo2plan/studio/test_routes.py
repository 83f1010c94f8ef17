"""The routes as a program uses them, with the forms of the first release."""

import json
import time

import psutil
import pytest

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


def test_the_first_releases_requests_still_work(demo2plan, studio, sample):
    found = demo2plan("add", sample, "--perceiver", "colour", "--json").json["demos"][0]
    address = studio(demo2plan)
    done(address, "/demos/sample/correct", old="red", new="ruby")
    done(address, "/demos/sample/correct", move="2", onto="ruby")
    objects = [
        {
            "name": o["name"].replace("red", "ruby"),
            "box": o["box"],
            "on": found["initial_on"][o["name"]],
        }
        for o in found["objects"]
    ]
    done(address, "/demos/sample/boxes", objects=objects)
    moves = demo2plan("demos", "sample", "--json").json["demos"][0]["moves"]
    assert [(m["object"], m["onto"]) for m in moves] == [("ruby", "blue"), ("green", "ruby")]

    done(address, "/demos/sample/overlay")
    assert done(address, "/run", goal="a on tray", surfaces="tray")["then"] == "/plan#result"
    done(address, "/run", goal="a on b", faults=["slip:a"], recover=False)
    assert len(list(demo2plan.workspace.glob("videos/*.mp4"))) == 2
    assert "not holding a" in done(address, "/ask", question="Why didn't you stack?")["text"]
    assert done(address, "/demos/sample/remove")["then"] == "/"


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
