from dataclasses import replace

from demo2plan.workspace.lifting_cache import lift_demo
from devtools.scripts import ScriptedMove
from operator_gen.domain_file import domain_text
from operator_gen.learning import learn
from tests.scenes import EVERY_MOVE, ONE_STACK, learned, learned_domain, script, shown


def test_only_what_was_shown_becomes_an_operator():
    assert [item.operator.name for item in learned(ONE_STACK).operators] == [
        "reach",
        "take",
        "put-from-table",
        "stack-on-block",
        "idle-motion-off-block",
    ]


def test_the_commoner_variant_costs_less():
    operators = {item.operator.name: item for item in learned(EVERY_MOVE).operators}
    seen = {name: (item.count, item.operator.cost) for name, item in operators.items()}
    assert seen["reach"] == (3, 1)
    assert seen["stack-on-block"] == (2, 34)
    assert seen["stack-on-table"] == (1, 67)


def test_other_blocks_and_the_other_hand_give_the_same_operators():
    mirrored = script(ScriptedMove("left", "blue", "green"))
    assert learned(mirrored).domain == learned(ONE_STACK).domain


def test_a_pass_between_hands_gives_operators_for_one_gripper():
    passed = script(ScriptedMove("right", "red", "blue", passed_to="left"))
    assert learned(passed).domain == learned(ONE_STACK).domain


def test_the_order_of_demonstrations_does_not_change_the_file():
    lifted_demos = [("a", lift_demo(shown(EVERY_MOVE))), ("b", lift_demo(shown(ONE_STACK)))]
    assert domain_text(learn(dict(lifted_demos))) == domain_text(
        learn(dict(reversed(lifted_demos)))
    )


def test_an_impossible_move_is_set_aside_with_its_reason():
    demo = shown(
        script(ScriptedMove("right", "red", "blue"), ScriptedMove("right", "green", "red"))
    )
    crowded = replace(demo, moves=(demo.moves[0], replace(demo.moves[1], onto="blue")))
    result = learned_domain([crowded])
    assert {item.reason for item in result.set_aside} == {"green and red are both on blue"}
    assert result.domain == learned(ONE_STACK).domain
