"""What the learner concludes from facts, types, sizes and states."""

from dataclasses import replace
from itertools import pairwise

import pytest

from demo2plan import Demo2PlanError
from devtools.tasks import cases
from devtools.tasks.cases import into
from tests.demo2plan.cli.test_plan import is_valid
from tests.tasks.showing import CUBE, hand_with, places, scene_file, show
from world_model.ontology import Entity, Kind
from world_model.scene import Place

BOWL, CRATE = (
    Entity(n, Kind.CONTAINER, t, (0.18, 0.18, 0.06))
    for n, t in (("bowl", "dish"), ("crate", "bin"))
)


def stacked(top="a", below="b", seed=0):
    hand = hand_with(top, below, seed=seed)
    hand.carry(getattr(top, "name", top), Place(getattr(below, "name", below)))
    return hand


def test_facts_that_differ_between_demonstrations_are_not_required(tmp_path):
    show(tmp_path, stacked(), "one", facts=["lighter a b", "wooden a"])
    project, _ = show(tmp_path, stacked(seed=1), "two", facts=["lighter a b", "plastic a"])
    domain = project.domain()
    assert [name for name in domain.costs if name.startswith("stack")] == [
        "stack-on-block-if-lighter"
    ]
    assert "only at times: ?top is plastic; ?top is wooden" in domain.pddl
    assert project.plan("x on y", facts="lighter x y").status == "solved"
    assert project.plan("x on y", facts="wooden x").missing_facts == ("lighter x y",)


def test_types_generalise_only_to_a_parent_that_was_declared(tmp_path):
    things = [
        Entity(name, type=kind, size_m=CUBE)
        for name, kind in (("a", "apple"), ("p", "pear"), ("t", "toy"))
    ]
    hand = hand_with(BOWL, CRATE, *things)
    for name, container in (("a", "bowl"), ("p", "bowl"), ("t", "crate")):
        hand.carry(name, into(container))
    project, _ = show(tmp_path, hand)

    def status(kind, container="bowl"):
        return project.plan(f"x in {container}", types={"x": kind}).status

    project.types("plum=fruit")
    assert (status("apple"), status("plum")) == ("solved", "unsolvable")
    assert project.types(["apple=fruit", "Pear = fruit"]).parents["fruit"] == "block"
    assert "was seen as apple and pear, which you declared to be fruit" in project.domain().pddl
    assert (status("plum"), status("plum", "crate"), status("toy")) == (
        "solved",
        "unsolvable",
        "unsolvable",
    )
    project.types({"fruit": "thing", "toy": "thing"})
    assert status("toy") == "unsolvable"
    project.types("pear=")
    assert status("plum") == "unsolvable"
    for declaration, cause in (
        ("thing=apple", "circle"),
        ("dish=thing", "a type of"),
        ("apple", "no '='"),
    ):
        with pytest.raises(Demo2PlanError, match=cause):
            project.types(declaration)


def tower_of(*widths_m, prefix="b"):
    blocks = [
        Entity(f"{prefix}{n}", size_m=(width, width, 0.03)) for n, width in enumerate(widths_m)
    ]
    hand = hand_with(*blocks)
    for below, top in pairwise(blocks):
        hand.carry(top.name, Place(below.name))
    return hand


@pytest.mark.parametrize(
    ("widths_m", "rule"),
    [
        ((0.1, 0.08, 0.06, 0.04), "(narrower ?top ?below)"),
        ((0.04, 0.05, 0.06, 0.08), "(narrower ?below ?top)"),
        ((0.07, 0.067, 0.064, 0.061), "(narrower ?top ?below)"),
        ((0.1, 0.08, 0.06), None),
        ((0.1, 0.08, 0.06, 0.05, 0.049), None),
    ],
)
def test_a_size_rule_needs_three_placements_and_no_exception(tmp_path, widths_m, rule):
    project, _ = show(tmp_path, tower_of(*widths_m))
    text = project.domain().pddl
    assert rule in text if rule else "narrower" not in text
    alike = scene_file(tmp_path, [{"name": name, "size": CUBE} for name in "xy"])
    assert project.plan("x on y", alike).status == ("unsolvable" if rule else "solved")
    unsized = project.plan("x on y on z")
    assert "size of x, y and z is not known" in unsized.explanation if rule else unsized.moves


