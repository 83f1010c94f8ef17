"""Round things are round in the physics and in the stored animation, and many things find room."""

import math
from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from devtools.tasks.robot_cases import RobotCase, lies, thing
from devtools.tasks.robot_scenes import animation_of
from executor.motion.poses import Pose
from executor.simulation import shapes
from executor.simulation.bodies import create_body
from executor.simulation.forms import Form, form_of, is_hinged
from executor.simulation.physics import connect
from executor.simulation.shapes import Grip
from world_model.ontology import Entity, Estimate, Kind

GREY = (0.5, 0.5, 0.5)
BASIN = {"name": "basin", "kind": "container", "type": "dish"}
TRUNK = {"name": "trunk", "kind": "container", "type": "bin"}


def test_the_last_noun_of_a_name_comes_first_then_the_type_and_then_the_outline():
    seen_round = Estimate((0.05,) * 3, (0, 0), is_round=True)
    assert form_of(Entity("fruit-bowl")) == Form.BOWL
    assert form_of(Entity("apple-box", type="fruit", estimate=seen_round)) == Form.BOX
    assert form_of(Entity("f1", type="fruit")) == Form.BALL
    assert form_of(Entity("red", estimate=seen_round)) == Form.CYLINDER
    assert form_of(Entity("orange")) == Form.BOX, "it is a colour too"


def test_a_box_has_a_lid_unless_it_was_seen_to_slide():
    box = Entity("box", Kind.CONTAINER)
    assert is_hinged(box)
    assert not is_hinged(replace(box, slide=(1, 0)))


@pytest.mark.parametrize(
    "shape",
    [
        shapes.block((0.06,) * 3, GREY, Grip.WHOLE, Form.BALL),
        shapes.block((0.06,) * 3, GREY, Grip.WHOLE, Form.CYLINDER),
        shapes.container((0.06,) * 3, GREY, Grip.NONE, np.full(2, 0.05)),
    ],
    ids=["ball", "cylinder", "cup"],
)
def test_a_round_thing_is_as_wide_as_its_size_from_every_side(shape):
    with connect() as physics:
        body = create_body(physics, shape, Pose(np.zeros(3), Rotation.identity()))
        point = physics.createCollisionShape(physics.GEOM_SPHERE, radius=0.001)
        for angle_rad in np.linspace(0, math.tau, 12):
            at_m = 0.101 * math.cos(angle_rad), 0.101 * math.sin(angle_rad), 0
            probe = physics.createMultiBody(0, point, basePosition=at_m)
            gap_m = min(found[8] for found in physics.getClosestPoints(body, probe, 1))
            assert 0.1 - gap_m == pytest.approx(0.03, abs=0.0007)


def sorted_into(project, folder, fruits, toys, basin=BASIN, **options):
    objects = [{"name": f"f{n}", "type": "fruit"} for n in range(fruits)]
    objects += [{"name": f"t{n}", "type": "toy"} for n in range(toys)]
    wanted = [(o["name"], "in", "basin" if o["type"] == "fruit" else "trunk") for o in objects]
    case = RobotCase([*objects, basin, TRUNK], wanted)
    run = project.run(case.goal, case.write(folder / "scene.json"), **options)
    assert all(lies(run.final_poses, run.sizes_m, *place) for place in wanted)
    return run


def test_fruit_and_its_bowl_are_stored_round_and_a_bin_square(shown, tmp_path):
    run = sorted_into(shown("sorting"), tmp_path, 1, 0)
    reaches = {
        body.name: max(math.hypot(x, y) for s in body.solids for x, y, _ in s.vertices_m)
        for body in animation_of(run).bodies
    }
    for name, share in (("f0", 1), ("basin", 1), ("trunk", math.sqrt(2))):
        assert reaches[name] == pytest.approx(share * run.sizes_m[name][0] / 2, rel=0.03)


@pytest.mark.slow
def test_a_bowl_whose_corners_are_needed_keeps_them_and_that_is_said(shown, tmp_path):
    objects = [BASIN | {"size": [0.14, 0.14, 0.04]}, thing("brick", 0.12, 0.06, 0.03, type="fruit")]
    scene = RobotCase(objects, []).write(tmp_path / "scene.json")
    run = shown("sorting").run("brick in basin", scene)
    assert run.success
    assert "simulated as boxes: basin" in " ".join(run.warnings)


@pytest.mark.slow
@pytest.mark.parametrize(("fruits", "toys", "size_m"), [(7, 6, None), (10, 3, [0.18, 0.18, 0.07])])
def test_many_things_of_unknown_size_find_room(shown, tmp_path, fruits, toys, size_m):
    basin = BASIN | ({"size": size_m} if size_m else {})
    run = sorted_into(shown("sorting"), tmp_path, fruits, toys, basin)
    assert (run.success, run.failures) == (True, ())
    is_told = "blocks of unknown size are" in " ".join(run.warnings)
    assert is_told == (run.block_size_m < 0.05) == (fruits > 7)
