"""Whose evidence makes a rule, and whose can end one."""

import random
import re
from dataclasses import replace
from itertools import product

import pytest

from demo2plan import Project
from demo2plan.requests.knowledge import informed
from devtools.tasks import cases
from devtools.tasks.cases import into
from devtools.tasks.sized_tasks import teach
from planner.fitting import fitted
from planner.problem import Task
from tests.demo2plan.cli.test_plan import is_valid
from tests.planner.test_compact import arrangements, reachable
from tests.scenes import learned_domain, scripted_demo
from tests.tasks.showing import CUBE, hand_with, places, scene_file, show
from world_model.ontology import Entity, Hierarchy, Kind, kinds_of_types
from world_model.predicates.hand import AT_REST
from world_model.scene import Place, Scene, move_to
from world_model.tracks import StateChange


def taught(project, name, things, *transitions):
    """A transition is (name, place) or (name, word, value). A thing may have a place."""
    placed = [thing if isinstance(thing, tuple) else (thing, Place()) for thing in things]
    scene = Scene.of(
        {entity.name: entity for entity, _ in placed},
        {entity.name: place for entity, place in placed if entity.kind != Kind.SURFACE},
    )
    made = [
        StateChange(*transition, 0)
        if transition[2:]
        else move_to(transition[0], "table", transition[1])
        for transition in transitions
    ]
    teach(project, name, scene, made)
    return project


def box(name, own_type=None):
    return Entity(name, Kind.CONTAINER, own_type)


def events(plan):
    return [(event["object"], event["value"]) for event in plan.to_json()["events"]]


def random_demonstration(rng, types):
    """Of three blocks and a container, with sizes and a state word."""
    *blocks, container = types
    entities = [
        Entity(f"t{n}", type=rng.choice(blocks), size_m=(rng.choice((0.03, 0.05, 0.07)),) * 3)
        for n in range(3)
    ]
    entities.append(box("tub", container))
    scene = start = Scene.of({e.name: e for e in entities}, {e.name: Place() for e in entities})
    transitions = []
    for _ in range(rng.randint(2, 7)):
        clear = [n for n in scene.on if Place(n) not in scene.places.values()]
        name = rng.choice(clear)
        place = rng.choice([Place(), into("tub"), *(Place(n) for n in clear if n != name)])
        if rng.random() < 0.25:
            transitions.append(StateChange("tub", "open", not scene.entities["tub"].words, 0))
            scene = scene.with_word("tub", "open", transitions[-1].value)
        elif place != scene.places[name]:
            transitions.append(move_to(name, scene.places[name].support, place))
            scene = scene.with_place(name, place)
    return scripted_demo(start, transitions)


@pytest.mark.parametrize("seed", range(40))
def test_a_demonstration_about_other_types_makes_nothing_new_possible(seed):
    rng = random.Random(seed)
    first = random_demonstration(rng, ["disc", "peg", "bin"])
    others = [
        rng.choice([[None, None], ["nut", "bolt", "jar"], [None, "nut", "jar"]]) for _ in "ab"
    ]
    alone = learned_domain([first])
    together = learned_domain([first, *(random_demonstration(rng, types) for types in others)])
    shown = {p.type for operator in alone.domain.operators for p in operator.parameters}
    entities = {n: e for n, e in first.first_scene.entities.items() if e.type in shown}
    scene = Scene.of(entities, dict.fromkeys(entities, Place()))
    task = Task(scene, (), (), Hierarchy().supertypes(kinds_of_types(entities.values())))

    def possible(learned):
        own = informed(task, learned.domain, learned)
        states = reachable(fitted(learned.domain, own), own.problem())
        return arrangements(states, AT_REST, {"on-top", "inside", "open"})

    assert possible(together) <= possible(alone)


def test_cubes_and_discs_each_keep_to_their_own_and_a_new_type_is_like_a_cube(tmp_path):
    hand = hand_with()
    case = cases.hanoi(hand)
    project, _ = show(tmp_path, hand)
    a, b = Entity("a"), Entity("b")
    taught(project, "cubes", [a, b], ("a", Place("b")), ("a", Place()))
    plan = project.plan(case.goal, scene_file(tmp_path, case.scene))
    assert case.is_right(plan.to_json())
    assert is_valid(plan.to_json())
    assert project.plan(plan.to_unified_planning()[0]).cost == plan.cost
    assert project.plan("d1 on table", tmp_path / "scene.json").status == "unsolvable"
    assert project.plan("x on y on z").assumptions == ()
    (assumption,) = project.plan("x on y", types="x=kiwi").assumptions
    assert "kiwi, which was never shown, is handled like a block of no type" in assumption
    assert {"pick-up", "stack", "stack-disc-on-disc"} <= project.compact_domain().costs.keys()


