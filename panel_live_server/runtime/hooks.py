"""Send each library's way of showing something to the run's outputs, not to a window or a new server."""

import importlib
import sys
from collections.abc import Callable, Collection
from types import FunctionType
from typing import Any

import bokeh.io
import bokeh.plotting
import IPython.core.display_functions
import IPython.display
import panel as pn
from IPython.core.getipython import get_ipython
from panel.viewable import ServableMixin

from . import views
from .outputs import Outputs


def install(outputs: Outputs, imports: Collection[str], inline: bool) -> None:
    _hook_ipython(outputs)
    _hook_panel(outputs, inline)
    _hook_bokeh(outputs)
    if pyplot := _if_used("matplotlib.pyplot", imports):
        pyplot.show = lambda *_, **__: outputs.display_open_figures()
        pyplot.Figure.show = lambda figure, *_, **__: outputs.display_once(figure)
    if plotly := _if_used("plotly.io", imports):
        plotly.show = lambda figure, *_, **__: outputs.display_once(figure)
    if altair := _if_used("altair", imports):
        altair.data_transformers.disable_max_rows()
        altair.TopLevelMixin.show = lambda chart, *_, **__: outputs.display_once(chart)


def _if_used(module: str, imports: Collection[str]) -> Any:
    package = module.partition(".")[0]
    if package in imports or (package == "matplotlib" and "seaborn" in imports):
        try:
            return importlib.import_module(module)
        except ImportError:  # An optional import, which the snippet handles itself.
            return None
    return sys.modules.get(module)


def _hook_ipython(outputs: Outputs) -> None:
    def display(*values: Any, raw: bool = False, **_: Any) -> None:
        for value in values:
            outputs.display(views.from_bundle(value) if raw else value)

    shell: Any = get_ipython()
    shell.display_pub.publish = lambda data, *_, **__: display(data, raw=True)
    shell.display_pub.clear_output = lambda *_, **__: None
    for module in (sys.modules["builtins"], IPython.display, IPython.core.display_functions):
        vars(module)["display"] = display


def _hook_panel(outputs: Outputs, inline: bool) -> None:
    serve_now: Callable[..., Any] = ServableMixin.servable

    def servable(self: Any, title: str | None = None, *args: Any, **options: Any) -> Any:
        if outputs.closed:
            return serve_now(self, title, *args, **options)
        if inline and not pn.config.template:
            outputs.title = title or outputs.title
            outputs.display_once(self)
        elif outputs.first_sight(self):
            serve_now(self, title, *args, **options)
        return self

    def serve(panels: Any, *_: Any, **__: Any) -> None:
        app = next(iter(panels.values())) if isinstance(panels, dict) else panels
        outputs.display_once(app() if isinstance(app, FunctionType) else app)

    ServableMixin.servable = servable  # type: ignore[method-assign]
    ServableMixin.show = serve  # type: ignore[method-assign,assignment]
    pn.serve = pn.io.serve = pn.io.server.serve = serve  # type: ignore[assignment]
    # Panel derives this from the module's name, which must stay "__main__" for the other guard.
    type(pn.state).served = property(lambda _: True)  # type: ignore[method-assign,assignment]


def _hook_bokeh(outputs: Outputs) -> None:
    for module in (bokeh.io, bokeh.plotting):
        vars(module).update(
            show=lambda model, *_, **__: outputs.display_once(model),
            output_notebook=lambda *_, **__: None,
        )
