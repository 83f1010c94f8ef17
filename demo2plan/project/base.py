"""The workspace that all calls share."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from demo2plan.installation import explaining_imports
from demo2plan.requests.arguments import PathName
from world_model.errors import NothingDemonstratedError, Remedy
from world_model.progress import no_progress

if TYPE_CHECKING:
    from demo2plan.requests.photos import PhotoReader
    from demo2plan.workspace.lifting_cache import LiftingCache
    from demo2plan.workspace.store import Workspace


class Base:
    def __init__(
        self,
        workspace: PathName = "workspace",
        *,
        progress: Callable[[str, float], None] = no_progress,
        models: PathName | None = None,
    ) -> None:
        """`models` is a folder that has the networks' weights, so that none are downloaded."""
        self._models = None if models is None else Path(models).expanduser().resolve()
        self.workspace: Path = Path(workspace).expanduser().resolve()
        self._progress = progress

    def __repr__(self) -> str:
        return f"Project({str(self.workspace)!r})"

    @cached_property
    def _workspace(self) -> Workspace:
        from demo2plan.workspace.opening import opened

        return opened(self.workspace)

    @cached_property
    def _lifting_cache(self) -> LiftingCache:
        """Kept, so that many demonstrations in a row do not each load all the others."""
        from demo2plan.workspace.lifting_cache import LiftingCache

        return LiftingCache(self._workspace)

    def _taught_workspace(self) -> Workspace:
        workspace = self._workspace
        if not workspace.names() and not workspace.domain_path.exists():
            raise NothingDemonstratedError(workspace.nothing_learned, Remedy.ADD_A_DEMONSTRATION)
        return workspace

    def _photo_reader(self) -> PhotoReader:
        with explaining_imports():
            from demo2plan.requests.photos import PhotoReader

        return PhotoReader(self._workspace, self._models, self._progress)