def test_a_size_rule_is_not_pieced_together_from_other_tasks(tmp_path):
    project = Project(tmp_path)
    for own in ("cup", "nut", None):
        small, large = (
            Entity(n, type=own, size_m=(w, w, 0.02)) for n, w in (("a", 0.04), ("b", 0.08))
        )
        taught(project, own or "plain", [small, large], ("a", Place("b")))
    assert "narrower" not in project.domain().pddl


def test_blocks_stacked_with_no_sizes_neither_end_a_size_rule_nor_need_sizes(tmp_path):
    sized = [Entity(f"s{n}", size_m=(0.1 - 0.02 * n,) * 3) for n in range(4)]
    project = taught(
        Project(tmp_path), "sized", sized, *((f"s{n + 1}", Place(f"s{n}")) for n in range(3))
    )
    taught(project, "video", [Entity("a"), Entity("b")], ("a", Place("b")))
    assert project.plan("s0 on s1").status == "unsolvable"
    assert project.plan("@video").assumptions == ()
    assert "the size rule is not about x and y" in project.plan("x on y").assumptions[0]


def test_sizes_that_a_tracker_measures_are_compared_within_their_error(tmp_path):
    def rule_with(noise_m):
        blocks = [Entity(f"b{n}", size_m=(0.07 - 0.004 * n,) * 2 + (0.03,)) for n in range(4)]
        hand, rng = hand_with(*blocks), random.Random(0)
        for n in range(3):
            hand.carry(f"b{n + 1}", Place(f"b{n}"))
        header, *rows = hand.write(tmp_path / "log.csv").read_text().splitlines()
        for cells in (rows := [row.split(",") for row in rows]):
            measured = (
                cells[7] and float(cells[0]) < 0.3 and float(cells[7]) + rng.gauss(0, noise_m)
            )
            cells[7:10] = [f"{measured:.4f}"] * 2 + ["0.03"] if measured else [""] * 3
        (tmp_path / "log.csv").write_text("\n".join([header, *map(",".join, rows)]))
        project = Project(tmp_path / str(noise_m))
        project.add(tmp_path / "log.csv")
        return "narrower" in project.domain().pddl

    assert (rule_with(0.0003), rule_with(0.006)) == (True, False)


@pytest.mark.parametrize("word", ["open", "unlocked"])
def test_a_state_word_binds_its_class_whatever_else_is_shown(tmp_path, word):
    key, egg, die = Entity("key"), Entity("egg"), Entity("die", type="piece")
    project = taught(
        Project(tmp_path), "safe", [box("safe"), key], ("safe", word, True), ("key", into("safe"))
    )
    taught(project, "tub", [box("tub"), egg], ("egg", into("tub")))
    taught(project, "dish", [box("bowl", "dish"), die], ("die", into("bowl")))
    taught(project, "tin", [box("tin"), die], ("die", into("tin")))
    for thing, (container, is_shut) in product(["x", "die"], [("safe", True), ("tub", False)]):
        plan = project.plan(f"{thing} in {container}")
        assert (events(plan), plan.assumptions) == ([(container, True)] * is_shut, ())
        assert is_valid(plan.to_json())
    unknown = project.plan("die in chest")
    assert events(unknown) == [("chest", True)]
    assert f'say "chest is {word}" in the scene' in unknown.to_json()["assumptions"][0]
    for scene, is_shut in ((f"die, chest is {word}", False), (f"die, chest is not {word}", True)):
        told = project.plan("die in chest", scene)
        assert (events(told), told.assumptions) == ([("chest", True)] * is_shut, ())
    assert events(project.plan("die in chest", types="chest=dish")) == []
    assert project.plan("die in bowl", f"die, bowl is not {word}").status == "unsolvable"


def test_only_the_same_things_end_a_rule_and_one_demonstration_may_have_both_classes(tmp_path):
    things = [box("safe"), box("tub"), Entity("key"), Entity("egg")]
    transitions = ("egg", into("tub")), ("safe", "lit", True), ("key", into("safe"))
    project = taught(Project(tmp_path), "both", things, *transitions)
    assert events(project.plan("egg in safe")) == [("safe", True)]
    taught(project, "dark", things, ("key", into("safe")), ("safe", "lit", True))
    assert events(project.plan("egg in safe")) == []


