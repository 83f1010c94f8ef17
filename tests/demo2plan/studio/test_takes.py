"""Recording and dropping files."""

import json
import re

import pytest
from playwright.sync_api import expect

from devtools.tracker_files import Take, write_trc
from tests.demo2plan.studio.using import MARKUP, fake_camera, log_of, press
from tests.scenes import EVERY_MOVE, ONE_STACK, ScriptedMove, script

pytestmark = pytest.mark.slow


def test_a_file_that_is_dropped_again_changes_nothing(demo2plan, studio, browser, sample):
    found = demo2plan("add", sample, "--perceiver", "colour", "--json").json["demos"][0]
    names = {item["name"]: f"my-{item['name']}" for item in found["objects"]} | {"table": "table"}
    objects = [
        {"name": names[o["name"]], "box": o["box"], "on": names[found["initial_on"][o["name"]]]}
        for o in found["objects"]
    ]
    objects.append({"name": "tray", "kind": "surface", "box": [5, 5, 60, 40]})
    (demo2plan.folder / "boxes.json").write_text(json.dumps({"objects": objects}))
    demo2plan("add", sample, "--objects", "boxes.json", "--fact", "lighter my-red my-blue")
    stored = demo2plan.workspace / "demos" / "sample" / "demo.json"
    before = stored.read_bytes()

    page = browser(studio(demo2plan))
    page.locator("#file").set_input_files(sample)
    expect(page.locator(".job.done")).to_contain_text("already there, as sample")
    assert stored.read_bytes() == before
    assert list(demo2plan.workspace.glob("takes/*")) == []


def test_each_of_six_files_has_its_fate(demo2plan, studio, browser):
    scripts = [
        ONE_STACK,
        EVERY_MOVE,
        *(script(ScriptedMove("left", n, "red")) for n in ("green", "blue")),
    ]
    logs = [log_of(own, demo2plan.folder / f"log-{n}.csv") for n, own in enumerate(scripts)]
    files = [{"name": log.name, "mimeType": "", "buffer": log.read_bytes()} for log in logs]
    files.insert(2, {"name": f"{MARKUP}.mp4", "mimeType": "", "buffer": b"no"})
    files.append(files[0] | {"name": "copy.csv"})
    address = studio(demo2plan)
    page = browser(address)
    page.locator("#file").set_input_files(files)

    statuses = ["log-0: 1 move", "log-1: 3 moves", "not a video", "log-2", "log-3", "already there"]
    expect(page.locator(".job")).to_contain_text(statuses)
    expect(page.locator(".tiles b")).to_have_text([log.stem for log in logs])
    assert page.url == address
    assert str(demo2plan.folder) not in page.locator("main").inner_text()
    expect(page.locator("#takes")).to_have_count(0)


def test_a_text_file_is_refused_and_not_offered_again(demo2plan, studio, browser):
    page = browser(studio(demo2plan))
    page.locator("#file").set_input_files({"name": "notes.txt", "mimeType": "", "buffer": b"Milk"})
    expect(page.locator(".job.failed")).to_contain_text("notes.txt has no column")
    assert list(demo2plan.workspace.glob("takes/*")) == []


def test_a_take_that_the_studio_does_not_get_goes_to_the_downloads(
    demo2plan, studio, browser, sample
):
    page = browser(studio(demo2plan), *fake_camera(sample, demo2plan.folder / "camera.y4m")[0])
    page.expected_errors.append("ERR_FAILED")
    page.route("**/takes/*", lambda route: route.abort())
    press(page, "Use the webcam")
    press(page, "● Record")
    expect(page.locator("#clock")).to_have_text("2 s")
    with page.expect_download() as download:
        press(page, "■ Stop and learn")
    assert download.value.path().stat().st_size > 1000
    expect(page.locator(".job.failed")).to_contain_text("gone to your browser's downloads")


def test_a_trackers_file_is_dropped_and_its_hand_is_named(demo2plan, studio, browser):
    paths_m = Take.of(log_of(ONE_STACK, demo2plan.folder / "log.csv"), 30).paths_m
    paths_m["Probe"] = paths_m.pop("RightHand")
    page = browser(studio(demo2plan))
    assert ".trc" in page.locator("#file").get_attribute("accept")
    page.locator("#file").set_input_files(write_trc(Take(30, paths_m), demo2plan.folder))
    expect(page.locator(".job.failed")).to_contain_text('Fill in "Hands"')
    page.get_by_label("Hands").fill("Probe")
    press(page, "Learn from it")
    expect(page.locator("main")).to_contain_text("up is taken to be y")


def test_a_take_outlasts_the_reading_of_another_and_can_be_discarded(
    demo2plan, studio, browser, sample
):
    flags, _ = fake_camera(sample, demo2plan.folder / "camera.y4m")
    address = studio(demo2plan)
    page = browser(address, *flags)
    press(page, "Use the webcam")
    press(page, "● Record")
    page.locator("#file").set_input_files(log_of(ONE_STACK, demo2plan.folder / "earlier.csv"))
    expect(page.locator(".job.done")).to_contain_text("Read as earlier")
    expect(page.locator("#record")).to_have_text("■ Stop and learn")
    assert page.url == address

    press(page, "Discard the take")
    expect(page.locator("#clock")).to_have_text("Discarded.")
    assert list(demo2plan.workspace.glob("takes/*")) == []

    press(page, "● Record")
    page.wait_for_timeout(1500)
    press(page, "■ Stop and learn")
    page.locator(".job.running", has_text=re.compile("Reading|Finding")).get_by_text(
        "Cancel"
    ).click()
    expect(page.locator(".job.cancelled")).to_be_visible()
    expect(page.locator("#takes")).to_contain_text("take.webm")
    press(page, "Delete")
    expect(page.locator("#takes")).to_have_count(0)
