"""Charts, each an SVG image in a `data:` address. They are narrow enough to be read on a phone."""

import warnings
from base64 import b64encode
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from io import StringIO
from math import ceil, gcd
from typing import Any

from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from rulekit.report import palette
from rulekit.report.board import width_of
from rulekit.report.templating import amount, clean, percent

_WIDE, _SMALL, _ROW = 4.4, 2.9, 0.27
_MOST_BARS = 32
_BAR = "#5b8ecb"
_STYLE: dict[str, Any] = {
    # A game's text is never a formula, and stays text in the image.
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "rulekit",
    "font.size": 9.5,
    "font.sans-serif": ["DejaVu Sans"],
    "text.color": palette.INK,
    "axes.edgecolor": "#aab2bd",
    "axes.labelcolor": palette.MUTED,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "xtick.color": palette.MUTED,
    "ytick.left": False,
    "grid.color": "#e6e9ee",
    "legend.frameon": False,
}
_FONTS = "Inter, system-ui, 'Segoe UI', Helvetica, Arial"
_PERCENT = FuncFormatter(lambda value, _: f"{value * 100:.4g}%")
_NUMBER = FuncFormatter(lambda value, _: f"{value:,.7g}".replace("-", "−"))

# A value, and the ends of its interval if it has one.
Estimate = tuple[float, float | None, float | None]
# How a value is written.
Form = Callable[[float], str]


@dataclass
class Chart:
    """`alt` says in words what it shows. The page has the same figures in a table."""

    alt: str
    source: str = ""
    width: int = 0
    height: int = 0


@contextmanager
def _drawing(chart: Chart, width: float, height: float) -> Iterator[Axes]:
    with style.context(["default", _STYLE]), warnings.catch_warnings():
        # The reader's browser sets the text, so a glyph that is missing here does no harm.
        warnings.filterwarnings("ignore", "Glyph |Matplotlib currently does not support")
        figure, text = Figure((width, height), layout="constrained"), StringIO()
        yield figure.add_subplot()
        figure.savefig(
            text, format="svg", transparent=True, metadata=dict.fromkeys(("Date", "Creator", "Type", "Format"))
        )
    svg = text.getvalue().replace("'DejaVu Sans'", _FONTS)
    chart.source = "data:image/svg+xml;base64," + b64encode(svg[svg.index("<svg") :].encode()).decode()
    chart.width, chart.height = round(width * 96), round(height * 96)


def _short(text: str, room: float = 14) -> str:
    """Cut in the middle, since names that are alike differ at their ends."""
    text = " ".join(clean(text).split())
    keep = min(len(text), 60) // 2
    while width_of(text, 1) > room:
        keep -= 1
        text = f"{text[:keep]}…{text[-keep:]}"
    return text


def _rows(axes: Axes, names: Sequence[str], figures: Sequence[str] = ()) -> None:
    axes.set_yticks(range(len(names)), [_short(name) for name in names])
    axes.set_ylim(len(names) - 0.45, -0.55)
    axes.grid(axis="x")
    if figures:
        right = axes.secondary_yaxis("right")
        right.set_yticks(range(len(names)), figures)
        right.tick_params(length=0)
        right.spines["right"].set_visible(False)


def ranking(
    label: str,
    rows: Sequence[tuple[str, Estimate]],
    form: Form,
    usual: float | None,
    colours: Sequence[str] = (),
    bars: bool = False,
) -> Chart:
    """Each estimate with its interval, as a dot or as a bar from 0. A dashed line marks `usual`."""
    texts = [form(value) for _, (value, _, _) in rows]
    chart = Chart(f"{label}: " + ", ".join(f"{name} {text}" for (name, _), text in zip(rows, texts, strict=True)))
    with _drawing(chart, _WIDE, 0.62 + len(rows) * (_ROW + 0.08 if bars else _ROW - 0.05)) as axes:
        _rows(axes, [name for name, _ in rows], texts)
        for row, (_, (value, low, high)) in enumerate(rows):
            colour = colours[row] if colours else palette.strong(int(value < 0))
            ends = [value if end is None else end for end in (low, high)]
            if bars:
                axes.barh(row, value, 0.66, color=palette.mix("#ffffff", colour, 0.72))
                axes.plot(ends, [row, row], "|-", color=palette.INK, linewidth=1.2, markersize=7)
            else:
                axes.plot(ends, [row, row], color=colour, linewidth=2, alpha=0.45)
                axes.plot(value, row, "o", color=colour, markersize=5, clip_on=False)
        if usual is not None:
            axes.axvline(usual, color=palette.MUTED, linestyle=(0, (3, 3)), linewidth=1)
        if bars:
            axes.set_xlim(0, min(max(axes.get_xlim()[1], 0.01), 1))
        axes.xaxis.set(major_formatter=_ticks(form), major_locator=MaxNLocator(4, steps=[1, 2, 5, 10]))
        axes.set_xlabel(label)
    return chart


