"""A demonstration's page."""

import re

import av
import pytest
from playwright.sync_api import expect

from devtools.tasks import cases
from devtools.tasks.demonstrator import Tracker
from tests.demo2plan.studio.using import (
    MARKUP,
    answered_late,
    draw_box,
    go,
    on_picture,
    press,
    thing,
    wait_until_idle,
)
from tests.tasks.showing import hand_with

pytestmark = pytest.mark.slow


@pytest.fixture
def page(taught, studio, browser):
    return browser(studio(taught), path="demos/moves")


def moves_of(command, name):
    return [
        (m["object"], m["onto"]) for m in command("demos", name, "--json").json["demos"][0]["moves"]
    ]


def test_quick_clicks_drop_just_the_moves_that_were_clicked(taught, page):
    drops = page.get_by_role("button", name="Drop")
    drops.evaluate_all("([first, second]) => { first.click(); second.click(); }")
    expect(page.locator(".moves li")).to_have_count(1)
    assert moves_of(taught, "moves") == [("green", "table")]

    page.get_by_role("button", name="Undo the last").dblclick(delay=150)
    expect(page.locator(".moves li")).to_have_count(2)
    wait_until_idle(page)
    assert moves_of(taught, "moves") == [("green", "red"), ("green", "table")]

    # So slow a double click that the next row has moved up under the pointer.
    drops.first.click()
    expect(page.locator(".moves li")).to_have_count(1)
    drops.first.dispatch_event("click", {"detail": 2})
    wait_until_idle(page)
    assert moves_of(taught, "moves") == [("green", "table")]


def test_a_move_is_played_though_it_is_asked_for_before_the_tracks_have_come(page):
    last = page.locator(".moves li").last
    expect(page.locator(".frame [data-object=red]")).to_be_visible()
    with answered_late(page, "**/tracks.json"):
        with page.expect_request("**/tracks.json"):
            page.reload()
        last.get_by_role("button", name="▶ ").click()
    start_s = float(last.get_attribute("data-start"))
    page.wait_for_function("s => document.querySelector('play-bar').time > s", arg=start_s)


def test_mending_one_row_leaves_the_others_as_they_were_set(taught, page):
    page.get_by_label("Where move 3 went").select_option("blue")
    page.get_by_text("Add a missed move").click()
    page.get_by_label("Seconds at which").fill("2.5")
    page.get_by_label("Where move 1 went").select_option("table")
    page.locator(".moves li").first.get_by_role("button", name="Mend").click()
    expect(page.locator("#mends")).to_contain_text("red went to the table")
    expect(page.get_by_label("Where move 3 went")).to_have_value("blue")
    expect(page.get_by_label("Seconds at which")).to_have_value("2.5")

    press(page, "Undo the last")
    expect(page.get_by_label("Where move 1 went")).to_have_value("blue")
    go(page, "Domain")
    expect(page.locator("#last-change")).to_contain_text("when a mend of moves was undone")


def test_an_impossible_move_is_marked_as_set_aside_and_loses_no_block(taught, page):
    second_s = taught("demos", "moves", "--json").json["demos"][0]["moves"][1]["release_s"]
    page.get_by_text("Add a missed move").click()
    page.get_by_label("The object of the missed move").select_option("blue")
    page.get_by_label("Where it went").select_option("green")
    page.get_by_label("Seconds at which").fill(f"{second_s + 0.9:.1f}")
    press(page, "Add the move")

    inserted = page.locator(".moves li", has_text="3. blue")
    expect(inserted.locator(".verdict")).to_have_text("Set aside")
    expect(inserted).to_contain_text("Nothing is learned from this move")
    expect(page.locator(".moves .verdict").first).to_have_text("Learned")
    expect(page.locator("#story .impossible").first).to_contain_text("This cannot be")
    for slide in page.locator("#story li").all():
        for name in ("red", "green", "blue"):
            expect(thing(slide, name)).to_be_visible()


def test_objects_are_named_on_the_picture_and_errors_end_with_their_cause(taught, page):
    page.locator(".frame [data-object=red] rect").click()
    page.get_by_label("Name", exact=True).fill(MARKUP)
    press(page, "Save")
    expect(page.locator(".job.failed")).to_contain_text(f"'{MARKUP}' cannot be a name")
    page.get_by_label("Name", exact=True).fill("Ruby")
    page.get_by_label("Type", exact=True).fill("gem")
    press(page, "Save")
    expect(page.locator("#object-list")).to_contain_text("ruby block, gem")
    expect(page.locator(".frame")).to_contain_text("ruby")

    page.locator("#object-list").get_by_text("ruby").click()
    page.get_by_label("Kind", exact=True).select_option("surface")
    press(page, "Save")
    expect(page.locator(".job.failed")).to_contain_text("a surface stays where it is")
    taught("correct", "moves", "--kind", "blue=surface")
    expect(page.locator("#object-list")).to_contain_text("blue surface")
    expect(page.locator(".job.failed")).to_have_count(0)

    press(page, "Remove this demonstration")
    expect(page.get_by_text("None yet")).to_be_visible()
    told = page.locator("#demos .job.done").inner_text()
    assert (taught.folder / re.search(r"files are in (\S+)", told)[1] / "source.csv").is_file()


