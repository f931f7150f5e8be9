"""One style for all charts, and the way from a Matplotlib figure to an image in the page.

The colours are those of Okabe and Ito's palette, and colour is never the only cue.
"""

import base64
import functools
import io
import threading
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Concatenate, ParamSpec

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure

Arguments = ParamSpec("Arguments")

CREATOR = "Harary figure"
BLUE, VERMILION, ORANGE, INK, GREY = "#0072b2", "#d55e00", "#e69f00", "#1c2127", "#b4bbc2"
STYLE: dict[str, Any] = {
    "font.size": 10,
    "text.color": INK,
    "text.parse_math": False,  # an id may hold dollar signs
    "svg.fonttype": "none",  # the browser sets the text, and has fonts for every script
    "svg.hashsalt": "harary",  # the same page every time
    "pdf.fonttype": 42,  # journals refuse Type 3 fonts
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#535d68",
    "lines.scale_dashes": False,
    "legend.frameon": False,
    "legend.fontsize": 10,
    "figure.constrained_layout.use": True,
}

# Matplotlib's style is global, and a batch job writes reports from several threads.
_DRAWING = threading.Lock()


@dataclass(frozen=True)
class Image:
    """A chart that is drawn when it is asked for. As text it is a data URL."""

    draw: Callable[[Axes], None]
    size: tuple[float, float]
    narrow_size: tuple[float, float] | None = None  # for a chart that is too wide for a phone

    @property
    def narrow(self) -> "Image | None":
        return Image(self.draw, self.narrow_size) if self.narrow_size else None

    def render(self, form: str) -> bytes:
        """As `svg`, `png` or `pdf`, the same every time."""
        file, dates = io.BytesIO(), {"svg": {"Date": None}, "pdf": {"CreationDate": None}}.get(form, {})
        with _DRAWING, matplotlib.style.context(["default", STYLE]), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
            figure = Figure(figsize=self.size)
            self.draw(figure.subplots())
            figure.savefig(
                file, format=form, dpi=300 if form == "png" else 200, metadata={"Creator": CREATOR, **dates}
            )
        return file.getvalue()

    def __str__(self) -> str:
        return "data:image/svg+xml;base64," + base64.b64encode(self.render("svg")).decode()


def chart(
    width: float = 4.6, height: float = 3.1, narrow: tuple[float, float] | None = None
) -> Callable[[Callable[Concatenate[Axes, Arguments], None]], Callable[Arguments, Image]]:
    """Turn a function that draws on axes into one that returns the image. The size is in inches."""

    def decorate(draw: Callable[Concatenate[Axes, Arguments], None]) -> Callable[Arguments, Image]:
        @functools.wraps(draw)
        def image(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Image:
            return Image(lambda axes: draw(axes, *arguments, **keywords), (width, height), narrow)

        return image

    return decorate
