"""Collect what a snippet shows, in order, by whichever means it shows it."""

import sys
from typing import Any

import panel as pn
from panel.template.base import BaseTemplate

from . import figures, views
from .streams import Transcript


class Outputs:
    def __init__(self) -> None:
        self.muted = False
        self.title: str | None = None
        self.closed = False
        self._items: list[Any] = []
        # Values are held with their views, not just their ids, which Python would reuse.
        self._seen: dict[int, tuple[object, Any]] = {}
        self._slots: dict[str, pn.Column] = {}

    def printed(self, text: str) -> None:
        if self.closed:
            return
        if not (self._items and isinstance(self._items[-1], Transcript)):
            self._items.append(Transcript())
        self._items[-1].add(text)

    def first_sight(self, value: object) -> bool:
        """Whether to draw a value that may be offered twice, say by `.servable()` and as the last line."""
        new = id(value) not in self._seen and not self.muted
        self._seen.setdefault(id(value), (value, None))
        return new

    def display(self, value: Any) -> None:
        if self.closed:
            print(repr(value))
        elif not self.muted:
            value = figures.figure_of(value) or value
            self._add(value, views.view(type(value)(value) if _is_plotly(value) else value))

    def display_once(self, value: Any) -> None:
        """Unless it is on the page already, and looks there as it does now."""
        figure = figures.figure_of(value)
        value = figure or value
        if id(value) not in self._seen or views.is_data(value):
            self.display(value)
        elif (earlier := self._seen[id(value)][1]) is None or self.closed or self.muted:
            return
        elif _is_plotly(value) and earlier.object != value:
            self.display(value)
        elif figure and figure.stale and (again := views.view(figure)).object != earlier.object:
            self._add(figure, again)

    def display_last(self, value: object) -> None:
        """No code is left that could change it, so it need not be copied, and callbacks can reach it."""
        if _is_plotly(value) and id(value) not in self._seen:
            self._add(value, views.view(value))
        else:
            self.display_once(value)

    def _add(self, value: object, view: Any) -> None:
        self._seen[id(value)] = (value, view)
        self._items.append(view)

    def display_in_slot(self, name: str, value: object) -> None:
        """IPython's `display_id`: what comes later under the same name takes its place, also from a callback."""
        if name not in self._slots:
            self._slots[name] = pn.Column(sizing_mode="stretch_width")
            self.display(self._slots[name])
        value = figures.figure_of(value) or value
        self._slots[name].objects = [view := views.view(value)]
        self._seen[id(value)] = (value, view)

    def clear(self) -> None:
        self._items.clear()
        self._seen.clear()

    def display_figures(self) -> None:
        """What `plt.show()` does in a notebook, and what happens there at the end of a cell."""
        if (pyplot := sys.modules.get("matplotlib.pyplot")) and not self.closed:
            for number in pyplot.get_fignums():
                figure = pyplot.figure(number)
                if figure.axes or figure.texts or figure.images:
                    self.display_once(figure)
            pyplot.close("all")

    def skip_figures_inside_panes(self) -> None:
        """A figure that a layout already holds is still open in pyplot, and must not be drawn again."""
        for item in self._items:
            for pane in item.select(pn.pane.Matplotlib) if isinstance(item, pn.viewable.Viewable) else ():
                self.first_sight(pane.object)  # type: ignore[attr-defined]

    def layout(self, with_text: bool) -> Any:
        """One object that holds all of it, or None. A template is a whole page, so it stands alone."""
        items = [
            views.text(str(item)) if isinstance(item, Transcript) else item
            for item in self._items
            if not isinstance(item, Transcript) or (with_text and str(item).strip())
        ]
        pages = [item for item in items if isinstance(item, BaseTemplate) or type(item).__name__ == "Page"]
        if pages:
            return pages[-1]
        if len(items) <= 1:
            return items[0] if items else None
        return pn.Column(*items, sizing_mode="stretch_width")


def _is_plotly(value: object) -> bool:
    return type(value).__module__.startswith("plotly.") and type(value).__name__ == "Figure"
