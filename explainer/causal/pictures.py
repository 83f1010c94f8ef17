"""A model's graph, and its chance of success, as PNG images."""

import io
import textwrap
import warnings
from collections.abc import Callable

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from explainer.causal.columns import Column, Floats, told
from explainer.causal.model import CausalModel, Mechanism
from world_model.english import listed

_PIXELS_ACROSS = 80
_MOST_OUTCOMES_MAPPED = 5


def graph_png(model: CausalModel) -> bytes:
    return _png(_draw_graph, model)


def heat_map_png(model: CausalModel) -> bytes:
    return _png(_draw_heat_maps, model)


def _png(draw: Callable[[Figure, CausalModel], None], model: CausalModel) -> bytes:
    # A dollar sign in a column's name is no formula, and a missing glyph is no reason to warn.
    with matplotlib.rc_context({"text.parse_math": False}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")
        figure, file = Figure(layout="constrained"), io.BytesIO()
        draw(figure, model)
        figure.savefig(file, format="png", dpi=110)
    return file.getvalue()


def _draw_graph(figure: Figure, model: CausalModel) -> None:
    causes, outcomes = model.names(model.causes), [m.outcome for m in model.mechanisms]
    figure.set_size_inches(7, 1.2 + max(0.45 * len(causes), 0.9 * len(outcomes)))
    axes = figure.add_subplot(xlim=(0, 1), ylim=(1, 0))
    axes.set_axis_off()
    nodes = {}
    for names, x, side, colour in (
        (causes, 0.3, "right", "#dbe9f6"),
        (outcomes, 0.8, "center", "#fde3b8"),
    ):
        for number, name in enumerate(names):
            label = _short(name) + " (fixed)" * (name in model.fixed)
            box = {"boxstyle": "round,pad=0.4", "facecolor": colour}
            nodes[name] = axes.text(
                x, (number + 0.5) / len(names), label, ha=side, va="center", bbox=box
            )
    for mechanism in model.mechanisms:
        for parent in model.parents(mechanism):
            tail, head = nodes[parent], nodes[mechanism.outcome]
            skips = parent in outcomes[: max(outcomes.index(mechanism.outcome) - 1, 0)]
            arrow = {"arrowstyle": "-|>", "color": "#444", "patchA": tail.get_bbox_patch()}
            arrow |= {
                "patchB": head.get_bbox_patch(),
                "connectionstyle": f"arc3,rad={-0.6 * skips}",
            }
            axes.annotate("", head.get_position(), tail.get_position(), arrowprops=arrow, zorder=4)
    if others := [_short(c.name) for c in model.columns if c.name not in causes]:
        note = textwrap.fill(f"No effect was found of {listed(others)}.", 85, max_lines=3)
        figure.supxlabel(note, fontsize=9, color="#555")


def _draw_heat_maps(figure: Figure, model: CausalModel) -> None:
    """A row for each outcome: its two strongest causes on the axes, and the third across."""
    mechanisms = model.mechanisms[-_MOST_OUTCOMES_MAPPED:]
    typical = [column.typical for column in model.columns]
    settings = np.array([*model.examples, typical])
    safest = settings[model.probability(settings, model.method).argmax()]
    across = 3 if any(len(m.causes) > 2 for m in mechanisms) else 1
    figure.set_size_inches(1.6 + 3.2 * across, 0.6 + 3.1 * len(mechanisms))
    grid = figure.subplots(len(mechanisms), across, squeeze=False)
    for row, mechanism in zip(grid, mechanisms, strict=True):
        causes = sorted(mechanism.causes, key=lambda n: -_strength(model, mechanism, settings, n))
        middles = model.bins[causes[2]].middles if causes[2:] else (0.0,)
        thirds = dict.fromkeys((middles[0], middles[len(middles) // 2], middles[-1]))
        for axes in row[len(thirds) :]:
            axes.set_axis_off()
        for axes, third in zip(row, thirds, strict=False):
            setting, title = safest.copy(), _short(mechanism.outcome)
            for n in causes[2:3]:
                setting[n], column = third, model.columns[n]
                title += f"\n{_short(column.name)} = {_short(told(column.value(third)))}"
            _draw_heat_map(axes, model, mechanism, setting, sorted(causes[:2]))
            axes.set_title(title, fontsize=10)
    figure.colorbar(grid[0, 0].images[0], ax=grid, label="Chance of success", shrink=0.8)
    if any(len(mechanism.causes) > 3 for mechanism in mechanisms):
        figure.supxlabel("Other causes are as in a safe trial.", fontsize=9, color="#555")


def _draw_heat_map(
    axes: Axes, model: CausalModel, mechanism: Mechanism, setting: Floats, causes: list[int]
) -> None:
    values = [_values(model.columns[n], _PIXELS_ACROSS) for n in causes]
    xs, ys = np.meshgrid(*values, *[[0.0]] * (2 - len(values)))
    settings = np.tile(setting, (xs.size, 1))
    for n, codes in zip(causes, (xs, ys), strict=False):
        settings[:, n] = codes.ravel()
    chances = model.chance(mechanism, settings, model.method).reshape(xs.shape)
    extent = [0.0, 1.0, 0.0, 1.0]
    axes.set(xticks=[], yticks=[])
    for place, (axis, n) in enumerate(zip((axes.xaxis, axes.yaxis), causes, strict=False)):
        column, count = model.columns[n], len(model.columns[n].levels)
        axis.set_label_text(_short(column.name))
        extent[2 * place : 2 * place + 2] = (
            (-0.5, count - 0.5) if count else (column.low, column.high)
        )
        if count:
            labels = [_short(told(column.value(level))) for level in column.levels]
            axis.set_ticks(range(count), labels, rotation=90 * (place == 0 and count > 4))
        elif column.log_from:
            ticks = np.linspace(column.low, column.high, 4)
            axis.set_ticks(ticks, [f"{number:.2g}" for number in column.number(ticks)])
        else:
            axis.set_major_locator(matplotlib.ticker.AutoLocator())
    left, right, bottom, top = extent
    axes.imshow(
        chances, vmin=0, vmax=1, origin="lower", aspect="auto", extent=(left, right, bottom, top)
    )


def _strength(model: CausalModel, mechanism: Mechanism, settings: Floats, cause: int) -> float:
    """How far the chance swings as one cause goes through its range."""
    values = _values(model.columns[cause], 9)
    varied = np.repeat(settings, len(values), axis=0)
    varied[:, cause] = np.tile(values, len(settings))
    chances = model.chance(mechanism, varied, model.method).reshape(len(settings), -1)
    return float(np.ptp(chances, axis=1).mean())


def _values(column: Column, count: int) -> Floats:
    if column.levels:
        return np.array(column.levels, dtype=float)
    return np.linspace(column.low, column.high, count)


def _short(text: str) -> str:
    return text if len(text) <= 24 else f"{text[:23]}…"
