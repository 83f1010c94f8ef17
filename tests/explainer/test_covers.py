from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.policy import sympy_size
from devtools.policy_logs import random_function, random_rule
from explainer.policy.covers.branching import Branching
from explainer.policy.covers.clauses import holds, literals_of, predicates_in, size_of
from explainer.policy.covers.growing import greedy_cover
from explainer.policy.covers.smallest import smallest_cover

seeds, shares = st.integers(0, 10**6), st.sampled_from([0.2, 0.5, 0.8, 1.0])


def exact_cover(states, is_target, **options):
    cover = smallest_cover(states, is_target, **options)
    assert holds(cover.clauses, literals_of(states)).tolist() == is_target.tolist()
    return cover


@given(seeds, shares)
def test_no_cover_of_three_predicates_is_smaller(seed, seen):
    states, is_target = random_function(seed, 3, seen)
    literals, choices = literals_of(states), product(*(((), (n,), (n + 1,)) for n in (0, 2, 4)))
    valid = [c for c in (sum(c, ()) for c in choices) if not holds([c], literals)[~is_target].any()]
    covers = (some for count in range(5) for some in combinations(valid, count))
    bits = {clause: set(np.flatnonzero(holds([clause], literals))) for clause in valid}
    wanted = set(np.flatnonzero(is_target))
    least = min(size_of(some) for some in covers if set().union(*map(bits.get, some)) == wanted)
    assert size_of(exact_cover(states, is_target).clauses) == least


@pytest.mark.parametrize(("count", "seen"), list(product((5, 6, 7, 8), (0.3, 0.7, 1.0))))
def test_a_cover_is_exact_and_no_longer_than_sympys(count, seen):
    function = random_function(count, count, seen)
    assert size_of(exact_cover(*function).clauses) <= sympy_size(*function)


@given(seeds, st.sampled_from([0.4, 0.7]))
def test_branching_and_integer_programming_agree(seed, seen):
    states, is_target = random_function(seed, 5, seen)
    literals = literals_of(states)
    known = greedy_cover(literals, is_target, np.inf)
    branched = Branching(literals, is_target, np.inf).improved(known)
    assert holds(branched.clauses, literals).tolist() == is_target.tolist()
    assert size_of(branched.clauses) == size_of(exact_cover(states, is_target).clauses)


@pytest.mark.parametrize("seed", range(3))
def test_a_short_rule_is_found_among_many_predicates_and_so_is_its_opposite(seed):
    states, rule = random_rule(seed, 24, 1500, (2, 3, 3, 3))
    transitions = holds(rule, literals_of(states))
    assert set(exact_cover(states, transitions).clauses) == set(rule)
    assert predicates_in(exact_cover(states, ~transitions, seconds=1).clauses) == predicates_in(
        rule
    )


def test_parity_is_found_although_no_predicate_tells_alone():
    states, _ = random_rule(0, 24, 1500, ())
    cover = exact_cover(states, states[:, 2] ^ states[:, 7] ^ states[:, 20], seconds=30)
    assert (predicates_in(cover.clauses), cover.is_proven) == ([2, 7, 20], True)


def test_out_of_time_a_cover_is_sound_and_says_that_it_is_not_proven():
    states, _ = random_rule(0, 31, 2000, ())
    cover = smallest_cover(states[:, :30], states[:, 30], seconds=0)
    assert cover.clauses
    assert not cover.is_proven
    assert states[holds(cover.clauses, literals_of(states)), 30].all()
