"""Matplotlib's figures, which scripts draw on again after showing them."""

import io
import sys
from typing import Any

PIXEL_RATIO = 2
_DPI = 100
_MAX_PIXELS = 8000
_MAX_DEPTH = 3


def figure_of(value: Any, depth: int = 0) -> Any:
    """The figure behind an Axes, an artist, a seaborn grid, or what `plot`, `hist` or `boxplot` return."""
    if "matplotlib.figure" not in sys.modules or depth > _MAX_DEPTH:
        return None
    from matplotlib.artist import Artist
    from matplotlib.figure import Figure

    if isinstance(value, Figure):
        return value
    module = type(value).__module__
    if isinstance(value, Artist) or module.startswith(("seaborn.", "matplotlib.colorbar")):
        return figure_of(getattr(value, "figure", None) or getattr(value, "ax", None), depth + 1)
    if module == "matplotlib.container" and not isinstance(value, tuple):
        value = vars(value)
    if isinstance(value, dict):
        value = list(value.values())[:1]
    elif module.startswith(("numpy", "pandas")) and str(getattr(value, "dtype", "")) == "object":
        value = list(value.flat[:1] if hasattr(value, "flat") else value[:1])
    if isinstance(value, (list, tuple)):
        return next(filter(None, (figure_of(item, depth + 1) for item in (*value[:1], *value[-1:]))), None)
    return None


def png(figure: Any) -> bytes:
    """With all that lies outside the axes, such as a legend. Matplotlib marks it `stale` at the next change."""
    buffer = io.BytesIO()
    dpi = min(_DPI * PIXEL_RATIO, _MAX_PIXELS / max(figure.get_size_inches()))
    figure.savefig(buffer, format="png", dpi=dpi, bbox_inches="tight")
    figure.stale = False
    return buffer.getvalue()


def is_empty(figure: Any) -> bool:
    return not (figure.images or any(map(_shows_data, figure.axes)))


def _shows_data(axes: Any) -> bool:
    if not axes.has_data():
        return bool(axes.texts or axes.tables or axes.artists)
    # Only a plain pair of axes can be judged by its limits, and only in the directions in which it has data.
    if axes.name != "rectilinear" or not axes.lines:
        return True
    return any(line.get_transform() is not axes.transData for line in axes.lines) or bool(
        axes.dataLim.overlaps(axes.viewLim)
    )
