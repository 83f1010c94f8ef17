"""An object of a video that the user has named and boxed."""

from dataclasses import KW_ONLY, dataclass

from world_model.ontology import TABLE, Kind, Size
from world_model.poses import Point
from world_model.scene import Relation
from world_model.tracks import Box, SceneObject


@dataclass(frozen=True)
class KnownObject:
    name: str
    box: Box
    kind: Kind = Kind.BLOCK
    on: str = TABLE
    _: KW_ONLY
    relation: Relation = Relation.ON
    also_on: str | None = None
    type: str | None = None
    size_m: Size | None = None
    words: tuple[str, ...] = ()

    def at(self, position: Point) -> SceneObject:
        return SceneObject(**vars(self), position=position)
