"""From an empty workspace to a run in three dimensions, with no key pressed."""

import os
import re
import shutil
import socket
import time
from contextlib import closing

import pytest
from marionette_driver import By, Wait, errors
from marionette_driver.marionette import Marionette
from playwright.sync_api import expect

from tests.demo2plan.studio.using import fake_camera, press, thing

pytestmark = pytest.mark.slow


def test_a_real_clip_through_the_webcam_leads_to_a_plan_from_a_photo(
    demo2plan, studio, browser, data
):
    clip = data / "clips" / "more" / "v2s_peach_in_bowl.mp4"
    flags, length_s = fake_camera(clip, demo2plan.folder / "camera.y4m")
    page = browser(studio(demo2plan), *flags)
    press(page, "Use the webcam")
    press(page, "● Record")
    page.wait_for_timeout(1000 * (length_s + 0.5))
    press(page, "■ Stop and learn")
    expect(page.locator(".moves li select[name=onto] :checked")).to_contain_text(
        "into", timeout=240_000
    )
    page.get_by_role("button", name="▶ ").click()
    page.wait_for_function("() => document.querySelector('#player video').currentTime > 4")

    page.get_by_role("link", name="Do what I showed").click()
    press(page, "Take the scene from the webcam")
    press(page, "Take the photo")
    # The dish is so shallow that each take decides anew whether it gets a noun.
    dish = re.compile("bowl|container")
    expect(page.locator("#about-scene .box", has_text=dish)).to_be_visible()
    expect(page.locator("#board-scene .container.seen")).to_be_visible()
    press(page, "Plan")
    expect(page.locator("#result h2")).to_contain_text("A plan of 1 move")
    press(page, "Next →")
    expect(page.locator(".stage output")).to_contain_text("into")
    press(page, "Have the robot build it →")
    expect(page.locator("#result h2")).to_contain_text("reached the goal")
    expect(page.locator(".view .caption")).to_contain_text("let go")


def test_a_filmed_take_leads_to_names_rules_and_a_run_with_other_objects(
    demo2plan, studio, browser, data
):
    clip = data / "clips" / "longvil_vegetables.mp4"
    flags, length_s = fake_camera(clip, demo2plan.folder / "camera.y4m")
    page = browser(studio(demo2plan), *flags)
    press(page, "Use the webcam")
    press(page, "● Record")
    began_s = time.monotonic()
    page.wait_for_timeout(1000 * (length_s + 0.5))
    press(page, "■ Stop and learn")
    filmed_s = time.monotonic() - began_s
    expect(page.locator(".moves li")).to_have_count(2, timeout=240_000)
    assert float(page.locator(".timeline").get_attribute("data-duration")) == pytest.approx(
        filmed_s, abs=1
    )
    expect(page.locator(".moves li").first).to_contain_text("carrot from the table")
    places = page.locator(".moves li select[name=onto] :checked")
    expect(places).to_have_text(["into bowl", re.compile("left of banana|onto the table")])

    page.locator("#object-list").get_by_text("bowl").click()
    press(page, "Use “bowl”")
    press(page, "Save")
    expect(page.locator("#object-list")).to_contain_text("bowl container, bowl")
    page.get_by_role("link", name="See the rules").click()
    expect(page.locator("#rules")).to_contain_text("goes only into a bowl")

    page.get_by_role("link", name="Plan a new goal").click()
    page.get_by_text("As shown").click()
    press(page, "As take began")
    expect(thing(page.locator("#board-goal"), "bowl")).to_be_visible()
    page.locator("#palette [data-name=banana]").click()
    page.locator("#board-goal").get_by_role("button", name="Put it in bowl").click()
    expect(thing(page.locator("#board-goal"), "banana")).to_be_visible()
    press(page, "Plan")
    press(page, "Have the robot build it →")
    expect(page.locator("#result h2")).to_contain_text("reached the goal “banana in bowl")
    # In the clip the bowl is behind the banana, and the carrot is left of the bowl.
    viewer = page.locator("run-viewer")
    expect(viewer.locator("canvas")).to_be_visible()
    ahead, left = zip(
        *viewer.evaluate(
            """viewer => ["carrot", "bowl", "banana"].map(name =>
                viewer.run.bodies.find(body => body.name === name).keyframes[0].slice(1, 3))"""
        ),
        strict=True,
    )
    assert left[0] > left[1]
    assert ahead[1] > ahead[2]


@pytest.fixture
def firefox(screen, monkeypatch, tmp_path):
    """On a virtual screen, since headless Firefox has no WebGL."""
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not program and not os.environ.get("CI"):
        pytest.skip("needs Firefox")
    assert program, "In CI, Firefox must be installed."
    monkeypatch.setenv("DISPLAY", screen)
    with closing(socket.create_server(("127.0.0.1", 0))) as free:
        port = free.getsockname()[1]
    preferences = {
        "media.navigator.streams.fake": True,
        "media.navigator.permission.disabled": True,
    }
    driver = Marionette(
        port=port, bin=program, prefs=preferences, gecko_log=str(tmp_path / "firefox.log")
    )
    driver.start_session()
    yield driver
    driver.quit(in_app=False)
    driver.cleanup()


def test_the_main_loop_in_firefox(demo2plan, studio, firefox, sample):
    def find(selector, text=""):
        def found(driver):
            parts = driver.find_elements(By.CSS_SELECTOR, selector)
            return next((p for p in parts if p.is_displayed() and text in p.text), None)

        stale = (errors.StaleElementException, errors.NoSuchElementException)
        return Wait(firefox, 240, ignored_exceptions=stale).until(
            found, message=f"{selector}: {text}"
        )

    def holds(condition):
        Wait(firefox, 90).until(
            lambda driver: driver.execute_script(f"return {condition}"), message=condition
        )

    firefox.navigate(address := studio(demo2plan))
    find("#open-camera").click()
    find("#record").click()
    find("#clock", "2 s")
    find("#record").click()
    find("#why-nothing", "no hand was seen")

    firefox.navigate(address)
    firefox.find_element(By.ID, "file").send_keys(str(sample))
    find(".moves li", "red from the table")
    holds("document.querySelector('#player video').readyState >= 2")
    find(".frame [data-object=red]")

    find("a", "Do what I showed").click()
    find("#board-goal .thing")
    find("[aria-label='Clear the goal']").click()
    holds("!document.querySelector('#board-goal .thing')")
    for name, place in (("blue", "the table"), ("red", "blue")):
        find(f"#palette [data-name={name}]").click()
        find(f"#board-goal [aria-label='Put it on {place}']").click()
        find(f"#board-goal [data-name={name}]")
    find("#task button.main", "Plan").click()
    find("#result h2", "A plan of 1 move for “red on blue on table”")
    find("#result button", "Have the robot build it").click()
    find("#result h2", "reached the goal")
    find(".view canvas")
    find(".view .caption", "let go of red")
    find("[data-example]", "Why did you move red?").click()
    find("#ask .job", "because the goal needs")
