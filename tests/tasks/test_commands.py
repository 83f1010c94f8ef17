import ast
import random
import re
from pathlib import Path

import pytest

from demo2plan import Project
from demo2plan.cli.remedies import remedy_text
from devtools.tasks import cases
from devtools.tasks.demonstrator import Demonstrator
from tests.scenes import triples
from tests.tasks.showing import scene_file
from world_model.errors import Demo2PlanError, Remedy


def write(command, task, tracker=None):
    hand = Demonstrator(random.Random(0))
    case = task(hand)
    hand.write(command.folder / f"{task.__name__}.csv", tracker)
    return case.goal, "--scene", scene_file(command.folder, case.scene)


def relabel(command, change):
    labels = command.folder / "labels.csv"
    header, *rows = (line.split(",") for line in labels.read_text().splitlines())
    rows = [[*row[:2], change(row[2]), *row[3:]] for row in rows]
    (command.folder / "mine.csv").write_text("\n".join(map(",".join, [header, *rows])))
    return command("tree", "--train", "mine.csv")


def operators(command):
    return [item["name"] for item in command("domain", "--json").json["operators"]]


@pytest.mark.slow
def test_a_label_of_the_users_names_its_operator_and_other_tasks_are_still_read(demo2plan):
    question = write(demo2plan, cases.push)
    demo2plan("add", "push.csv")
    demo2plan("demos", "--labels", "labels.csv")
    assert "shove if" in relabel(demo2plan, lambda word: "Shove" if word == "push" else word).out
    assert operators(demo2plan) == ["reach", "shove-from-table-on-surface", "idle-motion"]
    assert demo2plan("plan", *question, "--json").json["steps"][1].startswith("(shove")
    question = write(demo2plan, cases.bridge)
    demo2plan("add", "bridge.csv")
    assert len(demo2plan("plan", *question, "--json").json["steps"]) == 10
    assert "shove" in (demo2plan.workspace / demo2plan("report", "--json").json["path"]).read_text()


@pytest.mark.slow
def test_a_constant_tree_leaves_no_operator_and_says_so(taught):
    taught("demos", "--labels", "labels.csv")
    assert "nowhere to cut" in relabel(taught, lambda _: "reach").err
    assert operators(taught) == []
    assert "the tree makes no cut" in taught("domain").out
    taught("plan", "a on b", status=1)
    relabel(taught, lambda word: word)
    assert len(operators(taught)) == 8


def test_resetting_the_tree_brings_the_domain_back(taught):
    before = taught.domain
    taught("demos", "--labels", "labels.csv")
    assert "reset the tree" in relabel(taught, lambda _: "reach").err
    assert "Trained on synthetic motions" in taught("tree", "--reset").out
    assert taught.domain == before
    assert "Either" in taught("tree", "--reset", "--train", "labels.csv", status=2).err


def test_a_misspelt_container_is_pointed_out_until_it_is_used(taught):
    added = taught("correct", "moves", "--container", "bleu")
    assert "bleu was not seen, and nothing goes on or in it. Did you mean blue?" in added.err
    assert "was not seen" not in taught("correct", "moves", "--move", "3", "--onto", "bleu").err


@pytest.mark.slow
def test_types_that_would_give_a_plan_are_named(demo2plan):
    demo2plan("add", Path(__file__).parents[2] / "examples" / "lunchbox.csv")
    question = "plan", "plum in tub, top on tub", "--scene", "top on tub, plum, spare"
    told = demo2plan(*question, status=1).out
    assert "If plum is a food and top is a lid, say so, and there is a plan." in told
    assert "Add --type plum=food --type top=lid." in told
    assert "Add --type top=lid." in demo2plan(*question, "--type", "plum=food", status=1).out
    demo2plan(*question, "--type", "plum=food", "--type", "top=lid")
    # No type would do: a lid may not go in, and nothing was ever taken out.
    assert "say so" not in demo2plan(*question, "--type", "plum=lid", status=1).out
    assert "say so" not in demo2plan("plan", "a on table", "--scene", "a in tub", status=1).out


@pytest.mark.slow
def test_types_and_containers_can_be_given_afterwards(taught):
    demo = taught(
        "correct", "moves", "--move", "3", "--onto", "Bowl", "--container", "bowl", "--json"
    ).json
    assert (
        demo["demos"][0]["moves"][2] | {"onto": "bowl", "relation": "in"}
        == demo["demos"][0]["moves"][2]
    )
    taught("correct", "moves", "--type", "green=fruit")
    assert "stack-fruit-in-container" in operators(taught)
    assert taught("types", "kiwi=fruit", "--json").json["types"] == {
        "fruit": "block",
        "kiwi": "fruit",
    }
    plan = taught("plan", "all fruit in pot", "--type", "k=kiwi", "--json").json
    assert sorted(triples(plan["moves"])) == [("green", "table", "pot"), ("k", "table", "pot")]
    assert "bowl" in taught("run", "green in bowl", "--json").json["final_poses"]
    assert (
        "no object called gren. It has green"
        in taught("add", "moves.csv", "--type", "gren=x", status=2).err
    )


def test_the_robot_says_what_it_takes_on_trust(demo2plan):
    question = write(demo2plan, cases.wipe)
    demo2plan("add", "wipe.csv")
    outcome = demo2plan("run", *question, "--json")
    assert outcome.json["success"]
    assert "cannot measure dirty" in outcome.err


def test_errors_name_options_only_on_the_command_line(demo2plan):
    assert "name it with --surface" in demo2plan("plan", "a on t, b on t", status=2).err
    with pytest.raises(Demo2PlanError, match="carries one") as refusal:
        Project(demo2plan.workspace).plan("a on t, b on t")
    assert "--" not in str(refusal.value)
    facts = {"take": "t", "workspace": "w", "column": "c", "value": 1, "facts": ["f a"]}
    facts |= {"demo": "d", "move": 1}
    assert all(remedy_text(remedy, facts) for remedy in Remedy)


def test_no_stage_names_an_option():
    root = Path(__file__).parents[2]
    faces = ("cli", "studio")
    for package in (
        "world_model",
        "demo_capture",
        "segmentation",
        "operator_gen",
        "planner",
        "executor",
        "explainer",
        "demo2plan",
    ):
        for path in (p for p in (root / package).rglob("*.py") if p.parent.name not in faces):
            for node in ast.walk(ast.parse(path.read_text())):
                for raised in ast.walk(node) if isinstance(node, ast.Raise) else ():
                    assert not re.search(
                        r"(?<!pip install )--[a-z]", str(getattr(raised, "value", ""))
                    ), path