def _ticks(form: Form) -> FuncFormatter:
    return _PERCENT if form is percent else FuncFormatter(lambda value, _: form(round(value, 9)).removesuffix(".0"))


def course(
    name: str, lines: Sequence[tuple[str, list[tuple[float, float]]]], form: Form, usual: float | None = None
) -> Chart:
    """Values by the part of the game that has been played. With `usual`, a dashed line, they are shares."""
    told = (f"{label} from {form(points[0][1])} to {form(points[-1][1])}" for label, points in lines)
    chart = Chart(f"{name} over a game: {', '.join(told)}")
    with _drawing(chart, _WIDE, 2.1) as axes:
        for number, (label, points) in enumerate(lines):
            axes.plot(
                *zip(*points, strict=True),
                "os"[number % 2] + "-",
                color=palette.strong(number),
                markersize=3.5,
                label=label,
            )
        if usual is not None:
            axes.axhline(usual, color=palette.MUTED, linestyle=(0, (3, 3)), linewidth=1)
            axes.set_ylim(0, 1.03)
        axes.set_xlim(-0.02, 1.02)
        axes.xaxis.set(major_formatter=_PERCENT, major_locator=MaxNLocator(5))
        axes.yaxis.set(major_formatter=_ticks(form), major_locator=MaxNLocator(4, steps=[1, 2, 2.5, 5, 10]))
        axes.set_xlabel("of the game played")
        axes.grid(axis="y")
        if len(lines) > 1:
            axes.legend(handlelength=1.4, labelspacing=0.2)
    return chart


