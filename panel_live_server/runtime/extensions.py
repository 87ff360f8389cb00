"""Load the Panel extensions that a page needs, whether or not its code declares them."""

import ast

import panel as pn
from bokeh.document import Document
from panel.config import panel_extension

from . import environment

# A component that a callback adds later is not in the first document, but it is in the code.
_BY_NAME = {
    "$$": "mathjax",
    "CodeEditor": "codeeditor",
    "DeckGL": "deckgl",
    "ECharts": "echarts",
    "FileDropper": "filedropper",
    "FloatPanel": "floatpanel",
    "Gauge": "echarts",
    "GridStack": "gridstack",
    "JSONEditor": "jsoneditor",
    "LaTeX": "katex",
    "Modal": "modal",
    "Perspective": "perspective",
    "Plotly": "plotly",
    "Tabulator": "tabulator",
    "Terminal": "terminal",
    "TextEditor": "texteditor",
    "Vega": "vega",
    "Vizzu": "vizzu",
    "VTK": "vtk",
    "VTKVolume": "vtk",
    "notifications": "notifications",
}
_BY_IMPORT = {"altair": "vega", "plotly": "plotly", "pydeck": "deckgl", "pyecharts": "echarts"}
NO_IPYWIDGETS = (
    "Showing ipywidgets needs the package ipywidgets-bokeh, which is not installed. Only the user can install it."
    " Use Panel's own widgets instead, such as pn.widgets.IntSlider with pn.bind."
)


def load_named(tree: ast.AST, imports: list[str]) -> None:
    names = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute):
            names.add(node.attr)
            if (getattr(node.value, "id", ""), node.attr) == ("param", "DataFrame"):  # The widget that edits it.
                names.add("Tabulator")
        elif isinstance(node, ast.ImportFrom) and (node.module or "").startswith("panel"):
            names.update(alias.name for alias in node.names)
        elif isinstance(node, ast.Constant) and node.value == "plotly":  # The back end of HoloViews or pandas.
            names.add("Plotly")
        elif isinstance(node, ast.Constant) and isinstance(node.value, str) and "$$" in node.value:
            names.add("$$")
    wanted = {_BY_NAME[name] for name in names & _BY_NAME.keys()}
    wanted |= {_BY_IMPORT[name] for name in imports if name in _BY_IMPORT}
    if "ipywidgets" in imports and not environment.missing(["ipywidgets", "ipywidgets_bokeh"]):
        wanted.add("ipywidgets")
    pn.extension(*sorted(wanted))


def load_used(document: Document) -> list[str]:
    """Load those that the document's models come from, and name all that the page will have."""
    by_module = {module: name for name, module in panel_extension._imports.items()}
    modules = {type(model).__module__ for model in document.models}
    declared = pn.state._extensions or []
    if lacking := {by_module[module] for module in modules & by_module.keys()} - set(declared):
        pn.extension(*sorted(lacking))
    return sorted(set(declared) | lacking)
