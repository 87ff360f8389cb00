"""Imports and first calls that would otherwise be paid for by a snippet."""

import contextlib
import gc
import importlib
import io
import sys
from collections.abc import Iterable

# None of these starts a thread pool, which a fork would leave dead. Polars and DuckDB do.
PRELOADABLE = {
    "altair": ("altair", "panel.models.vega"),
    "datashader": ("datashader", "holoviews.operation.datashader"),
    "matplotlib": ("matplotlib.pyplot", "matplotlib.backends.backend_agg"),
    "plotly": ("plotly.graph_objects", "plotly.express", "panel.models.plotly"),
    "scipy": ("scipy.stats",),
    "seaborn": ("seaborn",),
}
# What ipykernel and Panel import only once they are started.
KERNEL_MODULES = (
    *("ipykernel.debugger", "pdb", "runpy", "tornado.platform.asyncio", "IPython.core.oinspect"),
    *("IPython.core.completerlib", "IPython.core.debugger", "panel.io.browser", "panel.io.location"),
)
TEMPLATES = ("BootstrapTemplate", "FastListTemplate", "MaterialTemplate")


def plotting_stack() -> None:
    """Build one small page. Whatever is missing or broken is left for the snippet that needs it to report."""
    with contextlib.suppress(Exception):
        for module in KERNEL_MODULES:
            importlib.import_module(module)
    with contextlib.suppress(Exception):
        from . import defaults, server  # noqa: F401

        defaults.remember_constant_ones()
        _draw_sample(varied=True)


def in_use() -> list[str]:
    """The preloadable packages that this kernel has imported, also those that a library did, as for `rasterize`."""
    return [package for package, modules in PRELOADABLE.items() if modules[0] in sys.modules]


def preload(packages: Iterable[str]) -> None:
    for package in packages:
        with contextlib.suppress(Exception):
            for module in PRELOADABLE.get(package, ()):
                importlib.import_module(module)
            if package == "datashader":
                _draw_datashader()
            if package == "matplotlib":
                _draw_matplotlib()
            if package == "plotly":
                _draw(importlib.import_module("plotly.express").bar(x=["a"], y=[1]))


def rehearse() -> None:
    """In a spare kernel: take now the page faults, or without a template the imports, of a first chart."""
    with contextlib.suppress(Exception):
        _draw_sample(varied=False)
        gc.collect()


def _draw_sample(varied: bool) -> None:
    import hvplot.pandas  # noqa: F401
    import pandas as pd
    import panel as pn

    pn.extension(apply_signatures=False)  # They are for a notebook's completer, and each call writes them all again.
    frame = pd.DataFrame({"name": ["a", "b"], "x": [1, 2], "y": [1.5, 2.5]})
    sample = pn.Column(frame.hvplot.bar(x="name", y="y"))
    if varied:
        overlay = frame.hvplot.line(x="x", y="y") * frame.hvplot.scatter(x="x", y="y", by="name")
        sample.extend(["# Title", pn.widgets.IntSlider(), frame, overlay])
        for name in TEMPLATES:  # Jinja compiles each at its first use.
            getattr(pn.template, name)()
    _draw(sample)


def _draw(value: object) -> None:
    import panel as pn
    from bokeh.document import Document
    from panel.io.resources import bundle_resources

    from . import components, page

    sample = pn.Column(value)
    document = Document()
    root = sample.get_root(document)
    document.add_root(root)
    page.serialize(document)
    bundle_resources([root], page.resources())
    components.forget(sample, root)


def _draw_datashader() -> None:
    """Numba compiles each kind of aggregation at its first use, which takes seconds."""
    import pandas as pd

    frame = pd.DataFrame({"x": [1.0, 2.0], "y": [1.5, 2.5]})
    _draw(frame.hvplot.scatter(x="x", y="y", rasterize=True))


def _draw_matplotlib() -> None:
    from matplotlib.figure import Figure

    figure = Figure()
    figure.subplots().plot([0, 1])
    figure.savefig(io.BytesIO(), format="png")
