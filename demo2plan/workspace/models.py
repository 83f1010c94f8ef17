"""Causal models in the workspace: a folder for each, with the network and its pictures."""

from dataclasses import dataclass
from pathlib import Path

from demo2plan.files import check_name, write_whole
from demo2plan.workspace.storage import load, save
from demo2plan.workspace.store import Workspace
from explainer.causal.model import CausalModel
from explainer.causal.towers import stacking_model
from world_model.errors import InputError, Remedy

ROBOT_MODEL = "robot"


@dataclass(frozen=True)
class ModelFiles:
    model: Path
    bif: Path
    graph: Path
    heat_map: Path


def model_files(workspace: Workspace, name: str) -> ModelFiles:
    """Letter case does not tell models apart."""
    check_name(name, "a model")
    same = (other for other in _names(workspace) if other.casefold() == name.casefold())
    folder = workspace.root / "models" / next(same, name)
    return ModelFiles(
        *(folder / n for n in ("model.json", "network.bif", "graph.png", "success.png"))
    )


def load_model(workspace: Workspace, name: str) -> CausalModel:
    if (path := model_files(workspace, name).model).exists():
        return load(path, CausalModel)
    if name.casefold() == ROBOT_MODEL:
        return stacking_model()
    raise InputError(
        f"{workspace.root} has no model called {name!r}. It has "
        f"{', '.join([*_names(workspace)[:20], ROBOT_MODEL])}.",
        Remedy.LEARN_A_MODEL,
    )


def save_model(workspace: Workspace, name: str, model: CausalModel) -> ModelFiles:
    """In place of any model of that name."""
    # Loading a model should not wait for pyAgrum and Matplotlib.
    from explainer.causal.bif import bif_text
    from explainer.causal.pictures import graph_png, heat_map_png

    contents = bif_text(model).encode(), graph_png(model), heat_map_png(model)
    with workspace.locked():
        files = model_files(workspace, name)
        for path, content in zip((files.bif, files.graph, files.heat_map), contents, strict=True):
            write_whole(path, content)
        save(files.model, CausalModel, model, indent=None)
    return files


def _names(workspace: Workspace) -> list[str]:
    return sorted(path.parent.name for path in workspace.root.glob("models/*/model.json"))
