"""The Plan page."""

import pytest
from playwright.sync_api import expect

from devtools.tasks.table_laying import show_one_place
from tests.demo2plan.studio.using import (
    above,
    drag,
    go,
    log_of,
    plan,
    press,
    thing,
    towers,
    type_task,
    unfold,
)
from tests.scenes import EVERY_MOVE, ONE_STACK
from tests.tasks.showing import hand_with

pytestmark = pytest.mark.slow


@pytest.fixture
def page(taught, studio, browser):
    return browser(studio(taught), path="plan")


def test_the_towers_that_are_drawn_are_those_that_are_planned(page):
    plan(page, "green on red, yellow on blue", "red on green on blue on yellow")
    drawn = towers(page.locator("#board-goal"))
    assert drawn == ["green on red", "yellow on blue"]
    assert towers(page.locator("#result .slides li").last) == drawn

    unfold(page, "Kinds")
    page.get_by_label("Towers stand on the table").uncheck()
    expect(page.locator("#board-goal .unplaced")).to_have_text(["anywhere", "anywhere"])
    expect(page.locator("#unplanned")).to_be_visible()
    expect(page.get_by_role("button", name="Have the robot build it")).to_be_hidden()


def test_a_name_that_was_never_shown_is_asked_about(taught, page):
    type_task(page, "red on gren on mat")
    press(page, "Plan")
    expect(page.locator(".job.failed")).to_contain_text("First answer the question")
    expect(page.locator(".question b")).to_have_text(["What is “gren”?", "What is “mat”?"])
    expect(page.get_by_label("The kind of mat")).to_have_value("")
    assert not (taught.workspace / "plans").exists()

    page.get_by_role("button", name="I meant green").press("Enter")
    expect(page.locator("#goal")).to_have_value("red on green on mat")
    expect(page.get_by_role("button", name="A block")).to_be_focused()
    page.get_by_role("button", name="A surface").press("Enter")
    expect(page.get_by_role("button", name="Plan", exact=True)).to_be_focused()
    expect(page.get_by_label("The kind of mat")).to_have_value("surface")
    expect(page.locator(".job.failed")).to_have_count(0)
    plan(page, "blue on red", "red on mat, green on mat, blue")
    for slide in page.locator("#result .slides li").all():
        assert slide.locator(".thing.surface").all_inner_texts() == ["mat"]
    assert page.locator("#result .slides li").count() == 2


def test_what_is_let_go_above_a_tower_or_a_bowl_lands_there(page):
    type_task(page, "green on blue on table")
    board = page.locator("#board-goal")
    expect(thing(board, "green")).to_be_visible()
    drag(
        page, page.locator("#palette [data-name=red]"), *above(thing(board, "green")), lets_go=False
    )
    expect(board.locator("[data-is-aimed]")).to_have_text("on green")
    expect(page.locator("#ghost")).to_have_text("red")
    page.mouse.up()
    expect(page.locator("#goal")).to_have_value("red on green on blue on table")

    drag(page, page.locator("#palette [data-name=bowl]"), *above(board.locator(".spot"), -10))
    expect(thing(board, "bowl")).to_be_visible()
    drag(page, thing(board, "red"), *above(thing(board, "bowl"), 60))
    expect(page.locator("#goal")).to_have_value("green on blue on table, red in bowl on table")

    thing(board, "green").press("Enter")
    board.get_by_role("button", name="Put it on the table").press("Enter")
    expect(thing(board, "green")).to_have_attribute("aria-label", "green on the table")
    page.locator("#palette [data-name=purple]").press("Enter")
    board.get_by_role("button", name="Put it on blue and green").press("Enter")
    expect(thing(board, "purple")).to_have_attribute("aria-label", "purple on blue and green")
    thing(board, "purple").press("Delete")
    expect(thing(board, "purple")).to_have_count(0)


def test_teaching_the_missing_move_leads_back_to_the_goal_with_its_plan(demo2plan, studio, browser):
    demo2plan("add", log_of(ONE_STACK, demo2plan.folder / "stack.csv"))
    page = browser(studio(demo2plan), path="plan")
    plan(page, "blue on red", "red on blue")
    expect(page.locator("#result h2")).to_contain_text("No plan")
    page.get_by_role("link", name="Record it now").click()
    expect(page.locator("#advice")).to_contain_text("1. red onto the table")

    page.locator("#file").set_input_files(log_of(EVERY_MOVE, demo2plan.folder / "more.csv"))
    page.wait_for_url("**/demos/more")
    expect(page.locator("#waiting")).to_contain_text("“blue on red” now has a plan")
    page.get_by_role("link", name="Back to the goal").click()
    expect(page.locator("#result h2")).to_contain_text("A plan of 2 moves")
    expect(page.locator("#goal")).to_have_value("blue on red")

    demo2plan("remove", "more")
    expect(page.locator("#result h2")).to_contain_text("No plan")
    demo2plan("plan", "green on red")
    expect(page.locator("#goal")).to_have_value("green on red")