def test_a_change_from_afar_is_tied_by_a_fact_or_said_to_be_loose(tmp_path):
    hand = hand_with(
        Entity("button", type="switch", size_m=CUBE), Entity("fan", type="motor", size_m=CUBE)
    )
    hand.touch("button", ("fan", "on", True))
    project, demo = show(tmp_path, hand)
    assert '"controls button fan"' in demo.warnings[0]
    assert not project.add(tmp_path / "shown.csv", facts="wired button fan").warnings
    types = ["s1=switch", "s2=switch", "m=motor"]
    plan = project.plan("m is on", "s1, s2, m", types=types, facts="wired s2 m")
    assert plan.steps[0] == "(reach-switch gripper s2)"
    assert project.plan("m is on", "s1, m", types=types[::2]).missing_facts == ("wired s1 m",)


def test_what_changes_together_in_mid_air_is_one_effect(tmp_path):
    jug, cup = (
        Entity("jug", type="pitcher", size_m=CUBE, words=("full",)),
        Entity("cup", type="mug", size_m=CUBE),
    )
    hand = hand_with(jug, cup)
    hand.hold_over("jug", "cup", ("jug", "full", False), ("cup", "full", True))
    hand.carry("jug", Place())
    project, _ = show(tmp_path, hand)
    types = ["j=pitcher", "c=mug", "d=mug"]
    assert project.plan("c is full", "j is full, c, d", types=types).status == "solved"
    empty = project.plan("c is full", "j, c, d", types=types)
    assert "while j is not full" in empty.explanation
    assert empty.to_json()["demonstrate_events"] == [{"object": "j", "word": "full", "value": True}]
    assert (
        "along with the rest"
        in project.plan("c is full, d is full", "j is full, c, d", types=types).explanation
    )


def test_a_state_that_was_never_changed_is_named_with_what_to_show(tmp_path):
    hand = hand_with(replace(BOWL, words=("open",)), "a")
    hand.carry("a", into("bowl"))
    project, _ = show(tmp_path, hand)
    plan = project.plan("x in bowl", "x, bowl")
    assert "while bowl is not open" in plan.explanation
    assert plan.to_json()["demonstrate_events"] == [
        {"object": "bowl", "word": "open", "value": True}
    ]
    assert project.plan("x in bowl", "x, bowl is open").status == "solved"
    with pytest.raises(Demo2PlanError, match="Did you mean open"):
        project.plan("bowl is not openn")


def test_a_bridge_is_never_lifted_off_one_end(tmp_path):
    hand = hand_with("a", "b")
    hand.carry("a", Place("b"))
    hand.carry("a", Place())
    project, _ = show(tmp_path, hand)
    plan = project.plan("span on table", "span on m and n")
    assert "takes a block off two blocks" in plan.explanation
    assert places(plan.demonstrate) == ["span on table"]
    assert "puts a block on two blocks" in project.plan("span on m and n").explanation


def test_containers_nest_and_carry_what_is_in_them(tmp_path):
    cups = [
        Entity(n, Kind.CONTAINER, size_m=(w, w, 0.08))
        for n, w in (("big", 0.1), ("mid", 0.08), ("wee", 0.06))
    ]
    hand = hand_with(*cups)
    hand.carry("wee", into("mid"))
    hand.carry("mid", into("big"))
    project, demo = show(tmp_path, hand)
    assert places(demo.moves) == ["wee in mid", "mid in big"]
    assert not demo.warnings
    plan = project.plan("a in b in c", containers="a")
    assert sorted(places(plan.moves)) == ["a in b", "b in c"]
    assert is_valid(plan.to_json())


def test_an_object_may_be_named_like_its_type(tmp_path):
    project, _ = show(
        tmp_path,
        stacked(
            Entity("cup", type="cup", size_m=CUBE), Entity("saucer", type="saucer", size_m=CUBE)
        ),
    )
    plan = project.plan("cup on saucer")
    assert is_valid(plan.to_json())
    assert project.plan(plan.to_unified_planning()[0]).steps == plan.steps


def test_advice_covers_more_types_than_it_searches_through(tmp_path):
    project, _ = show(tmp_path, stacked())
    types = {f"x{number}": f"sort{number}" for number in range(6)}
    project.remove("shown")
    plan = project.plan(", ".join(f"{name} in box" for name in types), types=types)
    assert sorted(places(plan.demonstrate)) == [f"{name} in box" for name in types]


def test_two_on_a_wide_block_are_learned_and_changes_with_no_hand_are_told(tmp_path):
    hand = hand_with(Entity("plank", size_m=(0.2, 0.06, 0.02)), "a", "b")
    x, y, _ = hand.centre("plank")
    hand.carry("a", Place("plank"), at=(x - 0.05, y))
    hand.carry("b", Place("plank"), at=(x + 0.05, y))
    hand.wait(5, ("a", "warm", True))
    project, demo = show(tmp_path, hand)
    assert "a became warm with no hand at work" in demo.warnings[0]
    assert not demo.warnings[1:]
    assert len(project.plan("a on plank, b on plank").moves) == 2


