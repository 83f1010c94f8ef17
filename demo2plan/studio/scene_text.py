"""Scenes as text that reads back as the same scene."""

from world_model.scene import Scene


def scene_text(scene: Scene) -> str:
    bearing = {support for place in scene.places.values() for support in place.supports}
    bare = (name for name in scene.surfaces if name not in bearing)
    return ", ".join(filter(None, [str(scene), *bare]))