def spread(name: str, samples: Sequence[tuple[str, list[int]]]) -> Chart:
    """A histogram. Several samples are drawn as outlines over the same bins."""
    low, high = min(min(values) for _, values in samples), max(max(values) for _, values in samples)
    bars = _MOST_BARS if min(len(values) for _, values in samples) >= 500 else _MOST_BARS // 2
    # Values may come in multiples, such as whole rounds. Bins that cut across those would make a comb.
    unit = gcd(*{value - low for _, values in samples for value in values}) or 1
    step, several = unit * ceil(((high - low) // unit + 1) / bars), len(samples) > 1
    edges = [low - unit / 2 + step * place for place in range((high - low) // step + 2)]
    chart = Chart(f"The spread of {name}, from {low:,} to {high:,}")
    with _drawing(chart, _WIDE if several else _SMALL, 2.2 + 0.2 * len(samples) if several else 1.65) as axes:
        for number, (label, values) in enumerate(samples):
            counts = Counter((value - low) // step for value in values)
            shares = [counts[place] / len(values) for place in range(len(edges) - 1)]
            colour = palette.strong(number)
            if several:
                axes.stairs(shares, edges, fill=True, color=colour, alpha=0.1)
                axes.stairs(shares, edges, color=colour, linewidth=1.6, label=f" {_short(label, 26)}")
            else:
                axes.bar([edge + step / 2 for edge in edges[:-1]], shares, step * 0.86, color=_BAR)
        axes.xaxis.set(major_formatter=_NUMBER, major_locator=MaxNLocator(4, integer=True, min_n_ticks=1))
        axes.yaxis.set(major_formatter=_PERCENT, major_locator=MaxNLocator(3, steps=[1, 2, 5, 10]))
        axes.tick_params(labelcolor=palette.MUTED)
        axes.grid(axis="y")
        if several:
            axes.figure.legend(loc="outside lower left", handlelength=1.2, labelspacing=0.25)
    return chart


def choices(rows: Sequence[tuple[str, list[int]]]) -> Chart:
    """For each row: the turns with no choice, with a forced one, and with a real one."""
    shares = [[count / sum(turns) for count in reversed(turns)] for _, turns in rows]
    told = (f"{name} {percent(row[0])}".strip() for (name, _), row in zip(rows, shares, strict=True))
    chart = Chart(f"Turns with a real choice: {', '.join(told)}")
    kinds = (("a real choice", palette.strong(0)), ("one option", "#a9c5e8"), ("no choice", "#dfe3e9"))
    with _drawing(chart, _WIDE, 0.62 + 0.38 * len(rows)) as axes:
        _rows(axes, [name for name, _ in rows])
        for place, (label, colour) in enumerate(kinds):
            widths = [row[place] for row in shares]
            lefts = [sum(row[:place]) for row in shares]
            drawn = axes.barh(range(len(rows)), widths, 0.78, lefts, color=colour, label=label)
            texts = [percent(width) if width > 0.17 else "" for width in widths]
            axes.bar_label(drawn, texts, label_type="center", color=palette.INK if place else "white")
        axes.set_xlim(0, 1)
        axes.xaxis.set(major_formatter=_PERCENT, major_locator=MaxNLocator(4))
        axes.figure.legend(loc="outside lower center", ncols=3, handlelength=1, columnspacing=1.2, borderpad=0)
    return chart


def means(name: str, labels: Sequence[str], estimates: Sequence[Estimate | None]) -> Chart:
    """A bar from 0 for each run."""
    texts = [amount(one and one[0]) for one in estimates]
    chart = Chart(f"The mean of {name}: " + ", ".join(map(" ".join, zip(labels, texts, strict=True))))
    with _drawing(chart, _WIDE, 0.4 + len(labels) * _ROW) as axes:
        _rows(axes, labels, texts)
        for row, (value, low, high) in ((row, one) for row, one in enumerate(estimates) if one):
            axes.barh(row, value, 0.66, color=_BAR if row else "#a5aebb")
            if low is not None and high is not None:
                axes.plot([low, high], [row, row], "|-", color=palette.INK, linewidth=1.2, markersize=6)
        axes.xaxis.set(major_formatter=_NUMBER, major_locator=MaxNLocator(4, steps=[1, 2, 5, 10]))
    return chart


def across(
    name: str, labels: Sequence[str], lines: Sequence[tuple[str, list[Estimate | None]]], shares: bool, over: str | None
) -> Chart:
    """Estimates by run: as curves for a sweep `over` a setting, and otherwise in rows."""
    chart, several = Chart(f"{name} for each of {', '.join(labels)}"), len(lines) > 1
    height = 2.1 if over else 0.45 + len(labels) * max(_ROW + 0.05, 0.11 * len(lines))
    with _drawing(chart, _WIDE, height + 0.22 * ceil(len(lines) / 3) * several) as axes:
        names = [label.removeprefix(f"{over}=") for label in labels]
        numeric = bool(over) and all(text.removeprefix("-").isdecimal() and len(text) < 12 for text in names)
        places = [int(text) for text in names] if numeric else list(range(len(labels)))
        for number, (label, estimates) in enumerate(lines):
            shift = 0 if over else (number - (len(lines) - 1) / 2) * 0.7 / len(lines)
            known = sorted((place + shift, *one) for place, one in zip(places, estimates, strict=True) if one)
            at, values = [one[0] for one in known], [one[1] for one in known]
            lows = [value if low is None else low for _, value, low, _ in known]
            highs = [value if high is None else high for _, value, _, high in known]
            colour, marker = palette.strong(number), "osD^vP*X"[number % 8]
            (axes.vlines if over else axes.hlines)(at, lows, highs, color=colour, linewidth=2, alpha=0.5)
            points = (at, values) if over else (values, at)
            axes.plot(*points, marker + "-" * numeric, color=colour, markersize=4.5, label=f" {_short(label, 7)}")
        if not over:
            _rows(axes, labels)
        elif numeric:
            axes.xaxis.set(major_formatter=_NUMBER, major_locator=MaxNLocator(7, integer=True))
        else:
            axes.set_xticks(places, [_short(text, 9) for text in names], rotation=30 * (len(names) > 3))
        if over:
            axes.grid(axis="y")
            axes.set_xlabel(_short(over, 26))
        scale = axes.yaxis if over else axes.xaxis
        scale.set(major_formatter=_PERCENT if shares else _NUMBER, major_locator=MaxNLocator(4, steps=[1, 2, 5, 10]))
        if several:
            columns = 3 if any(len(label) > 3 for label, _ in lines) else 6
            axes.figure.legend(
                loc="outside lower center", ncols=columns, handletextpad=0, columnspacing=0.8, borderpad=0
            )
    return chart
