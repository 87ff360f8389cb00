"""Collect what a snippet shows, in order, by whichever means it shows it."""

import sys
from typing import Any

import panel as pn
from panel.template.base import BaseTemplate

from . import views
from .streams import Transcript


class Outputs:
    def __init__(self) -> None:
        self.muted = False
        self.title: str | None = None
        self.closed = False
        self._items: list[Any] = []
        # Values are held, not just their ids, which Python would reuse.
        self._seen: dict[int, object] = {}

    def printed(self, text: str) -> None:
        if self.closed:
            return
        if not (self._items and isinstance(self._items[-1], Transcript)):
            self._items.append(Transcript())
        self._items[-1].add(text)

    def first_sight(self, value: object) -> bool:
        """Whether to draw a value that may be offered twice, say by `.servable()` and as the last line."""
        new = id(value) not in self._seen and not self.muted
        self._seen[id(value)] = value
        return new

    def display(self, value: object) -> None:
        if self.closed:
            print(repr(value))
            return
        value = views.figure_of(value) or value
        self._seen[id(value)] = value
        if not self.muted:
            self._items.append(views.view(value))

    def display_once(self, value: object) -> None:
        if self.first_sight(views.figure_of(value) or value):
            self.display(value)

    def display_open_figures(self) -> None:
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
            for pane in item.select(pn.pane.Matplotlib) if hasattr(item, "select") else ():
                self.first_sight(pane.object)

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
