"""What a plan does with each object, which its simulated shape and place must allow for."""

from collections import defaultdict
from collections.abc import Sequence

from world_model.ontology import Activity, Kind
from world_model.predicates.support import CARRIES_TWO
from world_model.scene import Relation, Scene
from world_model.skill_call import SkillCall
from world_model.snapshot import Snapshot

_MAT_M = 0.003


class Stages:
    def __init__(self, scene: Scene, calls: Sequence[SkillCall], may_push: bool = False) -> None:
        self._calls = calls
        self.scenes, self.movers = [scene], list[str]()
        """The scene, what it is after each change of place, and the object that each has moved."""
        for call in (c for c in calls if c.place and c.activity != Activity.IDLE_MOTION):
            self.scenes.append(self.scenes[-1].with_place(call.object, call.place, call.among))
            self.movers.append(call.object)
        pairs = (CARRIES_TWO.true_of(Snapshot(stage)) for stage in self.scenes)
        paired = (scene.entities[name] for own in pairs for (name,) in own)
        self.roomy = {*scene.surfaces, *(e.name for e in paired if e.size_m or e.is_wide)}
        """What has things on it side by side."""
        self.contents: dict[str, dict[str, None]] = defaultdict(dict)
        """What is ever in each container, or on each roomy thing."""
        self.loads: dict[str, dict[str, None]] = defaultdict(dict)
        """What is ever on top of each other thing."""
        self.piers: dict[str, tuple[str, ...]] = {}
        for name, place in (pair for stage in self.scenes for pair in stage.places.items()):
            for support in place.supports:
                is_one_of_many = place.relation == Relation.IN or support in self.roomy
                (self.contents if is_one_of_many else self.loads)[support][name] = None
            if place.also_on:
                self.piers[name] = place.supports
        self.pushes = {
            c.object: c.target for c in calls if c.activity == Activity.PUSH and c.target
        }
        """Each with what it is pushed onto."""
        self.flush = {s for s in scene.surfaces if self.pushes.keys() & self.contents[s].keys()}
        """Level with the table. So is a mat, if a later plan may have to push after all."""
        heights_m = {s: scene.entities[s].extent(0)[2] for s in scene.surfaces if may_push}
        self.flush |= {name for name, height_m in heights_m.items() if height_m <= _MAT_M}

    def is_handled(self, name: str, activity: Activity) -> bool:
        """A block is, if any of its type is, since a new plan may take another."""
        entities = self.scenes[0].entities
        handled = (c.object for c in self._calls if c.activity == activity and c.object in entities)
        is_typed = entities[name].kind == Kind.BLOCK
        return any(
            other == name or (is_typed and entities[other].pddl_type == entities[name].pddl_type)
            for other in handled
        )

    def is_emptied(self, name: str) -> bool:
        """Whether anything is taken out of it or off it."""
        moves = zip(self.scenes, self.movers, strict=False)
        return any(stage.places[n].support == name for stage, n in moves if n in stage.places)
