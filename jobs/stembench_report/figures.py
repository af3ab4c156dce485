"""The charts. They are narrow enough for a phone, and tell things apart by shape, not colour."""

import io
import re
import textwrap
from collections import defaultdict
from collections.abc import Callable
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas
from matplotlib.ticker import MaxNLocator

from stembench.methods import BASELINE
from stembench_report.blocks import Figure
from stembench_report.stored import Json
from stembench_report.wording import metric_name, model_name

WIDTH, LINE = 4.6, 0.2  # inches
LONGEST_LABEL = 26  # characters to a line
INK, GREY = "#1d4f7c", "#666666"
MARKERS = {"better": "^", "worse": "v", "equivalent": "s", "undecided": "o"}
STYLE = {
    "font.size": 8.5,
    "svg.fonttype": "none",
    "pdf.fonttype": 42,  # journals refuse Type 3 fonts
    "axes.spines.top": False,
    "axes.spines.right": False,
    "text.parse_math": False,
}


def forest(name: str, verdict: Json, margin: float) -> Figure | None:
    groups = {
        model_name(table): {pair["a"]: pair for pair in pairs}
        for table in verdict["tables"]
        if (pairs := [p for p in table["pairs"] if p["b"] == BASELINE and p["low"] is not None])
    }

    def draw(axes: Axes) -> None:
        axes.axvspan(-100 * margin, 100 * margin, color="#e8e8e8", linewidth=0)
        axes.axvline(0, color=GREY, linewidth=0.8)
        places, pairs = _lines(axes, groups)
        low, high = ([100 * pair[end] for pair in pairs] for end in ("low", "high"))
        axes.hlines(places, low, high, color=INK)
        for place, pair in zip(places, pairs, strict=True):
            fill = "white" if pair["verdict"] == "undecided" else INK
            axes.plot(
                100 * pair["difference"], place, MARKERS[pair["verdict"]], color=INK, mfc=fill, ms=5
            )
            axes.text(
                1.02, place, pair["verdict"], transform=axes.get_yaxis_transform(), va="center"
            )
        axes.set_xlabel(f"Gain over {BASELINE}, in points of {metric_name(verdict)}")

    caption = (
        f"Each method against {BASELINE}, with its 95% interval. The grey band is the margin, "
        "within which a gap does not matter. Verdicts allow for the number of pairs, so an "
        "interval can just miss zero and still be undecided."
    )
    return _figure(f"{name}-gains", caption, _height(groups), draw) if groups else None


def seeds(name: str, verdict: Json) -> Figure | None:
    groups = {model_name(table): table["scores"] for table in verdict["tables"]}

    def draw(axes: Axes) -> None:
        places, runs = _lines(axes, groups)
        spots = [
            (100 * score, place + nudge)  # the nudge keeps equal scores from hiding each other
            for place, scores in zip(places, runs, strict=True)
            for score, nudge in zip(sorted(scores), cycle([0, 0.2, -0.2]))
        ]
        axes.plot(*zip(*spots, strict=True), "o", color=INK, mfc="none", ms=4, mew=0.8)
        axes.plot([100 * np.mean(scores) for scores in runs], places, "|", color="black", ms=11)
        axes.set_xlabel(f"Test {metric_name(verdict)}, %")

    caption = "Every run as a dot, and the mean as a bar. A model with no randomness runs once."
    return _figure(f"{name}-seeds", caption, _height(groups), draw) if groups else None


def curves(name: str, runs: list[Json]) -> Figure:
    """Validation accuracy by epoch, for the runs of one model."""
    by_method = defaultdict(list)
    for run in runs:
        for fold in run["training"]:
            by_method[run["method"]].append([e["validation_accuracy"] for e in fold["curve"]])

    def draw(axes: Axes) -> None:
        styles = zip(cycle("osv^DPX<>"), cycle(["-", "--", ":", "-."]))
        for lines, (marker, dashes) in zip(by_method.values(), styles, strict=False):
            epochs = min(map(len, lines))
            mean = 100 * np.mean([line[:epochs] for line in lines], axis=0)
            axes.plot(range(1, epochs + 1), mean, marker=marker, ls=dashes, ms=4, lw=1)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        axes.set(xlabel="Epoch", ylabel="Validation accuracy, %")
        labels = list(map(_label, by_method))
        axes.figure.legend(axes.lines, labels, frameon=False, loc="outside right center")

    caption = f"Training {model_name(runs[0])}, as the mean over seeds and folds."
    return _figure(
        re.sub(r"[^\w-]", "-", f"{name}-{runs[0]['classifier']}-{runs[0]['embedding']}"),
        caption,
        max(2.3, 0.3 + LINE * sum(map(_room, by_method))),
        draw,
    )


def _label(method: str) -> str:
    """A long chain goes over several lines, which leaves the chart its width."""
    steps = re.sub("(?=[+@])", " ", method)
    return textwrap.fill(steps, LONGEST_LABEL, break_on_hyphens=False).replace(" ", "")


def _room(method: str) -> float:
    """The height of a method's label, in lines."""
    return 1 + 0.75 * _label(method).count("\n")


def _height(groups: dict[str, Json]) -> float:
    return 0.6 + LINE * sum(sum(map(_room, group)) + 1.3 for group in groups.values())


def _lines(axes: Axes, groups: dict[str, Json]) -> tuple[list[float], list[Any]]:
    """Give each method a line under its model's name. Return their places and their values."""
    places: list[float] = []
    place = 0.0
    for title, group in groups.items():
        box = {"facecolor": "white", "linewidth": 0, "pad": 1}
        axes.text(
            0,
            place,
            title,
            transform=axes.get_yaxis_transform(),
            va="center",
            weight="bold",
            bbox=box,
        )
        for room in map(_room, group):
            places.append(place + (1 + room) / 2)
            place += room
        place += 1.3
    axes.set_yticks(places, [_label(method) for group in groups.values() for method in group])
    axes.set_ylim(place - 0.6, -0.7)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="y", color="#dddddd", linewidth=0.5)
    axes.spines["left"].set_visible(False)
    return places, [value for group in groups.values() for value in group.values()]


def _figure(name: str, caption: str, height: float, draw: Callable[[Axes], None]) -> Figure:
    svg, pdf = io.StringIO(), io.BytesIO()
    # A fixed salt and no dates, so that the same results give the same files.
    with style.context(["default", STYLE, {"svg.hashsalt": name}]):
        canvas = Canvas((WIDTH, height), layout="constrained")
        draw(canvas.subplots())
        canvas.savefig(
            svg, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type"))
        )
        canvas.set_layout_engine("none")
        canvas.savefig(pdf, format="pdf", metadata={"CreationDate": None})
    return Figure(name, caption, svg.getvalue(), pdf.getvalue())
