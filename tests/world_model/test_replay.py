import pytest

from operator_gen.domain_file import domain_text
from tests.scenes import EVERY_MOVE, ONE_STACK, learned, parse_task
from world_model.errors import InputError
from world_model.pddl.reader import read_domain
from world_model.scene import Move
from world_model.transitions import transitions_in
from world_model.validation import InvalidPlanError, replay

CALLS = [
    ("reach", "gripper", "a"),
    ("take", "gripper", "a"),
    ("put-from-table", "gripper", "a"),
    ("stack-on-block", "gripper", "a", "b"),
    ("idle-motion-off-block", "gripper", "a", "b"),
]


def test_a_valid_plan_replays_to_its_moves():
    task = parse_task("a on b")
    steps = replay(learned(ONE_STACK).domain, task.problem(), CALLS)
    assert transitions_in(task.scene, steps) == (Move("a", "table", "b"),)


@pytest.mark.parametrize("left_out", range(5))
def test_a_plan_that_lacks_a_step_is_refused(left_out):
    calls = CALLS[:left_out] + CALLS[left_out + 1 :]
    with pytest.raises(InvalidPlanError):
        replay(learned(ONE_STACK).domain, parse_task("a on b").problem(), calls)


def test_a_written_domain_reads_back_as_the_same_operators(tmp_path):
    original = learned(EVERY_MOVE)
    (tmp_path / "d.pddl").write_text(domain_text(original).upper())

    def essence(domain):
        return {
            (o.name, o.parameters, frozenset(o.preconditions), frozenset(o.effects), o.cost)
            for o in domain.operators
        }

    assert essence(read_domain(tmp_path / "d.pddl")) == essence(original.domain)


def test_a_broken_domain_names_its_line(tmp_path):
    (tmp_path / "d.pddl").write_text("(define (domain d)\n  (:predicates (p)))\n)")
    with pytest.raises(InputError, match=r"d\.pddl, line 3"):
        read_domain(tmp_path / "d.pddl")
