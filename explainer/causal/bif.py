"""The Bayesian network in the Bayesian Interchange Format, which other tools read."""

import re
import tempfile
import unicodedata
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pyagrum

from explainer.causal.bins import Bins
from explainer.causal.columns import Column
from explainer.causal.model import CausalModel

_KEYWORD = re.compile("network|variable|probability|property|type|discrete|default|table", re.I)


def bif_text(model: CausalModel) -> str:
    """The model's network as BIF, without the columns that never vary."""
    network = pyagrum.BayesNet("trials")
    inputs = [n for n, bins in enumerate(model.bins) if len(bins) > 1]
    typed = [*model.names(inputs), *(mechanism.outcome for mechanism in model.mechanisms)]
    names = dict(zip(typed, _identifiers(typed), strict=True))
    for column, bins in ((model.columns[n], model.bins[n]) for n in inputs):
        network.add(pyagrum.LabelizedVariable(names[column.name], "", _states(column, bins)))
        network.cpt(names[column.name]).fillWith(list(bins.shares))
    for mechanism in model.mechanisms:
        name = names[mechanism.outcome]
        network.add(pyagrum.LabelizedVariable(name, "", ["failure", "success"]))
        # pyAgrum's arrays have the parent that was added last as their first axis.
        for parent in reversed(model.parents(mechanism)):
            network.addArc(names[parent], name)
        chances = np.full((len(mechanism.table), 2 ** len(mechanism.needs)), mechanism.otherwise)
        chances[:, -1] = mechanism.table
        network.cpt(name).fillWith(np.stack([1 - chances, chances], axis=-1).ravel().tolist())
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "network.bif")
        network.saveBIF(str(path))
        return path.read_text()


def _states(column: Column, bins: Bins) -> list[str]:
    if column.labels:
        return _identifiers(column.labels)
    if bins.middles == column.levels:
        return _identifiers(f"is_{_number(level)}" for level in column.levels)
    edges = [_number(edge) for edge in column.number(np.array(bins.edges))]
    return _identifiers([f"below_{edges[0]}", *(f"from_{edge}" for edge in edges)])


def _number(value: float) -> str:
    return f"{value:g}".replace("-", "minus_").replace(".", "p").replace("+", "")


def _identifiers(texts: Iterable[str]) -> list[str]:
    """BIF has no quoting, so names keep only letters, digits and underscores."""
    found: list[str] = []
    for text in texts:
        plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
        stem = "_".join(re.findall(r"[A-Za-z0-9]+", plain))[:60]
        stem = stem if stem[:1].isalpha() and not _KEYWORD.fullmatch(stem) else f"x_{stem}"
        numbered = (stem if n == 1 else f"{stem}_{n}" for n in range(1, len(found) + 2))
        found.append(next(name for name in numbered if name not in found))
    return found
