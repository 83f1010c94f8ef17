from dataclasses import replace

from devtools.scripts import Act
from operator_gen.domain_file import domain_text
from operator_gen.learning import learn
from segmentation.observations import observe
from tests.scenes import EVERY_MOVE, ONE_STACK, learned, script, shown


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
    mirrored = script(Act("left", "blue", "green"))
    assert learned(mirrored).domain == learned(ONE_STACK).domain


def test_a_pass_between_hands_gives_operators_for_one_gripper():
    passed = script(Act("right", "red", "blue", passed_to="left"))
    assert learned(passed).domain == learned(ONE_STACK).domain


def test_the_order_of_observations_does_not_change_the_file():
    seen = [*observe(shown(EVERY_MOVE, "a")), *observe(shown(ONE_STACK, "b"))]
    assert domain_text(learn(seen)) == domain_text(learn(reversed(seen)))


def test_an_impossible_move_is_set_aside_with_its_reason():
    demo = shown(script(Act("right", "red", "blue"), Act("right", "green", "red")))
    crowded = replace(demo, moves=(demo.moves[0], replace(demo.moves[1], onto="blue")))
    lessons = learn(observe(crowded))
    assert {item.reason for item in lessons.set_aside} == {"green and red are both on blue"}
    assert lessons.domain == learned(ONE_STACK).domain
