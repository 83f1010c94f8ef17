import pytest

from planner.goals import parse_task
from world_model.errors import InputError


def test_a_goal_leaves_its_lowest_block_free_and_a_scene_does_not():
    task = parse_task(" RED  on Green,blue on table ", "green on red, blue")
    assert task.goal == {"red": "green", "blue": "table"}
    assert task.scene.on == {"green": "red", "red": "table", "blue": "table"}


def test_an_article_is_passed_over_unless_it_is_a_name():
    assert parse_task("the red on The green on the table").goal == {
        "red": "green",
        "green": "table",
    }
    assert parse_task("the on a, b on the").goal == {"the": "a", "b": "the"}


def test_a_surface_carries_many():
    task = parse_task("a on tray, b on tray", surfaces=["Tray"])
    assert task.scene.surfaces == ("tray",)
    assert task.scene.on == {"a": "table", "b": "table"}


@pytest.mark.parametrize(
    ("goal", "scene", "cause"),
    [
        ("", None, "names no block"),
        ("red", None, "does not put any block"),
        ("red on", None, "needs a name on each side"),
        ("red above blue", None, "expected 'on'"),
        ("red on blue on red", None, "circle"),
        ("red on blue, green on blue", None, "carries one"),
        ("red on tray, green on tray", None, "name it with --surface"),
        ("red on blue, red on green", None, "both"),
        ("table on red", None, "stays where it is"),
        ("red) on blue", None, "cannot be a name"),
        ("clear on blue", None, "already has a meaning"),
        ("rad on blue", "red, blue", "Did you mean red"),
        (" on ".join(f"b{n}" for n in range(501)), None, "limit is 500"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_goal_is_told_why(goal, scene, cause):
    with pytest.raises(InputError, match=cause):
        parse_task(goal, scene)