def test_a_word_that_nobody_brings_about_does_not_bind_new_cubes(tmp_path):
    a, b = Entity("a"), Entity("b")
    project = taught(Project(tmp_path), "wet", [replace(a, words=("wet",)), b], ("a", Place("b")))
    taught(project, "dry", [a, b], ("a", Place("b")))
    assert project.plan("x on y").status == "solved"


PARTS = [box("k", "case"), Entity("p", type="board"), Entity("b", type="battery")]
NEW_PARTS = ["c=case", "q=board", "cell=battery"]


@pytest.mark.parametrize(
    ("orders", "is_a_rule"), [("pb pb", False), ("pb pb pb", True), ("pb pb pb bp", False)]
)
def test_an_order_is_a_rule_after_three_times_with_no_exception(tmp_path, orders, is_a_rule):
    project = Project(tmp_path)
    for number, order in enumerate(orders.split()):
        taught(project, f"take-{number}", PARTS, *((name, into("k")) for name in order))
    both = project.plan("cell in c, q in c", types=NEW_PARTS)
    assert places(both.moves) == ["q in c", "cell in c"]
    assert len(project.plan("cell in c", types=NEW_PARTS).moves) == 1 + is_a_rule
    assert (
        "a board must already be in the case: 3 placements" in str(project.domain())
    ) == is_a_rule
    if is_a_rule:
        assert project.run(both).success
        assert "needs a board" in project.plan("cell in c", types=NEW_PARTS[::2]).explanation


def test_an_edit_outlasts_an_order_rule_that_gives_its_action_another_parameter(tmp_path):
    project = Project(tmp_path)
    for number in range(4):
        order = "bp" if number == 3 else "pb"
        taught(project, f"take-{number}", PARTS, *((name, into("k")) for name in order))
        if number == 0:
            text = project.domain().pddl.replace("(:predicates", "(:predicates (fresh ?x - block)")
            head, name, rest = text.partition("(:action stack-battery-in-case")
            project.edit_domain(head + name + rest.replace("(clear ?top)", "(fresh ?top)", 1))
        assert project.plan("cell in c", types=NEW_PARTS).missing_facts == ("fresh cell",)
        plan = project.plan("cell in c", types=NEW_PARTS, facts="fresh cell")
        assert len(plan.moves) == 1 + (number == 2)


@pytest.mark.parametrize("order", ["abc", "cab", "bca"])
def test_what_was_shown_is_done_in_the_order_shown(tmp_path, order):
    things = [Entity("tray", Kind.SURFACE), *map(Entity, "abc")]
    project = taught(Project(tmp_path), "shown", things, *((name, Place("tray")) for name in order))
    for goal in ("@shown", "a on tray, b on tray, c on tray"):
        assert "".join(move.block for move in project.plan(goal).moves) == order


@pytest.mark.parametrize("spare", "xy")
def test_a_repeat_parks_a_thing_where_it_was_shown_to(tmp_path, spare):
    things = [
        (Entity("a"), Place("b")),
        *map(Entity, "bc"),
        *(Entity(n, Kind.SURFACE) for n in "xy"),
    ]
    transitions = ("a", Place(spare)), ("b", Place("c")), ("a", Place("b"))
    assert (
        places(taught(Project(tmp_path), "shown", things, *transitions).plan("@shown").moves)[0]
        == f"a on {spare}"
    )


def write_inspection(folder, name, *bins, wait_s=0, own_type="faulty"):
    hand = hand_with(
        *(
            Entity(n, Kind.CONTAINER, t, (0.18, 0.18, 0.06))
            for n, t in (("red", "scrap"), ("green", "stock"))
        ),
        Entity("part", type=own_type, size_m=CUBE),
        seed=len(name),
    )
    for container in bins:
        hand.carry("part", into(container))
        if wait_s:
            hand.wait(wait_s)
    return hand.write(folder / f"{name}.csv")


@pytest.mark.slow
def test_a_slip_teaches_nothing_until_it_is_said_to_be_meant(demo2plan):
    folder, question = demo2plan.folder, ("plan", "part in green", "--scene", "@right:start")
    assert "slip" not in demo2plan("add", write_inspection(folder, "hasty", "green", "red")).err
    added = demo2plan("add", write_inspection(folder, "right-one", "red"), "--name", "right")
    assert "Move 1 of hasty is taken for a slip" in added.err
    assert "correct hasty --move 1 --meant" in added.err
    assert "out of" not in demo2plan("domain").out
    demo2plan(*question, status=1)
    mended = demo2plan("correct", "hasty", "--move", "1", "--meant", "--json").json
    assert mended["changes"][0]["rules_ended"][0]["text"] == "A faulty goes only into a scrap"
    demo2plan(*question)
    demo2plan("correct", "hasty", "--undo")
    demo2plan(*question, status=1)


