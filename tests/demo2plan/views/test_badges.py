from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from demo2plan.views.pages.badges import badges
from demo2plan.views.pages.side_view import side_views
from tests.scenes import parse_task

SCENE = parse_task("a on b", "a on b on c, d in box, e in box, cap on top of box, f").scene


def overlap(a, b):
    across = min(a.left + a.width, b.left + b.width) - max(a.left, b.left)
    return across > 1e-6 and min(a.top, b.top) - max(a.bottom, b.bottom) > 1e-6


@given(
    st.dictionaries(
        st.sampled_from(sorted(SCENE.entities)),
        st.lists(st.sampled_from(["open", "not glowing", "refrigerated"]), min_size=1, max_size=3),
    )
)
def test_no_badge_covers_an_object_or_another_badge(states):
    (view,) = side_views([SCENE])
    placed = badges(view, states)
    assert sorted(badge.name for badge in placed) == sorted(states)
    assert not any(overlap(a, b) for a, b in combinations(placed, 2))
    assert not any(overlap(badge, shape) for badge in placed for shape in view.shapes.values())


def test_a_badge_that_rises_over_a_tower_says_whose_it_is():
    placed = badges(side_views([SCENE])[0], {"a": ["wet"], "c": ["hot"]})
    assert [badge.text for badge in placed] == ["wet", "c: hot"]