def test_a_goal_that_is_not_planned_yet_is_kept_across_pages(page):
    type_task(page, "blue on red")
    expect(thing(page.locator("#board-goal"), "blue")).to_be_visible()
    go(page, "Domain")
    go(page, "Run")
    expect(page.locator("#task h1")).to_contain_text("“blue on red”")


def test_states_and_types_are_set_beside_the_boards(demo2plan, studio, browser, data):
    demo2plan("add", data / "tasks" / "drawer.csv")
    page = browser(studio(demo2plan), path="plan?like=drawer")
    expect(page.locator("#board-scene .badge")).to_have_text(["not open"])
    unfold(page, "Kinds")
    page.get_by_label("Whether drawer is open in the goal").select_option("open")
    expect(page.locator("#board-goal .badge")).to_have_text(["open"])
    press(page, "Plan")
    expect(page.locator("#result h2")).to_contain_text("drawer is open")
    expect(page.locator("#result .slides li").last.locator(".badge")).to_have_text(["open"])


def test_facts_of_an_earlier_task_blank_no_board(page):
    type_task(page, "red on green")
    unfold(page, "Kinds")
    page.get_by_label("Your own facts").fill("lighter red green, wooden")
    plan(page, "blue on yellow")
    assert towers(page.locator("#board-goal")) == ["blue on yellow"]
    expect(page.get_by_text("The scene has no green or red.")).to_be_visible()


def test_a_thing_is_dragged_to_a_side_of_another(demo2plan, studio, browser):
    show_one_place(hand := hand_with())
    demo2plan("add", hand.write(demo2plan.folder / "laying.csv"))
    page = browser(studio(demo2plan), path="plan")
    type_task(page, "plate on mat")
    board = page.locator("#board-goal")
    expect(thing(board, "plate")).to_be_visible()
    box = thing(board, "plate").bounding_box()
    fork = page.locator("#palette [data-name=fork]")
    drag(page, fork, box["x"] - 3, box["y"] + box["height"] / 2, lets_go=False)
    expect(board.locator("[data-is-aimed]")).to_have_text("left of plate")
    page.mouse.up()
    expect(page.locator("#goal")).to_have_value("plate on mat, fork left of plate")
    page.locator("#palette [data-name=knife]").press("Enter")
    board.get_by_role("button", name="Put it right of plate").press("Enter")
    expect(thing(board, "knife")).to_be_visible()
    press(page, "Plan")
    last = page.locator("#result .slides li").last
    expect(last.locator(".badge")).to_have_text(["left of plate", "right of plate"])
    lefts = [thing(last, name).bounding_box()["x"] for name in ("fork", "plate", "knife")]
    assert lefts == sorted(lefts)


def test_a_name_that_the_palette_offers_is_not_asked_about(page):
    type_task(page, "red on tray, green on tray")
    expect(page.locator("#board-goal .thing.surface")).to_have_text("tray")
    expect(page.locator(".question")).to_have_count(0)


def test_a_bad_photos_error_goes_once_the_scene_is_given_otherwise(page):
    photo = {"name": "table.jpg", "mimeType": "image/jpeg", "buffer": b"no"}
    page.get_by_label("A photo of the scene").set_input_files(photo)
    expect(page.locator(".job.failed")).to_contain_text("table.jpg")
    page.locator("#scene").fill("red on green")
    expect(page.locator(".job.failed")).to_have_count(0)


@pytest.mark.parametrize("width_px", [360, 1280])
def test_a_menu_of_long_names_stays_in_the_window(taught, studio, browser, width_px):
    demos = taught.workspace / "demos"
    (demos / "moves").rename(demos / ("stacking-on-a-tuesday-afternoon-" * 2))
    page = browser(studio(taught), path="plan")
    page.set_viewport_size({"width": width_px, "height": 900})
    for menu in page.locator(".menu").all():
        menu.locator("summary").press("Enter")
        box = menu.locator("div").bounding_box()
        assert 0 <= box["x"] < box["x"] + box["width"] <= width_px