@pytest.mark.parametrize("options", [{"wait_s": 8}, {"own_type": None}], ids=str)
def test_a_stop_that_lasts_or_of_a_thing_of_no_type_is_no_slip(tmp_path, options):
    project = Project(tmp_path / "workspace")
    project.add(write_inspection(tmp_path, "right", "red", **options))
    assert not project.add(write_inspection(tmp_path, "slow", "green", "red", **options)).warnings
    assert project.plan("part in green").status == "solved"


@pytest.mark.slow
def test_rules_lead_in_english_and_pddl_waits_behind_verbose(demo2plan):
    hand = hand_with()
    case = cases.hanoi(hand)
    added = demo2plan("add", hand.write(demo2plan.folder / "discs.csv")).out
    rule = "never on a narrower one: 7 placements in discs, no exception."
    question = "plan", case.goal, "--scene", scene_file(demo2plan.folder, case.scene)
    assert rule in added.partition("The robot can now")[0]
    assert rule in " ".join(demo2plan.domain.replace("\n;", "").split())
    assert demo2plan("domain", "--json").json["rules"][1]["evidence"].startswith("7 placements")
    for command in (["domain"], question):
        assert not re.search(r"\?|stack-disc", added + demo2plan(*command).out)
        assert "stack-disc-on-peg" in demo2plan(*command, "--verbose").out
    removed = demo2plan("remove", "discs", "--json").json
    assert removed["rules"] == []
    assert {rule["evidence"] for rule in removed["changes"][0]["rules_ended"]} == {
        "it rested on discs"
    }


@pytest.mark.parametrize("own_type", [None, "brick"])
def test_a_rule_of_the_users_is_named_though_a_bridge_could_go_round_it(tmp_path, own_type):
    hand = hand_with()
    cases.bridge(hand)
    project, _ = show(tmp_path, hand)
    text = project.domain().pddl.replace("(:predicates", "(:predicates (sturdy ?b - block)")
    head, name, rest = text.partition("(:action stack-on-block ")
    project.edit_domain(
        head + name + rest.replace("(clear ?top)", "(clear ?top) (sturdy ?below)", 1)
    )
    taught(project, "more", [Entity(n, type=own_type) for n in "ab"], ("a", Place("b")))
    question = {"goal": "red on blue", "scene": "red, blue, green"}
    question["types"] = dict.fromkeys(["red", "blue"], own_type)
    plan = project.plan(**question)
    assert 'red cannot get onto blue: that needs "sturdy blue"' in plan.explanation
    assert plan.demonstrate == ()
    assert is_valid(project.plan(**question, facts=plan.missing_facts).to_json())


def test_slips_in_a_row_and_in_the_wrong_state_end_no_rule(tmp_path):
    def washing(name, *first):
        sink, tub = (Entity(n, Kind.CONTAINER, n, size_m=(0.2, 0.2, 0.08)) for n in ("sink", "tub"))
        rack = Entity("rack", Kind.SURFACE, "rack", size_m=(0.2, 0.2, 0.02))
        cup = Entity("cup", type="cup", size_m=CUBE, words=("dirty",))
        hand = hand_with(sink, tub, rack, cup, seed=1)
        for place in (*first, into("sink")):
            hand.carry("cup", place)
        hand.touch("cup", ("cup", "dirty", False))
        hand.carry("cup", Place("rack"))
        return show(tmp_path, hand, name)

    washing("right")
    project, _ = washing("hasty", Place("rack"), into("tub"))
    assert len(project.domain().to_json()["slips"]) == 2
    assert events(project.plan("cup on rack", scene="@right:start")) == [("cup", False)]


def test_a_lid_stays_on_its_jar_inside_a_cabinet(tmp_path):
    hand = hand_with(
        Entity("cabinet", Kind.CONTAINER, size_m=(0.3, 0.25, 0.15)),
        Entity("jar", Kind.CONTAINER, size_m=(0.12, 0.12, 0.09)),
        Entity("lid", size_m=(0.13, 0.13, 0.012)),
    )
    hand.carry("lid", Place("jar"))
    hand.carry("jar", into("cabinet"))
    project, _ = show(tmp_path, hand)
    assert places(project.plan("@shown").moves) == ["lid on jar", "jar in cabinet"]
