"""`Project.edit_domain`, with the compact domain's edits carried over to the full one."""

import pytest

from demo2plan import Project
from tests.tasks.showing import hand_with
from world_model.errors import InputError
from world_model.ontology import Entity

STACKING = "(holding ?top)\n      (clear ?below)"


@pytest.fixture
def project(taught):
    return Project(taught.workspace)


def line_of(text, words):
    return text[: text.index(words)].count("\n") + 1


def test_a_condition_a_cost_and_a_deletion_reach_the_full_domain(project):
    text = project.compact_domain().pddl
    cost = project.compact_domain().costs["unstack"]
    head, unstack = text.split("(:action unstack")
    unstack = unstack.replace(f"(total-cost) {cost})", "(total-cost) 7)", 1)
    project.edit_domain(f"{head}(:action unstack{unstack}", compact=True)
    assert project.compact_domain().costs["unstack"] == 7

    low = project.compact_domain().pddl.replace(STACKING, f"{STACKING} (on-table ?below)")
    project.edit_domain(low, compact=True)
    assert project.plan("a on b").status == "solved"
    assert project.plan("a on b on c").status == "unsolvable"

    text = project.compact_domain().pddl
    project.edit_domain(text[: text.index("(:action stack")] + ")", compact=True)
    assert project.plan("a on b").status == "unsolvable"
    project.edit_domain(None)
    assert not project.domain().is_edited


@pytest.mark.parametrize(
    ("old", "new", "blamed", "cause"),
    [
        (STACKING, f"{STACKING} (heavy ?top)", "(heavy", "heavy"),
        ("(:action stack", "(:action pile", "(:action pile", "in the full domain"),
        (STACKING, "(clear ?below)", "(:action stack", "in the full domain"),
    ],
)
def test_what_cannot_be_carried_over_is_refused_on_its_line(project, old, new, blamed, cause):
    text = project.compact_domain().pddl.replace(old, new)
    with pytest.raises(InputError, match=cause) as refusal:
        project.edit_domain(text, compact=True)
    assert refusal.value.facts["line"] == line_of(text, blamed)
    assert not project.domain().is_edited


def test_a_check_saves_nothing(project):
    project.edit_domain(f"; Mine.\n{project.domain().pddl}", check=True)
    assert not project.domain().is_edited


def test_a_state_that_an_edit_requires_is_named_as_the_reason(project, taught):
    hand = hand_with(Entity("lamp", type="light"))
    hand.touch("lamp", ("lamp", "glowing", True))
    project.add(hand.write(taught.folder / "lamp.csv"))
    text = project.compact_domain().pddl.replace(STACKING, f"{STACKING} (glowing ?top)")
    project.edit_domain(text, compact=True)
    assert "glowing" in project.plan("a on b").explanation
