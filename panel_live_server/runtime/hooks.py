"""Send each library's way of showing something to the run's outputs, not to a window or a new server."""

import sys
from collections.abc import Callable
from functools import partial
from types import FunctionType
from typing import Any

import bokeh.io
import bokeh.plotting
import IPython.core.display_functions
import IPython.display
import panel as pn
from IPython.core.getipython import get_ipython
from panel.viewable import ServableMixin

from . import imports, views
from .outputs import Outputs


def install(outputs: Outputs, inline: bool) -> None:
    _hook_ipython(outputs)
    _hook_panel(outputs, inline)
    _hook_bokeh(outputs)
    show = _ignoring_options(outputs.display_once)
    imports.on_import(
        {
            "altair": partial(_hook_altair, show),
            "matplotlib": _replacing("use", _do_nothing),  # There is no window to choose a toolkit for.
            "matplotlib.figure": _replacing("Figure.show", show),
            "matplotlib.pyplot": _replacing("show", lambda *_, **__: outputs.display_figures()),
            "PIL.Image": _replacing("Image.show", _ignoring_options(outputs.display)),
            "plotly.io": _replacing("show", show),
            "plotly.offline": _replacing("init_notebook_mode", _do_nothing),
            "tqdm.notebook": _hook_tqdm,
        }
    )


def _replacing(path: str, function: Callable[..., None]) -> imports.Patch:
    owner, _, name = path.rpartition(".")
    return lambda module: setattr(getattr(module, owner) if owner else module, name, function)


def _ignoring_options(show: Callable[[Any], None]) -> Callable[..., None]:
    return lambda value, *_, **__: show(value)


def _do_nothing(*_: Any, **__: Any) -> None:
    pass


def _hook_altair(show: Callable[..., None], altair: Any) -> None:
    altair.data_transformers.disable_max_rows()
    altair.TopLevelMixin.show = show


def _hook_tqdm(notebook: Any) -> None:
    """Progress is over before anyone sees the page, so a line of text does, with or without ipywidgets."""
    plain = sys.modules["tqdm.std"]
    notebook.tqdm, notebook.trange, notebook.IProgress = plain.tqdm, plain.trange, object


def _hook_ipython(outputs: Outputs) -> None:
    def display(*values: Any, raw: bool = False, display_id: Any = None, clear: bool = False, **options: Any) -> Any:
        handle_type: Any = IPython.display.DisplayHandle
        handle = handle_type(None if display_id is True else display_id) if display_id else None
        if clear:
            outputs.clear()
        for value in values:
            shown = views.from_bundle(value, options.get("metadata")) if raw else value
            if handle:
                outputs.display_in_slot(handle.display_id, shown)
            else:
                outputs.display(shown)
        return None if options.get("update") else handle

    shell: Any = get_ipython()
    shell.display_pub.publish = lambda data, metadata=None, *_, **__: display(data, raw=True, metadata=metadata)
    shell.display_pub.clear_output = lambda *_, **__: outputs.clear()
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
    pn.viewable.Viewable.embed = lambda self, *_, **__: self  # type: ignore[method-assign]
    pn.serve = pn.io.serve = pn.io.server.serve = serve  # type: ignore[assignment]
    # Panel derives this from the module's name, which must stay "__main__" for the other guard.
    type(pn.state).served = property(lambda _: True)  # type: ignore[method-assign,assignment]


def _hook_bokeh(outputs: Outputs) -> None:
    def show(shown: Any, *_: Any, **__: Any) -> None:
        document = bokeh.io.curdoc()
        if isinstance(shown, FunctionType):  # An app, which fills the document that it is given.
            shown(document)
        elif shown not in document.roots:
            outputs.display_once(shown)

    for module in (bokeh.io, bokeh.plotting):
        vars(module).update(show=show, output_notebook=_do_nothing)
