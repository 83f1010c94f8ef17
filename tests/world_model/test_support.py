import pytest

from world_model.ontology import Entity
from world_model.poses import Cuboid
from world_model.support import SupportJudge

CUBE_M = (0.05, 0.05, 0.05)


@pytest.mark.parametrize(
    ("offset_m", "sensor_error_m", "is_on"),
    [(0.023, 0, True), (0.029, 0, False), (0.029, 0.019, True), (0.045, 0.019, False)],
)
def test_a_centre_may_be_beyond_its_supports_edge_by_the_sensors_error(
    offset_m, sensor_error_m, is_on
):
    poses = {"a": Cuboid((offset_m, 0, 0.075), CUBE_M), "b": Cuboid((0, 0, 0.025), CUBE_M)}
    entities = {name: Entity(name, size_m=CUBE_M) for name in poses}
    places = SupportJudge(0.05, 0.0015 + sensor_error_m, sensor_error_m).places(entities, poses)
    assert ("a" in places and places["a"].support == "b") == is_on
