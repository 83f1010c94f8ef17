"""What all calls of `Project` share: the workspace, and the forms of their arguments."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from world_model.errors import Cure, NothingDemonstratedError
from world_model.progress import no_progress

if TYPE_CHECKING:
    from demo2plan.workspace.store import Workspace

PathName = str | PathLike[str]

Texts = str | Sequence[str]

Typings = Texts | Mapping[str, str]
"""Such as "apple=fruit" or {"apple": "fruit"}."""


class ProjectBase:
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
    def _workspace(self) -> "Workspace":
        from demo2plan.workspace.relearning import opened

        return opened(self.workspace)

    def _taught_workspace(self) -> "Workspace":
        from demo2plan.planning.problem import nothing_learned

        workspace = self._workspace
        if not workspace.names() and not workspace.domain_path.exists():
            raise NothingDemonstratedError(nothing_learned(workspace), Cure.ADD_A_DEMONSTRATION)
        return workspace


def pairs(types: Typings) -> tuple[str, ...]:
    return (
        tuple(f"{k}={v or ''}" for k, v in types.items())
        if isinstance(types, Mapping)
        else each(types)
    )


def each(texts: Texts) -> tuple[str, ...]:
    return (texts,) if isinstance(texts, str) else tuple(texts)
