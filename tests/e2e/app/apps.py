"""Snippets whose slider changes something that only Python can work out."""

_SLIDER = """\
import pandas as pd
import panel as pn
slider = pn.widgets.IntSlider(name="Level", start=0, end=10, value=2)
square = pn.bind(lambda n: f"square={n * n}", slider)
def table(n):
    return pd.DataFrame({"x": range(5), "y": [x**n for x in range(5)]})
"""

PLAIN = _SLIDER + "pn.Column(slider, square)"
HVPLOT = _SLIDER + (
    "import hvplot.pandas\npn.Column(slider, square, pn.bind(lambda n: table(n).hvplot.line(x='x', y='y'), slider))"
)
TEMPLATE = _SLIDER + (
    "pn.extension('tabulator')\ngrid = pn.widgets.Tabulator(pn.bind(table, slider))\n"
    "pn.template.FastListTemplate(title='Powers', sidebar=[slider], main=[pn.Column(square, grid)]).servable()"
)
PLOTLY = _SLIDER + (
    "import plotly.express as px\n"
    "pn.Column(slider, square, pn.pane.Plotly(pn.bind(lambda n: px.bar(table(n), x='x', y='y'), slider)))"
)
