"""Work that ends after the user has gone on to something else leaves that alone."""

import re

import pytest
from playwright.sync_api import expect

from tests.demo2plan.studio.using import (
    answered_late,
    draw_box,
    on_picture,
    plan,
    press,
    wait_until_idle,
)

pytestmark = pytest.mark.slow


@pytest.fixture
def logged(taught, studio, browser):
    page = browser(studio(taught), path="demos/moves")
    expect(page.locator(".frame [data-object=red]")).to_be_visible()
    return page


@pytest.fixture
def filmed(demo2plan, studio, browser, sample):
    demo2plan("add", sample, "--perceiver", "colour")
    page = browser(studio(demo2plan), path="demos/sample")
    expect(page.locator(".frame [data-object=red]")).to_be_visible()
    return page


def field(page, label):
    return page.get_by_label(label, exact=True)


def choose(page, name):
    page.locator(f"#object-list [data-object={name}]").click()


def add_surface(page, name, box):
    draw_box(page, *box)
    field(page, "Name").fill(name)
    field(page, "Kind").select_option("surface")
    press(page, "Add, and read again")


def test_a_save_does_not_close_the_form_of_the_next_object(logged):
    with answered_late(logged, "**/describe"):
        choose(logged, "red")
        field(logged, "Type").fill("gem")
        press(logged, "Save")
        expect(logged.locator("#object-list")).to_contain_text("red block, gem")
        choose(logged, "blue")
        field(logged, "Type").fill("ice")
    wait_until_idle(logged)
    assert logged.locator("#object").is_visible()
    press(logged, "Save")
    expect(logged.locator("#object-list")).to_contain_text("blue block, ice")
    expect(logged.locator("#object")).to_be_hidden()


def test_the_form_shows_an_object_as_it_is_listed_though_its_tracks_come_late(taught, logged):
    choose(logged, "red")
    with answered_late(logged, "**/tracks.json"):
        taught("correct", "moves", "--kind", "blue=surface")
        expect(logged.locator("#object-list")).to_contain_text("blue surface")
        choose(logged, "blue")
        assert logged.locator("#object").is_hidden()
    expect(logged.locator("#object")).to_be_visible()
    assert field(logged, "Kind").input_value() == "surface"


def test_objects_can_be_added_and_named_while_the_video_is_read_again(filmed):
    with answered_late(filmed, "**/boxes"):
        add_surface(filmed, "tray", (20, 20, 80, 60))
        add_surface(filmed, "mat", (120, 20, 180, 60))
        expect(filmed.locator("#object")).to_be_hidden()
        choose(filmed, "red")
        field(filmed, "Name").fill("ruby")
    expect(filmed.locator("#object-list")).to_contain_text("mat surface")
    wait_until_idle(filmed)
    expect(filmed.locator("#staged")).to_be_hidden()
    press(filmed, "Save")
    expect(filmed.locator("#object-list")).to_contain_text("ruby block")
    expect(filmed.locator("#object-list")).to_contain_text("tray surface")


def test_a_late_outline_does_not_take_over_the_form(demo2plan, filmed):
    objects = demo2plan("demos", "sample", "--json").json["demos"][0]["objects"]
    left, top, right, bottom = next(item["box"] for item in objects if item["name"] == "red")
    demo2plan("correct", "sample", "--forget", "red")
    expect(filmed.locator(".frame [data-object=red]")).to_have_count(0)
    with answered_late(filmed, "**/point"):
        filmed.mouse.click(*on_picture(filmed, (left + right) / 2, (top + bottom) / 2))
        choose(filmed, "blue")
        field(filmed, "Name").fill("sky")
    wait_until_idle(filmed)
    assert filmed.locator(".job.failed").count() == 0
    assert field(filmed, "Name").input_value() == "sky"


def test_a_plan_takes_the_focus_only_if_the_user_has_not_moved_it(taught, studio, browser):
    page = browser(studio(taught), path="plan")
    plan(page, "red on green")
    expect(page.locator("#result")).to_be_focused()
    with answered_late(page, "**/plan"):
        plan(page, "blue on red")
        page.locator("#goal").focus()
    wait_until_idle(page)
    assert page.evaluate("document.activeElement.id") == "goal"


def test_looks_at_the_jobs_do_not_pile_up_behind_a_slow_one(logged):
    with answered_late(logged, "**/state"):
        logged.evaluate(
            """async () => {
                const { end } = await import("/static/jobs.js");
                performance.clearResourceTimings();
                window.count = (path) => performance.getEntriesByName(origin + path).length;
                const ended = Array.from({ length: 40 }, () => end({ number: 0 }));
                window.looks = Promise.all(ended).then(() => count("/state"));
            }"""
        )
        logged.wait_for_function("() => count('/jobs/0/end') === 40")
    assert 1 <= logged.evaluate("looks") < 10


def test_a_button_works_as_soon_as_it_shows_though_its_script_comes_late(logged):
    def slowly(route):
        logged.wait_for_timeout(2000)
        route.continue_()

    logged.route("**/overlay.js", slowly)
    logged.reload(wait_until="commit")
    logged.get_by_role("button", name="▶ ").first.click()
    expect(logged.locator("play-bar output")).to_have_text(re.compile("^[1-9]"), timeout=20_000)


def test_a_refusal_goes_with_the_reading_that_was_its_cause(filmed):
    filmed.expected_errors.append("status of 400")
    add_surface(filmed, "tray", (20, 20, 80, 60))
    expect(filmed.locator(".job.running")).to_be_visible()
    filmed.get_by_role("button", name="Drop").first.click()
    expect(filmed.locator(".job.failed")).to_contain_text("being read again")
    expect(filmed.locator("#object-list")).to_contain_text("tray surface")
    expect(filmed.locator(".job.failed")).to_have_count(0)


def test_poses_that_come_after_their_view_has_gone_are_let_be(taught, studio, browser):
    taught("run", "blue on green")
    page = browser(address := studio(taught))
    with answered_late(page, "**/poses.json"):
        with page.expect_request("**/poses.json"):
            page.goto(f"{address}run")
        taught("plan", "red on blue")
        expect(page.locator("#result summary")).to_contain_text("An earlier run")
    wait_until_idle(page)
    expect(page.locator("run-viewer canvas")).to_have_count(1)
