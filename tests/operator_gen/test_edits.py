"""A user's edits of the domain, through relearning."""

import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from demo2plan import Demo2PlanError, Project
from devtools.performance import Performance
from devtools.scripts import random_script
from devtools.tasks.cases import TASKS
from devtools.tasks.trials import write_case
from devtools.track_recording import write_track_log
from operator_gen.edits.actions import Action
from operator_gen.edits.merging import merge
from tests.planner.planning import FOUR_KINDS, domain_of
from world_model.pddl.outline import outline_of
from world_model.pddl.reader import parse_domain
from world_model.pddl.writer import domain_pddl

KINDS = (*FOUR_KINDS, ("table", "tray"), ("tray", "block"))
learned = st.lists(st.sampled_from(KINDS), min_size=1, max_size=6).map(
    lambda k: domain_pddl(domain_of(*k))
)
BASE = domain_pddl(domain_of(*FOUR_KINDS))
MORE = domain_pddl(domain_of(*KINDS, ("table", "block")))
OWN = """  ; Mine.
  (:action wave :parameters (?h - hand) :precondition (hand-idle ?h) :effect (and (waved))) ; Hello.
"""


def with_rule(text):
    """On the stack step that has a block below."""
    head, name, rest = text.partition("(:action stack-on-block")
    rest = rest.replace("(clear ?below)", "(clear ?below)\n      (sturdy ?below) ; No glass.", 1)
    return head.replace("(:predicates", "(:predicates (sturdy ?b - block)") + name + rest


def without(text, action):
    return re.sub(rf"\(:action {action}\s.*?\n  \)", "", text, count=1, flags=re.S)


def operators(text):
    return {s.key: Action.of(s) for s in outline_of(text).sections if s.is_action}


def needs(text, name):
    return set(map(str, operators(text)[name].preconditions))


@given(learned, learned)
def test_with_no_edit_it_is_the_learned_domain_and_with_nothing_learned_the_edited(base, new):
    assert merge(base, base, new).text == new
    mine = base.replace("(:predicates", "(:predicates (waved)").removesuffix(")\n") + OWN + ")\n"
    assert merge(base, mine, base).text == mine
    once = merge(base, mine, new)
    assert operators(once.text) == operators(new) | {"wave": operators(mine)["wave"]}
    assert OWN.strip() in once.text
    assert merge(base, once.text, new).text == once.text, "a merge that was cut short is made again"


def test_every_kind_of_edit_is_carried_over_and_told():
    mine = without(with_rule(BASE), "put-from-block").replace(
        "(total-cost) 1)", "(total-cost) 77)", 1
    )
    merged = merge(BASE, "; My domain.\n" + mine, MORE)
    assert set(merged.carried_over) == {
        "reach costs 77",
        "put-from-block stays deleted",
        "stack-on-block needs (sturdy ?below)",
        "your predicate sturdy",
    }
    now, new = (
        {o.name: o for o in parse_domain(t, Path("d")).operators} for t in (merged.text, MORE)
    )
    assert now.keys() == new.keys() - {"put-from-block"}
    assert (now["reach"].cost, now["stack-on-block"].cost) == (77, new["stack-on-block"].cost)
    assert "(sturdy ?below)  ; No glass." in merged.text
    assert merged.text.startswith("; My domain.\n")
    assert now["stack-on-block"].skill == "stack"
    assert not merged.conflicts


@given(st.lists(learned, max_size=4))
def test_a_rule_and_a_deletion_outlast_any_demonstrations_coming_and_going(history):
    base, mine = BASE, without(with_rule(BASE), "put-from-block")
    for new in (*history, MORE):
        merged = merge(base, mine, new)
        base, mine = merged.base, merged.text
    assert "(sturdy ?below)" in needs(mine, "stack-on-block")
    assert operators(mine).keys() == operators(MORE).keys() - {"put-from-block"}


def test_renamed_variables_and_one_line_in_capitals_are_still_merged():
    mine = " ".join(re.sub(";.*", "", with_rule(BASE)).replace("?below", "?b").upper().split())
    new = MORE.replace("      (resting ?below)\n", "")
    assert needs(merge(BASE, mine, new).text, "stack-on-block") == {
        need.replace("?below", "?b") for need in needs(new, "stack-on-block")
    } | {"(sturdy ?b)"}


@pytest.mark.parametrize(
    ("new", "conflict"),
    [
        (domain_pddl(domain_of(("block", "table"))), "no demonstration teaches stack-on-block"),
        (
            with_rule(MORE).replace("(sturdy ?below)", "(not (sturdy ?below))"),
            "now learned with (not",
        ),
        (
            with_rule(MORE)
            .replace("(sturdy ?b ", "(sturdy ?a ?b ")
            .replace("(sturdy ?below", "(sturdy ?top ?below"),
            "another `sturdy`",
        ),
    ],
)
def test_in_a_conflict_the_users_version_stands(new, conflict):
    merged = merge(BASE, with_rule(BASE), new)
    assert conflict in " ".join(merged.conflicts)
    assert needs(merged.text, "stack-on-block") == needs(with_rule(BASE), "stack-on-block")


def binds(project):
    statuses = (project.plan("a on b", facts=facts).status for facts in ([], ["sturdy b"]))
    return list(statuses) == ["unsolvable", "solved"]


def test_a_rule_binds_after_ten_demonstrations_a_correction_and_a_removal(taught):
    project = Project(taught.workspace)
    (taught.workspace / "domain.pddl").write_text(with_rule(taught.domain))
    for seed in range(10):
        write_track_log(
            Performance(random_script(seed, tray=seed == 2)), path := taught.folder / f"d{seed}.csv"
        )
        demo = project.add(path)
    assert "stack-on-block needs (sturdy ?below)" in " ".join(demo.warnings)
    project.correct("d3", move=1, drop=True)
    project.remove("moves")
    assert binds(project)
    assert "Seen 2 times: moves" not in taught.domain
    assert "(sturdy ?below)" in (taught.workspace / "domain-compact.pddl").read_text()


def test_a_new_operator_for_a_type_of_block_gets_the_rule_too(taught):
    (taught.workspace / "domain.pddl").write_text(with_rule(taught.domain))
    write_case(TASKS["hanoi"], 0, taught.folder)
    assert "which is new, also needs (sturdy ?below)" in taught("add", "shown.csv").err
    assert "(sturdy ?below)" in needs(taught.domain, "stack-disc-on-disc")


def test_a_broken_edit_is_left_alone_and_merged_once_it_is_mended(taught):
    mended, project = with_rule(taught.domain), Project(taught.workspace)
    (taught.workspace / "domain.pddl").write_text(mended + "(")
    write_case(TASKS["lamp"], 0, taught.folder)
    assert "left as it is" in taught("add", "shown.csv").err
    assert taught.domain == mended + "("
    with pytest.raises(Demo2PlanError, match="never closed"):
        project.plan("a on b")
    (taught.workspace / "domain.pddl").write_text(mended)
    assert project.plan("torch is lit", types="torch=light").status == "solved"
    assert binds(project)
