"""What the server needs to know of a page's components, where their Bokeh models do not say."""

from typing import Any

import panel as pn
from panel.widgets.base import CompositeWidget
from panel.widgets.base import WidgetBase as Widget

from . import figures


def facts() -> dict[str, dict[str, Any]]:
    """By model id. A radio group's has no name, a discrete slider's only positions, a figure's only pixels."""
    known: dict[str, dict[str, Any]] = {}
    widgets = _on_page(Widget)
    for widget in widgets:
        if not isinstance(widget, CompositeWidget):
            _note(known, widget, {"name": widget.label})
    for widget in widgets:
        if isinstance(widget, CompositeWidget) and (slider := getattr(widget, "_slider", None)):
            for part in widget.select(Widget):
                _note(known, part, {"part": True})
            options = [str(option) for option in getattr(widget, "options", ())]
            _note(known, slider, {"name": widget.label, "options": options})
    for pane in _on_page(pn.pane.Matplotlib):
        if pane.object is not None and figures.is_empty(pane.object):
            _note(known, pane, {"empty": {}})
    return known


def spin_only_while_busy() -> None:
    """A template's spinner would go on for half a second after each callback, and a screenshot wait for it."""
    for indicator in pn.state._indicators:
        indicator.throttle = 0


def need_python() -> bool:
    """Whether anything on the page would ask the kernel for more when it is used."""
    passive = (pn.widgets.indicators.Indicator, pn.widgets.StaticText, pn.widgets.Tabulator, pn.widgets.DataFrame)
    return (
        any(not isinstance(widget, passive) for widget in _on_page(Widget))
        or any(table.pagination == "remote" for table in _on_page(pn.widgets.Tabulator))
        or any(type(pane.object).__name__ == "DynamicMap" for pane in _on_page(pn.pane.HoloViews))
    )


def forget(sample: pn.viewable.Viewable, root: Any) -> None:
    """Leave no trace of what was drawn only to warm up."""
    sample._cleanup(root)
    pn.state._views.clear()


def _on_page(kind: type) -> list[Any]:
    roots = [view[0] for view in list(pn.state._views.values()) if isinstance(view[0], pn.viewable.Viewable)]
    return [component for root in roots for component in root.select(kind)]


def _note(known: dict[str, dict[str, Any]], widget: Any, facts: dict[str, Any]) -> None:
    for model, _ in list(widget._models.values()):
        known[model.id] = facts
