"""Which rules a robot's tries amount to."""

from random import Random

import pytest

from explainer.causal.weaknesses import find_weaknesses
from world_model.experience.attempts import Attempt
from world_model.experience.record import Record
from world_model.run_log import Outcome


def lifts(*cases, first_run=1):
    """Each is a run of its own: the circumstances, and whether the thing was dropped."""
    return [
        Attempt(run, "put", "put", "thing", found, Outcome.DROPPED if fell else Outcome.DONE)
        for run, (found, fell) in enumerate(cases, start=first_run)
    ]


def random_thing(random):
    return {
        "type": random.choice(("can", "jar", "box")),
        "width_cm": round(random.uniform(3, 9), 1),
        "height_cm": round(random.uniform(3, 6), 1),
        "to_level": random.choice((0, 0, 1, 1, 2, 3)),
        **({"is_wet": 1} if random.random() < 0.3 else {}),
    }


NARROW = [({"width_cm": 3 + n / 10}, False) for n in range(31)]
WIDE = [({"width_cm": 7.5 + n / 10}, True) for n in range(6)]


def test_a_rule_is_told_with_its_evidence():
    (rule,) = find_weaknesses(lifts(*NARROW, *WIDE))
    assert rule.text == "I do not lift things wider than 7 cm."
    assert rule.evidence == "I have dropped 6 of 6 things wider than 7 cm, and none of 31 others."


@pytest.mark.parametrize(
    ("fails", "told"),
    [
        (lambda c: c["type"] == "jar", "I do not lift things of the type jar."),
        (lambda c: "is_wet" in c, "I do not lift things that are wet."),
        (lambda c: c["width_cm"] <= 4, "I do not lift things up to 4 cm wide."),
        (lambda c: c["to_level"] > 1, "I do not carry things that go onto a tower 2 or more high"),
    ],
    ids=["type", "state", "size", "height"],
)
def test_the_cause_is_found_among_random_failures(fails, told):
    random = Random(1)
    things = [random_thing(random) for _ in range(120)]
    (rule,) = find_weaknesses(lifts(*((c, fails(c) or random.random() < 0.05) for c in things)))
    assert rule.text.startswith(told)


@pytest.mark.slow
def test_what_only_goes_with_the_cause_is_no_rule():
    random = Random(2)
    things = [random_thing(random) for _ in range(100)]
    things = [
        c | {"type": "plate"} if c["width_cm"] > 7 and random.random() < 0.8 else c for c in things
    ]
    things += [random_thing(random) | {"type": "plate", "width_cm": 5.0} for _ in range(3)]
    (rule,) = find_weaknesses(lifts(*((c, c["width_cm"] > 7) for c in things)))
    assert rule.condition.feature == "width_cm"


@pytest.mark.parametrize("seed", range(10))
def test_random_failures_make_no_rule(seed):
    random = Random(seed)
    assert not find_weaknesses(
        lifts(*((random_thing(random), random.random() < 0.08) for _ in range(150)))
    )


def test_one_bad_run_makes_no_rule_however_often_it_tried():
    bad = [Attempt(99, "put", "put", f"t{n}", c, Outcome.DROPPED) for n, (c, _) in enumerate(WIDE)]
    assert not find_weaknesses([*lifts(*NARROW), *bad])
    assert not find_weaknesses([*lifts(*NARROW, WIDE[0]), *[bad[0]] * 5])


def test_a_thing_of_unknown_size_is_no_evidence_about_sizes():
    (rule,) = find_weaknesses(lifts(*NARROW, *WIDE, *[({}, True)] * 2, *[({}, False)] * 9))
    assert "6 of 6 things wider than 7 cm, and none of 31 others" in rule.evidence


def test_later_successes_end_a_rule_and_its_failures_cost_nothing():
    def record(successes):
        attempts = lifts(*NARROW, *WIDE, *[({"width_cm": 8.0}, False)] * successes)
        return Record("arm", tuple(attempts), tuple(find_weaknesses(attempts)))

    assert [len(record(successes).rules) for successes in (0, 1, 2, 3, 30)] == [1, 1, 1, 0, 0]
    assert record(3).failure_chance("put", "put") == 0


def test_the_chance_of_failing_grows_with_failures_and_carries_over_to_a_skills_other_operators():
    chances = [
        Record("arm", tuple(lifts(*[({}, n < failures) for n in range(10)]))).failure_chance
        for failures in (0, 1, 5)
    ]
    assert 0 == chances[0]("put", "put") < chances[1]("put", "put") < chances[2]("put", "put") < 0.5
    assert chances[2]("put-from-table", "put") > 0 == chances[2]("push", "push")
