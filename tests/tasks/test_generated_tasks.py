import json
import random

import pytest

from demo2plan import Project
from devtools.tasks import cases
from devtools.tasks.demonstrator import Demonstrator, Tracker
from devtools.tasks.trials import what_went_wrong
from tests.tasks.showing import scene_file, show
from world_model.errors import Demo2PlanError


@pytest.mark.parametrize("seed", [0, pytest.param(1, marks=pytest.mark.slow)])
@pytest.mark.parametrize("task", cases.TASKS)
def test_one_demonstration_teaches_a_task_at_any_speed_rate_and_noise(tmp_path, task, seed):
    assert what_went_wrong(cases.TASKS[task], seed, tmp_path) is None


def learned_right(folder, task, tracker=None, **options):
    hand = Demonstrator(random.Random(1))
    case = task(hand, **options)
    project, _ = show(folder, hand, tracker=tracker)
    plan = project.plan(case.goal, scene_file(folder, case.scene))
    return plan.status == "solved" and case.is_right(plan.to_json()) and plan


@pytest.mark.slow
@pytest.mark.parametrize(
    "tracker",
    [
        Tracker(tilt_deg=8, table_height_m=0.9),
        Tracker(hand_marker_m=(0.03, -0.12, 0.06)),
        Tracker(rate_hz=5),
        Tracker(has_sizes=False),
    ],
    ids=["steep table", "marker on the wrist", "five rows a second", "no sizes"],
)
@pytest.mark.parametrize("task", ["sorting", "lid", "drawer", "push", "bridge", "lamp", "wipe"])
def test_a_task_is_learned_from_a_poor_tracker(tmp_path, task, tracker):
    assert learned_right(tmp_path, cases.TASKS[task], tracker)


def test_three_discs_shown_and_six_are_solved_in_63_moves(tmp_path):
    assert learned_right(tmp_path, cases.hanoi, discs=6).optimal


def test_sixty_objects_are_sorted_by_the_least_cost(tmp_path):
    assert learned_right(tmp_path, cases.sorting, count=60).optimal


def test_a_tool_that_is_never_let_go_teaches_as_much(tmp_path):
    hand = Demonstrator(random.Random(0))
    case, project = cases.wipe(hand, keep_hold=True), Project(tmp_path / "workspace")
    project.add(hand.write(tmp_path / "shown.csv"))
    (tmp_path / "scene.json").write_text(json.dumps({"objects": case.scene}))
    plan = project.plan(case.goal, tmp_path / "scene.json")
    assert cases.moves_of(plan.to_json()) == ["mop on table"]
    uses = sorted(step.split(maxsplit=1)[1] for step in plan.steps if step.startswith("(use"))
    assert uses == ["gripper mop hob)", "gripper mop sill)"]


def test_what_was_shown_can_be_done_again_and_undone_only_if_that_was_shown(tmp_path):
    hand = Demonstrator(random.Random(0))
    cases.lid(hand)
    project, _ = show(tmp_path, hand)
    assert (
        len(project.plan("@shown").moves) == len(project.plan("@Shown", "@shown:start").moves) == 3
    )
    assert "puts a piece on the table" in project.plan("@shown:start").explanation
    with pytest.raises(Demo2PlanError, match="tin and top, which the scene does not have"):
        project.plan("@shown", "a, b")
