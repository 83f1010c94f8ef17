"""All that the page needs in order to show a draft."""

from dataclasses import dataclass
from itertools import starmap

from demo2plan.studio.boards.draft import SPARE_FURNITURE, Board, Reading
from demo2plan.studio.boards.targets import Target, targets
from demo2plan.studio.work.messages import explained, without_paths
from demo2plan.views.pages.side_view import side_views
from demo2plan.views.pages.slides import Slide, goal_slide, states_in
from demo2plan.views.pages.thumbnails import Crop, colours_of
from world_model.colours import NAMED_COLOURS, colour_in
from world_model.ontology import Entity
from world_model.predicates.vocabulary import POSITIONS

_SPARE = (*map(Entity, list(NAMED_COLOURS)[:6]), *starmap(Entity, SPARE_FURNITURE.items()))
_MOST_OFFERED = 40
_UNPAINTED = (0.68, 0.7, 0.74)


@dataclass(frozen=True)
class BoardView:
    slide: Slide
    targets: list[Target]
    error: str | None
    crops: dict[str, Crop]
    """Of its photo."""


class BoardsView:
    def __init__(self, reading: Reading) -> None:
        self.reading, scene, contents = reading, reading.scene, reading.contents
        self.words = self._words()
        slides: dict[Board, Slide] = {
            "scene": Slide(
                side_views([scene], has_room=True)[0], "Scene", states_in(scene, self.words)
            ),
            "goal": goal_slide(reading.goal, scene),
        }
        is_taught = not contents.learned.domain.predicates.keys().isdisjoint(POSITIONS)
        positions = list(POSITIONS.values()) * bool(
            is_taught or scene.positions or reading.goal.positions
        )
        root, photos = contents.root, reading.draft.photos
        self.boards = {
            board: BoardView(
                slide,
                list(targets(slide.view, positions)),
                explained(reading.errors[board], root) if board in reading.errors else None,
                contents.media.photo_crops(photos[board].name) if board in photos else {},
            )
            for board, slide in slides.items()
        }
        own_photos = self.boards["goal"].crops | self.boards["scene"].crops
        earlier = contents.crops.items()
        self.crops = {
            name: crop for name, crop in earlier if name in scene.entities or name in reading.shown
        } | own_photos
        offered = {entity.name: entity for entity in (*reading.shown.values(), *_SPARE)[::-1]}
        others = [e for e in reversed(offered.values()) if e.name not in scene.entities]
        self.palette = {**scene.entities, **{e.name: e for e in others[:_MOST_OFFERED]}}
        # What has no colour of its own gets one only with its place in the scene.
        own = {n: colour_in(n) or e.colour or _UNPAINTED for n, e in self.palette.items()}
        self.colours = own | colours_of(scene.entities)
        self.warnings = [without_paths(f"Warning: {text}", root) for text in reading.warnings]

    def _words(self) -> dict[str, list[str]]:
        """Each object's state words: its own, and those that its class can have."""
        learned, wanted = self.reading.contents.learned, self.reading.goal.states

        def can_have(entity: Entity, word: str) -> bool:
            return learned.classes.membership(entity, word, None).is_member

        return {
            name: sorted(
                {word for word in learned.vocabulary.states if can_have(entity, word)}
                | {*entity.words, *(word for own, word, _ in wanted if own == name)}
            )
            for name, entity in self.reading.scene.entities.items()
        }