def test_a_tray_boxed_over_a_false_block_takes_its_place(demo2plan, studio, browser, sample):
    found = demo2plan("add", sample, "--perceiver", "colour", "--json").json["demos"][0]
    demo2plan("correct", "sample", "--rename", "red=ruby")
    demo2plan("correct", "sample", "--move", 2, "--drop")
    left, top, right, bottom = next(o["box"] for o in found["objects"] if o["name"] == "blue")
    page = browser(studio(demo2plan), path="demos/sample")
    video = page.locator("#player video")
    expect(video).to_have_js_property("readyState", 4)
    video.evaluate("video => video.isTheSame = true")

    draw_box(page, left - 12, top - 4, right + 12, bottom + 8)
    expect(page.locator("#overlaps")).to_contain_text("This box lies over blue")
    expect(page.get_by_label("What blue is")).to_have_value("replaces")
    page.keyboard.type("tray")
    page.get_by_label("Kind", exact=True).select_option("surface")
    press(page, "Add, and read again")
    expect(page.locator(".job.done")).to_contain_text("Read again: 1 move.")
    assert moves_of(demo2plan, "sample") == [("ruby", "tray")]
    expect(page.locator(".frame [data-object=tray]")).to_be_visible()
    expect(video).to_have_js_property("isTheSame", True)

    stacking = page.locator(".track .stack").first
    stacking.press("Enter")
    seen_s = video.evaluate("video => video.currentTime")
    assert abs(seen_s - float(stacking.get_attribute("data-seek"))) < 0.1 < seen_s


def test_a_click_outlines_a_missed_object_in_a_video_that_browsers_cannot_play(
    demo2plan, studio, browser, sample
):
    with av.open(str(sample)) as source, av.open(str(demo2plan.folder / "old.avi"), "w") as copy:
        stream = copy.add_stream("mjpeg", source.streams.video[0].average_rate, {"qmax": "3"})
        stream.width, stream.height = source.streams.video[0].width, source.streams.video[0].height
        stream.pix_fmt = "yuvj420p"
        for frame in source.decode(video=0):
            copy.mux(stream.encode(av.VideoFrame.from_image(frame.to_image())))
        copy.mux(stream.encode())
    found = demo2plan("add", "old.avi", "--perceiver", "colour", "--json").json["demos"][0]
    box = next(item["box"] for item in found["objects"] if item["name"] == "red")
    demo2plan("correct", "old", "--forget", "red")
    page = browser(studio(demo2plan), path="demos/old")
    expect(page.locator("#player video")).to_have_attribute("src", re.compile("^/files/"))
    expect(page.locator("#player video")).to_have_js_property("readyState", 4)

    page.mouse.click(*on_picture(page, (box[0] + box[2]) / 2, (box[1] + box[3]) / 2))
    expect(page.get_by_label("Name", exact=True)).to_have_value("red")
    outlined = map(int, page.get_by_label("Box", exact=True).input_value().split(","))
    assert list(outlined) == pytest.approx(box, abs=8)
    page.keyboard.press("Enter")
    expect(page.locator(".moves li")).to_have_count(2)


def test_a_mend_follows_its_object_to_a_new_box_and_name(demo2plan, studio, browser, sample):
    found = demo2plan("add", sample, "--perceiver", "colour", "--json").json["demos"][0]
    demo2plan("correct", "sample", "--move", 2, "--onto", "table", "--fact", "wooden green")
    demo2plan("correct", "sample", "--type", "green=fruit")
    mended = moves_of(demo2plan, "sample")
    page = browser(studio(demo2plan), path="demos/sample")
    draw_box(page, *(edge + 2 for edge in found["objects"][1]["box"]))
    expect(page.get_by_label("What green is")).to_have_value("replaces")
    page.get_by_label("Name", exact=True).fill("a)b")
    press(page, "Add, and read again")
    expect(page.locator("#object .job.failed")).to_contain_text("cannot be a name")

    page.get_by_label("Name", exact=True).fill("Lime cube")
    press(page, "Add, and read again")
    expect(page.locator("#mends")).to_contain_text("It was read again, with lime-cube")
    assert moves_of(demo2plan, "sample") == [("red", "blue"), ("lime-cube", "table")]
    expect(page.locator("#facts")).to_have_value("wooden lime-cube")
    expect(page.locator("#object-list")).to_contain_text("lime-cube block, fruit")
    press(page, "Undo the last")
    expect(page.locator("#facts")).to_have_value("wooden green")
    assert moves_of(demo2plan, "sample") == mended


