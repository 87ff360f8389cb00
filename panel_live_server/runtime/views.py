"""Turn a value into the Panel object that shows it as it is now."""

import base64
import html
import io
import os
import re
import sys
from pathlib import Path
from typing import Any

import panel as pn
from IPython.core.getipython import get_ipython
from PIL import Image

from . import figures, frames, page

EMPTY = "pls-empty"
"""The tag of a picture whose plot has no data in view."""
MAX_ROWS_IN_A_PANE = 2000
_IMAGES: dict[str, Any] = {"image/png": pn.pane.PNG, "image/jpeg": pn.pane.JPG, "image/gif": pn.pane.GIF}
# Panel's last resorts, where IPython does better. To Panel, any array of floats is a sound.
_GUESSES = (pn.pane.Str, pn.pane.Markdown, pn.pane.HTML, pn.pane.PNG, pn.pane.JPG, pn.pane.SVG, pn.pane.Audio)
_WITHIN_THE_PAGE = ":host, div { min-width: 0 !important; max-width: calc(100vw - 20px) !important }"
_JSON_DEPTH = 3
# `$x$`, as notebooks write it, but not in code, between double dollars or from one price to the next.
_INLINE_MATH = re.compile(
    r"```.*?```|~~~.*?~~~|`[^`\n]*`|\$\$.*?\$\$|(?<![\\\w])\$(?=[^\s)\]|])([^$\n]+)(?<=[^\s(\[])\$(?!\w)", re.S
)


def keep_panes_in_bounds() -> None:
    """For what the code puts into layouts itself: a huge frame keeps its ends, and a wide figure shrinks."""
    pn.pane.DataFrame.param.update(max_rows=MAX_ROWS_IN_A_PANE)
    pn.pane.Matplotlib.param.update(stylesheets=[_WITHIN_THE_PAGE])


def view(value: Any) -> Any:
    if value is not None and figures.figure_of(value) is value:
        tags = [EMPTY] if figures.is_empty(value) else []
        return _picture(pn.pane.PNG, figures.png(value), ratio=figures.PIXEL_RATIO, tags=tags)
    if frames.is_frame(value):
        return frames.view(value)
    pane = pn.panel(value, **_current_backend(value))
    if pane is value or isinstance(value, (str, bytes, os.PathLike)) or hasattr(value, "__panel__"):
        return pane
    if type(pane) in _GUESSES:
        shell: Any = get_ipython()
        return from_bundle(*shell.display_formatter.format(value))
    if type(pane) is pn.pane.JSON:
        pane.depth = _JSON_DEPTH
    return pane


def _current_backend(value: object) -> dict[str, str]:
    """The code may switch HoloViews to another one before the page is drawn."""
    holoviews = sys.modules.get("holoviews")
    if holoviews and pn.pane.HoloViews.applies(value) and holoviews.Store.current_backend in holoviews.Store.renderers:
        return {"backend": holoviews.Store.current_backend}
    return {}


def is_data(value: object) -> bool:
    """As opposed to a plot or a component, of which one on the page is enough."""
    return frames.is_frame(value) or (type(value).__module__ in ("builtins", "numpy") and not callable(value))


def text(content: str) -> pn.viewable.Viewable:
    style = "margin: 0; white-space: pre-wrap; overflow-wrap: anywhere"
    markup = f'<pre style="{style}">{html.escape(content.rstrip())}</pre>'
    return pn.pane.HTML(markup, sizing_mode="stretch_width", disable_math=True)


def from_bundle(bundle: dict[str, Any], metadata: dict[str, Any] | None = None) -> Any:
    """The richest of the forms in which IPython describes a value."""
    if "application/vnd.plotly.v1+json" in bundle:
        return pn.pane.Plotly(bundle["application/vnd.plotly.v1+json"])
    for mime, data in bundle.items():
        if mime.startswith("application/vnd.vega"):
            return pn.pane.Vega(data)
    if "text/html" in bundle:
        return _html(bundle["text/html"])
    if "image/svg+xml" in bundle:
        return pn.pane.SVG(bundle["image/svg+xml"])
    for mime, pane in _IMAGES.items():
        if data := bundle.get(mime):
            width = (metadata or {}).get(mime, {}).get("width")
            return _picture(pane, base64.b64decode(data) if isinstance(data, str) else data, width=width)
    if "text/markdown" in bundle:
        return pn.pane.Markdown(_INLINE_MATH.sub(_bracketed, bundle["text/markdown"]))
    if "text/latex" in bundle:
        return pn.pane.LaTeX(bundle["text/latex"])
    if "application/json" in bundle:
        return pn.pane.JSON(bundle["application/json"], depth=_JSON_DEPTH)
    return text(bundle.get("text/plain", ""))


def _bracketed(math: re.Match[str]) -> str:
    """In the brackets that Panel typesets, and safe from Markdown."""
    if not math[1]:
        return math[0]
    pn.extension("mathjax")
    return re.sub(r"[\\_*\[\]<]", r"\\\g<0>", rf"\({math[1]}\)")


def _picture(pane: Any, data: bytes, width: object = None, ratio: int = 1, **options: Any) -> Any:
    """At its own size, or as much smaller as the page needs."""
    if not isinstance(width, (int, float)):
        width = Image.open(io.BytesIO(data)).width / ratio
    return pane(data, sizing_mode="scale_width", max_width=round(width), **options)


def _html(markup: str) -> Any:
    """A script expects to find its elements in the document, and a pane would hide them in a shadow root."""
    if "<script" in markup.lower():
        document = Path(__file__).with_name("frame.html").read_text("utf-8") + page.without_blocking_styles(markup)
        style = "display: block; width: 100%; border: 0"
        frame = f'<pls-frame><iframe style="{style}" srcdoc="{html.escape(document)}"></iframe></pls-frame>'
        return pn.pane.HTML(frame, sizing_mode="stretch_width", disable_math=True)
    return pn.pane.HTML(markup, sizing_mode="stretch_width")
