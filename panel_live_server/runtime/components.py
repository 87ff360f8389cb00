"""What a screenshot's report needs to know of a component, where its Bokeh model does not say."""

from typing import Any

import panel as pn
from panel.widgets.base import CompositeWidget, Widget


def facts() -> dict[str, dict[str, Any]]:
    """By model id. A radio group's has no name, a discrete slider's only positions, a figure's only pixels."""
    known: dict[str, dict[str, Any]] = {}
    roots = [view[0] for view in list(pn.state._views.values()) if isinstance(view[0], pn.viewable.Viewable)]
    widgets: list[Any] = [widget for root in roots for widget in root.select(Widget)]
    for widget in widgets:
        if not isinstance(widget, CompositeWidget):
            _note(known, widget, {"name": widget.label})
    for widget in widgets:
        if isinstance(widget, CompositeWidget) and (slider := getattr(widget, "_slider", None)):
            for part in widget.select(Widget):
                _note(known, part, {"part": True})
            options = [str(option) for option in getattr(widget, "options", ())]
            _note(known, slider, {"name": widget.label, "options": options})
    panes: list[Any] = [pane for root in roots for pane in root.select(pn.pane.Matplotlib)]
    for pane in panes:
        if pane.object is not None and not any(map(_shows_data, pane.object.axes)):
            _note(known, pane, {"empty": {}})
    return known


def _shows_data(axes: Any) -> bool:
    if not axes.has_data():
        return bool(axes.texts or axes.tables or axes.artists)
    # Only a plain pair of axes can be judged by its limits.
    return axes.name != "rectilinear" or not axes.lines or bool(axes.dataLim.overlaps(axes.viewLim))


def _note(known: dict[str, dict[str, Any]], widget: Any, facts: dict[str, Any]) -> None:
    for model, _ in list(widget._models.values()):
        known[model.id] = facts