def test_undo_takes_back_the_facts_and_leaves_the_move_before_them(taught, page):
    page.get_by_text("Add a missed move").click()
    page.get_by_label("The object of the missed move").select_option("green")
    page.get_by_label("Seconds at which it was let go").fill("0.9")
    press(page, "Add the move")
    expect(page.locator(".moves li")).to_have_count(4)
    page.locator("#facts").fill("wooden red")
    press(page, "Set the facts")
    expect(page.locator(".job.done")).to_contain_text("Mended: Its facts are: wooden red.")
    press(page, "Undo the last")
    expect(page.locator(".job.done")).to_contain_text("Undone: Its facts are")
    (demo,) = taught("demos", "--json").json["demos"]
    assert (len(demo["moves"]), demo["facts"]) == (4, [])
    expect(page.locator("#facts")).to_have_value("")
    press(page, "Redo")
    expect(page.locator("#facts")).to_have_value("wooden red")

    page.locator("#object-list").get_by_text("red").click()
    press(page, "It is no object")
    expect(page.locator(".job.done")).to_contain_text("That ends 1 fact")


def test_a_drop_that_is_cancelled_at_once_is_told_truly(taught, page):
    page.get_by_role("button", name="Drop").last.click()
    page.locator(".job.running button").click()
    said = page.locator(".job.cancelled, .job.done").inner_text()
    assert len(moves_of(taught, "moves")) == (3 if "Cancelled" in said else 2)


def test_changes_of_state_survive_a_start_that_is_set_back_and_can_be_mended(
    demo2plan, studio, browser
):
    cases.drawer(hand := hand_with())
    demo2plan("add", hand.write(demo2plan.folder / "drawer.csv"))
    page = browser(studio(demo2plan), path="demos/drawer")
    page.get_by_text("Add a missed move").click()
    start, events = page.locator("#start").input_value(), page.locator(".moves li[id^=change]")
    for text, count in [(f"{start}, drawer is open", 1), (start, 2)]:
        page.locator("#start").fill(text)
        press(page, "Set the start")
        expect(events).to_have_count(count)
    time_s = demo2plan("demos", "--json").json["demos"][0]["events"][1]["time_s"]
    events.last.get_by_role("button", name="Drop").click()
    expect(events).to_have_count(1)
    page.locator("#change").fill("drawer is not open")
    page.get_by_label("The second in which the state changed").fill(str(time_s))
    press(page, "Add the change")
    expect(events).to_have_count(2)


def test_a_doubt_about_a_move_stands_on_that_moves_card(demo2plan, studio, browser):
    cases.bridge(hand := hand_with())
    demo2plan("add", hand.write(demo2plan.folder / "bridge.csv", Tracker(has_sizes=False)))
    page = browser(studio(demo2plan), path="demos/bridge")
    expect(page.locator(".moves .verdict")).to_have_text(["Learned, with a doubt", "Learned"])
    expect(page.locator(".moves li").first).to_contain_text("beam is taken to lie across")


def test_a_change_of_state_is_marked_and_played_like_a_move(demo2plan, studio, browser):
    (hand := hand_with("lamp", "book")).touch("lamp", ("lamp", "lit", True))
    demo2plan("add", hand.write(demo2plan.folder / "lamp.csv"))
    page = browser(studio(demo2plan), path="demos/lamp")
    expect(page.locator("#moves > h2")).to_have_text("1 change of state")
    label = page.locator(".frame [data-object=lamp]")
    expect(label).to_have_text("lamp")
    page.get_by_role("button", name="▶ ").click()
    expect(label).to_have_text("lamp (lit)")
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_visible()
    page.locator(".timeline .mark").click()
    assert page.evaluate("document.querySelector('play-bar').time") == pytest.approx(
        hand.events[0].time_s, abs=0.1
    )


def test_moves_can_be_given_to_a_take_in_which_no_hand_was_seen(taught, studio, browser):
    lines = (taught.workspace / "demos" / "moves" / "source.csv").read_text().splitlines()
    (log := taught.folder / "gloved.csv").write_text("\n".join(x for x in lines if "hand" not in x))
    page = browser(studio(taught))
    page.locator("#file").set_input_files(log)
    page.get_by_label("The object of the missed move").select_option("red")
    page.get_by_label("Where it went").select_option("blue")
    page.get_by_label("Seconds at which").fill("3")
    press(page, "Add the move")
    expect(page.locator(".moves .verdict")).to_have_text(["Learned"])
