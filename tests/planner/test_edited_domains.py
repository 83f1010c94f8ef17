"""The speed-ups are derived from the domain, so they must agree with plain search in any."""

import random
from dataclasses import replace
from pathlib import Path

import pytest

from devtools.scoring import as_triples
from devtools.scripts import arrangement
from planner.edited_domain import read_edited
from planner.engines.fast_downward import fast_downward
from planner.engines.process import Deadline
from tests.planner.planning import FOUR_KINDS, domain_of, learned_from, pddl_task, plan
from tests.scenes import blocks_task, carry_out, parse_task, scripted_demo
from world_model.errors import InputError
from world_model.facts import parse_facts
from world_model.logic import Atom, Literal
from world_model.pddl.writer import domain_pddl
from world_model.scene import Move, Scene

LEARNED = domain_pddl(domain_of(*FOUR_KINDS))


def edited(*replacements):
    text = LEARNED
    for old, new in replacements:
        assert old in text
        text = text.replace(old, new, 1)
    return read_edited(Path("domain.pddl"), text)


def mutated(rng):
    operators = list(domain_of(*FOUR_KINDS).operators)
    for _ in range(rng.randint(1, 3)):
        index = rng.randrange(len(operators))
        operator, edit = operators[index], rng.choice(["preconditions", "effects", "cost", "drop"])
        if edit == "drop":
            del operators[index]
        elif edit == "cost":
            operators[index] = replace(operator, cost=rng.choice([0, 7, 500]))
        else:
            literals = list(getattr(operator, edit))
            place = rng.randrange(len(literals))
            negated = Literal(literals[place].atom, not literals[place].positive)
            flips = edit == "preconditions" and rng.random() < 0.2
            literals[place : place + 1] = [negated] * flips
            operators[index] = replace(operator, **{edit: tuple(literals)})
    return replace(domain_of(*FOUR_KINDS), operators=tuple(operators))


@pytest.mark.parametrize("seed", range(30))
def test_after_random_edits_the_answer_is_that_of_plain_search(seed):
    rng = random.Random(seed)
    domain = mutated(rng)
    start, goal = (arrangement(rng, list("abc")) for _ in range(2))
    found = plan(FOUR_KINDS, blocks_task(goal, start), domain)
    with fast_downward(pddl_task(domain, found.task), Deadline(120)) as planner:
        plain = planner.search("astar(blind(), {})")
    assert (found.status, found.cost) == (plain.status, plain.cost)


def test_a_new_operator_that_does_a_whole_move_is_used_at_any_size():
    whole_move = """(:action stack-at-once :parameters (?a ?b - block)
      :precondition (and (clear ?a) (clear ?b) (on-top ?a table) (not (= ?a ?b)))
      :effect (and (on-top ?a ?b) (not (on-top ?a table)) (not (clear ?b))
                   (increase (total-cost) 1)))
      (:action reach"""
    task = parse_task(" on ".join(f"b{number}" for number in range(60)))
    assert plan(FOUR_KINDS, task, edited(("(:action reach", whole_move))).cost == 59


def test_an_edit_that_ends_all_plans_is_named_as_the_cause():
    found = plan(FOUR_KINDS, parse_task("a on b"), edited(("      (graspable ?hand ?block)\n", "")))
    assert (found.status, found.demonstrate) == ("unsolvable", ())
    assert 'take needs "graspable"' in found.explanation
    assert "your edits are the cause" in found.explanation


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("(resting ?block)\n", "(restin ?block)\n", "`restin` is no declared predicate"),
        ("(resting ?block)\n", "(resting ?blok)\n", "`?blok` is not among the parameters"),
        ("(resting ?block)\n", "(resting ?block\n", "`(resting` is never closed"),
        ("(resting ?block)\n", "(resting ?block))\n", "too many"),
        ("(resting ?block)\n", "(not (and (resting ?block)))\n", "lists of literals"),
        (":strips", ":fluents", ":fluents is not classical"),
        ("(resting ?block)\n", "(resting)\n", "arity 1"),
        ("?top - block ?below", "?top - blok ?below", "Did you mean block?"),
        ("(total-cost) 1)", "(total-cost) 0.5)", "0.5 is a fraction"),
        ("(resting ?block)\n", "(or (resting ?block) (clear ?block))\n", "lists of literals"),
    ],
)
def test_a_faulty_edit_is_refused_with_its_line(old, new, words):
    line = LEARNED[: LEARNED.index(old)].count("\n") + 1
    with pytest.raises(InputError) as refusal:
        edited((old, new))
    assert f"domain.pddl, line {line}:" in str(refusal.value)
    assert words in str(refusal.value)


def test_facts_make_towers_of_hanoi():
    scene = Scene.of_blocks({"x": "y", "y": "table", "z": "table"})
    demo = replace(scripted_demo(scene, [Move("x", "y", "z")]), facts=parse_facts(["smaller x z"]))
    discs, pegs = ["d1", "d2", "d3", "d4"], ["left", "middle", "right"]
    facts = [Atom("smaller", (d, e)) for n, d in enumerate(discs) for e in discs[n + 1 :] + pegs]
    tower = " on ".join(discs)
    task = replace(parse_task(f"{tower} on right", f"{tower} on left, middle, right"), facts=facts)
    found = plan([], task, learned_from([demo]))
    assert len(found.moves) == 15
    assert all(Atom("smaller", (move.block, move.onto)) in facts for move in found.moves)
    assert carry_out(task.scene.on, as_triples(found.moves))["d4"] == "right"
