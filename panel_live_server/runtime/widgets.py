"""What a person would call a widget, where its Bokeh model does not say."""

from typing import Any

import panel as pn
from panel.widgets.base import CompositeWidget, Widget


def labels() -> dict[str, dict[str, Any]]:
    """By model id. A radio group's model has no name, and a discrete slider's has only positions."""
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
    return known


def _note(known: dict[str, dict[str, Any]], widget: Any, facts: dict[str, Any]) -> None:
    for model, _ in list(widget._models.values()):
        known[model.id] = facts
