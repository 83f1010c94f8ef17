"""Goals as people write them."""

from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from planner.goals.reading import describe
from tests.planner.student_goals import LEXICON, REFUSED, examples, meant, read
from tests.scenes import parse_task
from world_model.errors import InputError

GOALS = examples(Path(__file__).with_name("student_goals.tsv"))


def test_no_students_goal_is_misread_and_few_are_refused():
    misses = {text: found for text, meaning in GOALS if (found := read(text)) != meant(meaning)}
    assert set(map(str, misses.values())) <= {REFUSED}, misses
    assert len(misses) <= 4, list(misses)


@given(
    st.permutations([f"b{number}" for number in range(9)]),
    st.sets(st.integers(2, 7), max_size=3),
    st.sampled_from([", ", " and ", ". ", "; then put "]),
    st.sampled_from([" on ", " onto ", " on top of the "]),
)
def test_every_link_of_every_tower_is_read(names, cuts, joint, on):
    towers = [names[a:b] for a, b in pairwise([0, *sorted(cuts), 9]) if b - a > 1]
    task = parse_task(joint.join(on.join(tower) for tower in towers))
    assert task.goal_supports == {a: b for tower in towers for a, b in pairwise(tower)}


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("red onn blue", r"\[\w+\].*Did you mean 'red on blue'"),
        ("red on blue, green", r"\[green\].*asks nothing of green"),
        ("red and blue or green in box", "It may mean .* or "),
        ("red on blue and put green on it", r"\[it\].*'.* green on red' or '.* green on blue'"),
    ],
)
def test_an_error_points_at_the_word_and_offers_a_reading(text, told):
    with pytest.raises(InputError, match=told):
        describe(text, "goal", LEXICON)
