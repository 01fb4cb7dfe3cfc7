"""The one look of every chart: colours, type, and users' text made safe for Plotly.

A figure is Plotly's JSON as plain dictionaries, which are far quicker to build than its validated objects. The tests
validate them.
"""

import html
import re
import textwrap
from collections.abc import Sequence
from typing import Any

from django.conf import settings

Figure = dict[str, Any]
Trace = dict[str, Any]

TOKENS = dict(re.findall(r"--rt-([\w-]+): ([^;]+);", (settings.ASSETS / "static/css/tokens.css").read_text("utf-8")))
INK, MUTED, LINE, PAGE, CARD, BRAND = (TOKENS[name] for name in ("ink", "muted", "line", "page", "card", "brand"))
GREY = "#8b95a1"
ORANGE = "#d55e00"
# Six of Okabe and Ito's colours, then fourteen picked to lie as far from all the others as they can, in normal vision
# and in protanopia, deuteranopia and tritanopia as Machado, Oliveira and Fernandes (2009) simulate them.
PALETTE = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", ORANGE),
    *("#440077", "#bbbb88", "#551133", "#8888ff", "#445500", "#99ddcc", "#995544"),
    *("#224455", "#eecc66", "#5533aa", "#886677", "#223300", "#ccccee", "#664444"),
)
_SYMBOLS = ("circle", "diamond", "square", "triangle-up", "cross", "triangle-down", "x")
SEQUENTIAL = [[0, "#f4f8fb"], [0.2, "#c5deee"], [0.6, "#4a9ac9"], [1, TOKENS["brand-dark"]]]
# These two stay pale enough for figures in ink to be read on them.
PALE = [[0, "#f4f8fb"], [1, "#4aa0d8"]]
DIVERGING = [[0, "#e8802f"], [0.5, "#f7f7f7"], [1, "#4aa0d8"]]

_AXIS = {
    "automargin": True,
    "fixedrange": True,
    "gridcolor": "#edf0f3",
    "linecolor": LINE,
    "zeroline": False,
    "ticks": "",
    "tickfont": {"size": 11, "color": MUTED},
    "title": {"font": {"size": 12, "color": MUTED}, "standoff": 8},
}
_LAYOUT = {
    "font": {"family": TOKENS["sans"], "size": 12, "color": INK},
    "colorway": PALETTE,
    "paper_bgcolor": CARD,
    "plot_bgcolor": CARD,
    "margin": {"l": 8, "r": 12, "t": 8, "b": 8, "pad": 4},
    "minreducedheight": 20,
    "hovermode": "closest",
    "dragmode": False,
    "hoverlabel": {"bgcolor": CARD, "bordercolor": GREY, "font": {"color": INK}, "align": "left"},
    "legend": {
        "orientation": "h",
        "xref": "container",
        "yref": "container",
        "x": 0,
        "y": 1,
        "maxheight": 2000,
        "traceorder": "normal",
    }
    | {"xanchor": "left", "yanchor": "top"},
    "annotationdefaults": {"showarrow": False},
    "xaxis": _AXIS,
    "yaxis": _AXIS,
}


def colour(number: int) -> str:
    """Return the colour of a gesture type or a series. Past twenty they come again, so name or number them too."""
    return PALETTE[number % len(PALETTE)]


def symbol(number: int) -> str:
    """Return a marker shape. No two of the first 140 numbers have the same colour and shape."""
    return _SYMBOLS[number % len(_SYMBOLS)]


def text(value: object, width: int = 60, lines: int = 2) -> str:
    """Return text that Plotly shows as it is, wrapped and cut to fit. All that a user wrote goes through here."""
    words = str(value)
    fits = len(words) <= width and words.isprintable() and words == words.strip()
    wrapped = [words] if fits else _wrapped(words, width, lines)
    return "<br>".join(html.escape(line, quote=False).replace("%{", "&#37;{") for line in wrapped)


def _wrapped(words: str, width: int, lines: int) -> list[str]:
    # textwrap breaks lines at hyphens, and column names read best broken at their underscores.
    swap = str.maketrans("_-", "-_")
    wrapped = [line.translate(swap) for line in textwrap.wrap(words[: 2 * width * lines].translate(swap), width)]
    if len(wrapped) > lines:
        # Long names often differ only in how they end.
        end = " ".join(words[-(width // 3) :].split())
        wrapped[lines - 1 :] = [f"{wrapped[lines - 1][: width - 1 - len(end)]}…{end}"]
    return wrapped


def figure(data: Sequence[Trace], *, height: int = 300, min_width: int = 0, **layout: Any) -> Figure:
    """Return a figure whose plotting area is `height` pixels high; legends and labels get the room they need.

    In a card narrower than `min_width` it scrolls sideways.
    """
    return {
        "data": list(data),
        "layout": {"template": {"layout": _LAYOUT}, **layout},
        "fit": {"height": height, "minWidth": min_width},
    }


def axis(title: str = "", **settings: Any) -> dict[str, Any]:
    return {"title": {"text": text(title, 44)}, **settings}


def rule(*, x: float | None = None, y: float | None = None, panel: str = "", **line: Any) -> dict[str, Any]:
    """Return a line across the whole plot, at `x` or at `y`, for `shapes`."""
    along, across, at = ("y", "x", x) if y is None else ("x", "y", y)
    return {
        "type": "line",
        "line": {"color": GREY, "width": 1, "dash": "dot"} | line,
        **{f"{across}ref": f"{across}{panel}", f"{across}0": at, f"{across}1": at},
        **{f"{along}ref": f"{along}{panel} domain", f"{along}0": 0, f"{along}1": 1},
    }
