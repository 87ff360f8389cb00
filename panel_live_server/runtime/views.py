"""Turn a value into the Panel object that shows it."""

import base64
import html
import sys
from typing import Any

import panel as pn
from IPython.core.getipython import get_ipython

PLAIN_TABLE_ROWS = 60
_IMAGES: dict[str, Any] = {"image/png": pn.pane.PNG, "image/jpeg": pn.pane.JPG, "image/gif": pn.pane.GIF}


def figure_of(value: object) -> Any:
    """The Matplotlib figure behind an Axes, an artist, a seaborn grid, or what `plot` or `hist` return."""
    if "matplotlib.figure" not in sys.modules:
        return None
    from matplotlib.artist import Artist
    from matplotlib.figure import Figure

    if isinstance(value, Figure):
        return value
    if isinstance(value, Artist) or type(value).__module__.startswith(("seaborn.", "matplotlib.colorbar")):
        owner = getattr(value, "figure", None) or getattr(value, "ax", None)
        return figure_of(owner) if owner is not value else None
    if getattr(value, "dtype", None) == "object" and hasattr(value, "flat"):
        value = list(value.flat[:1])
    if isinstance(value, (list, tuple)):
        candidates = (figure_of(item) for item in (*value[:1], *value[-1:]) if item is not value)
        return next(filter(None, candidates), None)
    return None


def text(content: str) -> pn.viewable.Viewable:
    style = "margin: 0; white-space: pre-wrap; overflow-wrap: anywhere"
    markup = f'<pre style="{style}">{html.escape(content.rstrip())}</pre>'
    return pn.pane.HTML(markup, sizing_mode="stretch_width", disable_math=True)


def view(value: Any) -> Any:
    if value is not None and figure_of(value) is value:
        width = int(value.get_figwidth() * 100)
        return pn.pane.Matplotlib(value, tight=True, sizing_mode="scale_width", max_width=width, dpi=200, high_dpi=True)
    if (table := _paged_table(value)) is not None:
        return table
    pane = pn.panel(value)
    if type(pane) is pn.pane.Str and pane is not value:
        shell: Any = get_ipython()
        bundle, _ = shell.display_formatter.format(value)
        return from_bundle(bundle)
    return pane


def from_bundle(bundle: dict[str, Any]) -> Any:
    """The richest of the forms in which IPython describes a value."""
    if "application/vnd.plotly.v1+json" in bundle:
        return pn.pane.Plotly(bundle["application/vnd.plotly.v1+json"])
    for mime, data in bundle.items():
        if mime.startswith("application/vnd.vega"):
            return pn.pane.Vega(data)
    if "text/html" in bundle:
        return pn.pane.HTML(bundle["text/html"], sizing_mode="stretch_width")
    if "image/svg+xml" in bundle:
        return pn.pane.SVG(bundle["image/svg+xml"])
    for mime, pane in _IMAGES.items():
        if data := bundle.get(mime):
            return pane(base64.b64decode(data) if isinstance(data, str) else data)
    if "text/markdown" in bundle:
        return pn.pane.Markdown(bundle["text/markdown"])
    if "text/latex" in bundle:
        return pn.pane.LaTeX(bundle["text/latex"])
    if "application/json" in bundle:
        return pn.pane.JSON(bundle["application/json"], depth=2)
    return text(bundle.get("text/plain", ""))


def _paged_table(value: Any) -> pn.viewable.Viewable | None:
    """A long table is paged on the server, so the browser only ever gets one page of it."""
    kind = type(value)
    library = kind.__module__.partition(".")[0]
    if library not in ("pandas", "polars") or kind.__name__ not in ("DataFrame", "Series"):
        return None
    if len(value) <= PLAIN_TABLE_ROWS:
        return None
    frame = value.to_frame() if kind.__name__ == "Series" else value
    if library == "polars":
        frame = frame.to_pandas()
    return pn.widgets.Tabulator(frame, pagination="remote", page_size=20, disabled=True, show_index=library == "pandas")
