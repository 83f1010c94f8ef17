"""Left of, right of, in front of and behind: from a log to the robot's report."""

import pytest

from devtools.tasks.table_laying import is_laid, show_one_place, two_places
from examples.own_robot import Arm
from tests.executor.test_posed_robot import Obedient
from tests.tasks.showing import hand_with, scene_file, show
from world_model.ontology import Entity
from world_model.scene import Place

SIDES = {"left-of": (-1, 0), "right-of": (1, 0), "in-front-of": (0, -1), "behind": (0, 1)}
PLANK = Entity("plank", size_m=(0.2, 0.06, 0.02))


def positions(moves):
    return [str(move.position) for move in moves if move.position]


@pytest.fixture
def table(tmp_path):
    show_one_place(hand := hand_with())
    return show(tmp_path, hand)[0]


def beside(tmp_path, side="left-of"):
    """One cube is brought from one spot of the table to a side of another."""
    hand = hand_with((Entity("a"), None, (0.3, 0.2)), (Entity("b"), None, (0, 0.5)))
    right, away = SIDES[side]
    hand.carry("a", Place(), at=(0.07 * right, 0.5 + 0.07 * away))
    return show(tmp_path, hand)


@pytest.mark.parametrize("side", SIDES)
def test_each_side_is_learned_and_built_and_no_other(tmp_path, side):
    project, demo = beside(tmp_path, side)
    assert positions(demo.moves) == [f"({side} a b)"]
    run = project.run(f"x {side.replace('-', ' ')} y")
    assert (run.success, run.failures) == (True, ())
    away_m, left_m, _ = (a - b for a, b in zip(*map(run.final_poses.get, "xy"), strict=True))
    assert (round(-left_m / 0.08), round(away_m / 0.08)) == SIDES[side]
    across = "behind" if SIDES[side][0] else "left of"
    assert project.plan(f"x {across} y").status == "unsolvable"


def test_a_cube_that_lands_near_another_by_chance_teaches_no_position(tmp_path):
    hand = hand_with((Entity("b"), None, (0, 0.5)), ("a", Place("b")), "c")
    hand.carry("a", Place(), at=(-0.07, 0.5))
    hand.carry("c", Place("b"))
    hand.carry("a", Place(), at=(0.11, 0.5))
    project, demo = show(tmp_path, hand)
    assert not positions(demo.moves)
    assert "left-of" not in project.domain().pddl


def test_moving_either_object_ends_a_position(tmp_path):
    project, _ = beside(tmp_path)
    plan = project.plan("a left of b, b left of c", "a left of b, c")
    assert positions(plan.moves) == ["(left-of b c)", "(left-of a b)"]
    assert len(project.plan("b right of a", "a left of b").moves) == 0


def test_a_side_has_room_for_one(tmp_path):
    project, _ = beside(tmp_path)
    assert len(project.plan("c left of b", "a left of b, c").moves) == 2


@pytest.mark.parametrize("robot", ["tiago", pytest.param("panda", marks=pytest.mark.slow)])
def test_one_place_is_shown_and_two_are_laid_with_other_objects(table, tmp_path, robot):
    case = two_places(0)
    run = table.run("@shown", case.write(tmp_path / "scene.json"), robot=robot)
    assert (run.success, run.failures) == (True, ())
    assert is_laid(case, run.final_poses)
    assert "dish2 and dish1 for plate" in str(run.plan)


def test_a_fork_that_is_knocked_away_is_told_by_its_position(table):
    run = table.run("@shown", faults="knock:fork")
    assert run.failures[0].condition == "(left-of fork plate)"
    assert run.success


def test_two_things_stand_on_a_wide_block_and_not_on_a_narrow_one(tmp_path):
    hand = hand_with(PLANK, "a", "b")
    x, y, _ = hand.centre("plank")
    hand.carry("a", Place("plank"), at=(x - 0.04, y))
    hand.carry("b", Place("plank"), at=(x + 0.04, y))
    project, _ = show(tmp_path, hand)
    widths_m = {"beam": 0.18, "stub": 0.06, "p": 0.04, "q": 0.04}
    scene = scene_file(
        tmp_path, [{"name": name, "size": [m, 0.04, 0.03]} for name, m in widths_m.items()]
    )
    run = project.run("p on beam, q on beam", scene)
    assert (run.success, run.failures) == (True, ())
    assert run.final_poses["p"][2] == pytest.approx(run.final_poses["q"][2], abs=0.002)
    assert run.final_poses["p"][2] > run.final_poses["beam"][2] + 0.025
    with pytest.raises(Exception, match="stub"):
        project.plan("p on stub, q on stub", scene)


def test_a_robot_that_gives_poses_has_its_positions_measured(tmp_path):
    class Posed(Arm):
        senses = ("poses", "in-hand")

        def __init__(self, left_m):
            self.held, self.left_m = None, left_m
            self.at = {"cup": (0.5, -0.3, 0.025), "jar": (0.5, 0.0, 0.025)}

        def observe(self):
            return [f"(in-hand gripper {self.held})"] * bool(self.held)

        def poses(self):
            return self.at

        def perform(self, step):
            self.held = None if step.activity in ("reach", "idle-motion") else step.object
            ends = {"put": (0.5, 0.1, 0.2), "stack": (0.5, self.left_m, 0.025)}
            self.at[step.object] = ends.get(step.activity, self.at[step.object])

    project, _ = beside(tmp_path)
    assert project.run("cup left of jar", "cup, jar", robot=Posed(0.07)).success
    run = project.run("cup left of jar", "cup, jar", robot=Posed(-0.07), recover=False)
    assert run.failures[0].condition == "(left-of cup jar)"


def test_a_position_is_learned_from_video(data, demo2plan):
    clip = next((data / "clips").glob("longvil_block_beside.*4"))
    (demo,) = demo2plan("add", clip, "--perceiver", "colour", "--json").json["demos"]
    assert [move["position"] for move in demo["moves"]] == ["left of red"]


def test_between_is_learned_built_and_missed(tmp_path):
    ends = ((Entity(name), None, (x, 0.5)) for name, x in (("b", -0.08), ("c", 0.08)))
    hand = hand_with((Entity("a"), None, (0.3, 0.2)), *ends)
    hand.carry("a", Place(), at=(0, 0.5))
    project, demo = show(tmp_path, hand)
    assert positions(demo.moves) == ["(between a b c)"]
    run = project.run("x between y and z", faults="knock:x")
    assert run.failures[0].condition == "(between x y z)"
    assert "x is not between y and z" in str(run)
    assert run.success
    assert sorted("xyz", key=lambda name: run.final_poses[name][1])[1] == "x"
    assert not project.plan("x between z and y", "x between y and z").moves


def test_positions_and_denials_go_to_unified_planning_and_back(tmp_path):
    project, _ = beside(tmp_path)
    plan = project.plan("b left of c, a not left of b", "a left of b, c")
    problem, steps = plan.to_unified_planning()
    assert project.plan(problem).moves == project.plan(problem, steps=steps).moves == plan.moves


def test_a_thing_comes_between_two_by_the_sides_that_were_shown(table):
    plan = table.plan("plate on mat, plate between knife and fork")
    assert len(positions(plan.moves)) == 2
    assert not table.plan("plate between knife and fork", "@shown").moves


def test_a_robot_that_gives_poses_is_told_where_a_position_is(tmp_path):
    robot = Obedient({"cup": (0.5, -0.3, 0.025), "jar": (0.5, 0.0, 0.025)})
    assert beside(tmp_path)[0].run("cup left of jar", robot=robot).success
    assert robot.at["cup"] == (0.5, 0.08, 0.025)
