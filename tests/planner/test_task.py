import pytest

from tests.scenes import parse_task
from world_model.errors import InputError


def test_a_goal_leaves_its_lowest_block_free_and_a_scene_does_not():
    task = parse_task(" RED  on Green,blue on table ", "green on red, blue")
    assert task.goal_supports == {"red": "green", "blue": "table"}
    assert task.scene.on == {"green": "red", "red": "table", "blue": "table"}


def test_an_article_is_passed_over_unless_it_is_a_name():
    assert parse_task("the red on The green on the table").goal_supports == {
        "red": "green",
        "green": "table",
    }
    assert parse_task("the on a, b on the").goal_supports == {"the": "a", "b": "the"}


def test_a_surface_carries_many():
    task = parse_task("a on tray, b on tray", surfaces=["Tray"])
    assert task.scene.surfaces == ("tray",)
    assert task.scene.on == {"a": "table", "b": "table"}


@pytest.mark.parametrize(
    ("goal", "scene", "cause"),
    [
        ("", None, "names no block"),
        ("red", None, "asks nothing of red"),
        ("red on", None, "needs a name on each side"),
        ("red above blue", None, "expected 'on'"),
        ("red on blue on red", None, "circle"),
        ("red on blue, green on blue", None, "carries one"),
        ("a in b and c", None, "asks nothing of c"),
        ("a on b and table", None, "both on the table"),
        ("a in b in a", None, "circle"),
        ("a is open, a is not open", None, "both open and not open"),
        ("a is wide open", None, "one state word"),
        ("a in box is shut", None, "unclear what 'is' is said of"),
        ("a is resting", None, "already has a meaning"),
        ("all fruit in bowl", "a, bowl", "nothing of the type 'fruit'"),
        ("a on b", "all blocks on table", "only in a goal"),
        ("red on blue, red on green", None, "both"),
        ("table on red", None, "stays where it is"),
        ("red* on blue", None, "cannot be a name"),
        ("clear on blue", None, "already has a meaning"),
        ("rad on blue", "red, blue", "Did you mean red"),
        (" on ".join(f"b{n}" for n in range(501)), None, "limit is 500"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_goal_is_told_why(goal, scene, cause):
    with pytest.raises(InputError, match=cause):
        parse_task(goal, scene)


@pytest.mark.parametrize(
    ("goal", "literals"),
    [
        ("the Apple IN the bowl", "(inside apple bowl)"),
        ("a on b and c on d", "(on-top a b) (on-top c d)"),
        ("a is clear", "(clear a)"),
        ("a and b in bowl", "(inside a bowl) (inside b bowl)"),
        ("flag on span on n and m", "(on-top flag span) (on-top span m) (on-top span n)"),
        ("a in box, box is shut and not wet", "(inside a box) (shut box) (not (wet box))"),
        ("lamp is on, cup is on mat", "(on-top cup mat) (on lamp)"),
        ("in on all, is on push", "(on-top in all) (on-top is push)"),
    ],
)
def test_a_goal_is_a_list_of_literals(goal, literals):
    assert " ".join(map(str, parse_task(goal).goal)) == literals


@pytest.mark.parametrize(
    "text", ["a on b in box, lid on box, c in box, box is open", "top on span on m and n"]
)
def test_a_scene_reads_back_from_its_own_words(text):
    scene = parse_task("a is red" if "box" in text else "m is red", text).scene
    assert parse_task("a is red" if "box" in text else "m is red", str(scene)).scene == scene
