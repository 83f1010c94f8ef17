"""What would be learned if one more demonstration were shown. Advice is found with this."""

from collections.abc import Collection, Sequence
from functools import cache, cached_property

from demo2plan.workspace.lifting_cache import LiftingCache, lift_demo
from demo2plan.workspace.store import Workspace
from operator_gen.learning import learn
from operator_gen.lifted_demo import LiftedDemo
from operator_gen.rules import rules_of
from world_model.errors import InputError
from world_model.logic import Domain
from world_model.scene import Scene
from world_model.transitions import Transition


class CounterfactualLearner:
    """The real learner, run on the workspace's demonstrations and one by a scripted hand."""

    def __init__(self, workspace: Workspace, lifted: LiftingCache) -> None:
        self._workspace, self._cache = workspace, lifted
        self._segmenter = cache(workspace.segmenter)

    @property
    def state_words(self) -> Collection[str]:
        return self._cache.learned().vocabulary.states

    def after_seeing(
        self, scene: Scene, transitions: Sequence[Transition], unaided: Collection[Transition]
    ) -> Domain | None:
        if not transitions:
            return self._cache.learned().domain
        # These need NumPy, which a task that has a plan should not wait for.
        from segmentation.scripted_hand import scripted
        from segmentation.segments import segment

        shown = segment("", scripted(scene, transitions, unaided), self._segmenter())
        try:
            learned = learn(
                {**self._lifted_demos, "": lift_demo(shown)}, self._workspace.hierarchy()
            )
        except InputError:  # It would be refused, for a word that the workspace uses otherwise.
            return None
        is_kept = self._conditions <= {rule.key for rule in rules_of(learned)}
        return learned.domain if is_kept else None

    @cached_property
    def _conditions(self) -> set[tuple[str, ...]]:
        """A new place for a type is what advice is for, but no other rule may end."""
        return {rule.key for rule in rules_of(self._cache.learned()) if not rule.lists_places}

    @cached_property
    def _lifted_demos(self) -> dict[str, LiftedDemo]:
        return self._cache.lifted_demos()