def test_a_word_has_one_meaning_in_a_workspace(tmp_path):
    project, _ = show(tmp_path, stacked(), "one", facts=["inside a b", "open a"])
    assert project.plan("x on y", facts=["inside x y", "open x"]).status == "solved"
    hand = hand_with(BOWL, "a")
    hand.carry("a", into("bowl"))
    show(tmp_path, hand)
    assert project.plan("x on y, z in bowl", facts=["inside x y", "open x"]).status == "solved"
    hand = hand_with("a")
    hand.touch("a", ("a", "open", True))
    with pytest.raises(Demo2PlanError, match="open is a fact about 1 object in one, but a state"):
        show(tmp_path, hand, "third")
    assert [demo.name for demo in project.demos()] == ["one", "shown"]


def test_what_was_shown_on_the_table_is_not_done_to_a_thing_in_a_container(tmp_path):
    hand = hand_with(Entity("bulb", size_m=CUBE))
    hand.touch("bulb", ("bulb", "lit", True))
    project, _ = show(tmp_path, hand)
    assert "contained" not in project.domain().pddl
    assert project.plan("x is lit", "x, y in box").status == "solved"
    plan = project.plan("y is lit", "x, y in box")
    assert "while y is in a container" in plan.explanation


def test_the_container_that_a_thing_changes_in_is_required(tmp_path):
    hand = hand_with(replace(BOWL, type="pot"), Entity("salt", type="shaker", size_m=CUBE))
    hand.add(Entity("egg", type="food", size_m=(0.04, 0.04, 0.04)), into("bowl"))
    hand.hold_over("salt", "bowl", ("egg", "salted", True))
    hand.carry("salt", Place())
    project, demo = show(tmp_path, hand)
    assert "inside" not in str(demo)
    types = ["e=food", "p=pot", "s=shaker"]
    assert project.plan("e is salted", "e in p, s", types=types).status == "solved"
    plan = project.plan("e is salted", "e, p, s", types=types)
    assert "Nothing you have shown puts a food in a pot" in plan.explanation
    assert (places(plan.demonstrate), plan.missing_facts) == (["e in p"], ())
    plan = project.plan("e is salted", "e in p", types=types[:2])
    assert "needs a shaker, which the scene lacks" in plan.explanation
    assert not plan.demonstrate


def test_a_place_is_required_if_the_thing_was_put_there_before_it_changed(tmp_path):
    hand = hand_with(
        Entity("board", Kind.SURFACE, "board", (0.2, 0.2, 0.02)),
        Entity("leek", type="food", size_m=CUBE),
    )
    hand.carry("leek", Place("board"))
    hand.touch("leek", ("leek", "cut", True))
    project, _ = show(tmp_path, hand)
    plan = project.plan("x is cut", "x, board", types="x=food")
    assert places(plan.moves) == ["x on board"]


def test_advice_opens_a_container_first_and_never_ends_a_rule(tmp_path):
    hand = hand_with()
    cases.drawer(hand)
    project, _ = show(tmp_path, hand)
    plan = project.plan("x on table", "x in safe").to_json()
    assert plan["demonstrate_events"] == [{"object": "safe", "word": "open", "value": True}]

    hand = hand_with()
    scene = scene_file(tmp_path, cases.hanoi(hand).scene)
    project, _ = show(tmp_path, hand, "discs")
    assert project.plan("d3 on d1", scene).demonstrate == ()


def test_a_touch_under_way_gets_the_credit_before_a_carry_just_ended(tmp_path):
    hand = hand_with(Entity("bell", type="bell", size_m=CUBE), "a", "b")
    hand.carry("a", Place("b"))
    hand.touch("bell", ("bell", "rung", True))
    project, _ = show(tmp_path, hand)
    steps = project.plan("x is rung", "x", types="x=bell").steps
    assert [step.split("-")[0] for step in steps] == ["(reach", "(touch", "(idle"]


def test_a_scene_that_gives_a_shown_container_no_kind_is_warned_of(tmp_path):
    hand = hand_with(Entity("bowl", Kind.CONTAINER, size_m=(0.18, 0.18, 0.06)), "a", "b")
    hand.carry("a", Place("b"))
    project, _ = show(tmp_path, hand)
    plan = project.plan("a on b", scene_file(tmp_path, [{"name": n} for n in ("a", "b", "bowl")]))
    assert "bowl is a block in this scene, but was shown as a container" in str(plan.warnings)
    with pytest.raises(Demo2PlanError, match="as text, or as the path"):
        project.plan("a on b", {"objects": []})
