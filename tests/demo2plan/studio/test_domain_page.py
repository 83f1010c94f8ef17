import re
import zipfile

import pytest
from playwright.sync_api import expect

from tests.demo2plan.studio.using import log_of, press, unfold
from tests.scenes import ONE_STACK

pytestmark = pytest.mark.slow


def test_the_compact_domain_is_edited_in_place_and_exported(taught, studio, browser):
    learned = taught.domain
    taught("plan", "blue on green")
    page = browser(studio(taught), path="domain")
    unfold(page, "operators, with")
    card = page.locator("#operator-stack-on-block")
    card.locator("summary").click()
    expect(card.get_by_text("the upper block is on the lower block")).to_be_visible()
    expect(card.locator("img").first).to_have_js_property("naturalWidth", 640)

    unfold(page, "in PDDL")
    press(page, "Edit")
    area = page.get_by_role("textbox", name="The compact domain")
    text = area.input_value().replace(
        "(holding ?top)\n      (clear ?below)",
        "(holding ?top) (sturdy ?below)\n      (clear ?below)",
    )
    area.fill(text)
    expect(page.locator(".faulty")).to_contain_text("(sturdy ?below)")
    expect(page.locator(".faulty .fault")).to_contain_text("sturdy")
    press(page, "Save")
    expect(page.locator(".job.failed")).to_be_visible()
    assert taught.domain == learned

    area.fill(text.replace("(:predicates", "(:predicates (sturdy ?block - block)"))
    press(page, "Save")
    expect(page.locator("#source-compact .reading")).to_be_visible()
    expect(page.locator("#source-compact .reading")).to_contain_text("(sturdy ?below)")
    taught("plan", "blue on green", status=1)
    taught("plan", "blue on green", "--fact", "sturdy green")

    expect(page.locator("#export")).to_have_attribute("data-values", re.compile("true"))
    with page.expect_download() as download:
        press(page, "Plain STRIPS")
    with zipfile.ZipFile(download.value.path()) as archive:
        assert b"sturdy" in archive.read("domain.pddl")
        assert archive.read("plan.txt").strip().endswith(b" blue green)")

    press(page, "Go back to what was learned")
    expect(page.locator("#revert")).to_be_hidden()
    assert taught.domain == learned


def test_an_edit_does_not_overwrite_what_changed_meanwhile(taught, studio, browser):
    page = browser(studio(taught), path="domain")
    unfold(page, "in PDDL")
    page.get_by_text("Full domain", exact=True).click()
    press(page, "Edit")
    area = page.get_by_role("textbox", name="The full domain")
    area.fill(mine := f"; Mine.\n{area.input_value()}")
    taught("correct", "moves", "--move", 3, "--drop")
    relearned = taught.domain
    expect(page.locator("#last-change")).to_contain_text("moves was mended")
    press(page, "Save")
    expect(page.locator(".job.failed")).to_contain_text("has changed since you began")
    expect(area).to_have_value(mine)
    assert taught.domain == relearned


def test_a_removed_demonstration_leaves_its_plan_exportable_and_edits_in_force(
    taught, studio, browser
):
    taught("add", log_of(ONE_STACK, taught.folder / "one.csv"))
    taught("plan", "@moves", "--scene", "@moves:start")
    pddl = taught.workspace / "domain.pddl"
    pddl.write_text(
        taught.domain.replace("(:action put-from-block", "(:action put-from-block-mine")
    )
    taught("remove", "moves")
    page = browser(studio(taught), path="domain")
    change = page.locator("#last-change")
    expect(change).to_contain_text("Only your edits still let it: take a block off another block.")
    expect(change).to_contain_text("It can no longer: put a block on the table.")
    unfold(page, "in PDDL")
    with page.expect_download() as download:
        press(page, "Compact PDDL")
    with zipfile.ZipFile(download.value.path()) as archive:
        assert b"red blue" in archive.read("plan.txt")


def test_rules_come_first_and_a_fold_that_was_opened_stays_open(taught, studio, browser):
    page = browser(studio(taught), path="domain")
    expect(page.locator("#rules li .aside").first).to_contain_text("placements in moves")
    expect(page.locator("#abilities")).to_contain_text("put a block on another block")
    expect(page.get_by_label("The compact domain").first).to_be_hidden()
    unfold(page, "in PDDL")
    page.wait_for_function("() => sessionStorage.length")
    page.reload()
    expect(page.get_by_label("The compact domain").first).to_be_visible()
