"""Show a project something with a generated hand."""

import json
import random

from demo2plan import Project
from devtools.tasks.demonstrator import Demonstrator
from world_model.ontology import Entity

CUBE = (0.05, 0.05, 0.05)


def hand_with(*entities, seed=0):
    """Each is a name, an entity, or an entity with its place."""
    hand = Demonstrator(random.Random(seed))
    for item in entities:
        entity, *place = item if isinstance(item, tuple) else (item,)
        hand.add(Entity(entity, size_m=CUBE) if isinstance(entity, str) else entity, *place)
    return hand


def show(folder, hand, name="shown", tracker=None, **options):
    """The folder's project, and the demonstration as it was read."""
    project = Project(folder / "workspace")
    return project, project.add(hand.write(folder / f"{name}.csv", tracker), **options)


def scene_file(folder, objects):
    (folder / "scene.json").write_text(json.dumps({"objects": objects}))
    return folder / "scene.json"


def places(moves):
    return [f"{move.block} {move.place}" for move in moves]
