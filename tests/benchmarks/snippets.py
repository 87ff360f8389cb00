"""The code that is timed. `n` differs in every round, so no answer can come from an earlier one."""

FRAME = "import pandas as pd\nframe = pd.DataFrame({{'fruit': list('abcd'), 'sold': [3, 5, 2, 4 + {n} / 100]}})\n"
BAR = "frame.hvplot.bar(x='fruit', y='sold', color='#ff0000', title='Draft')"
CHART = f"import hvplot.pandas\n{FRAME}{BAR}"
SLOW_CHART = f"import time\ntime.sleep(1)\n{CHART}"
TABS = f"""import hvplot.pandas, panel as pn
pn.extension('tabulator')
{FRAME}
pn.Tabs(('Notes', 'Text'), ('Table', pn.widgets.Tabulator(frame)), ('Chart', {BAR})).servable()
"""
TEMPLATE = f"""import hvplot.pandas, panel as pn
{FRAME}
pn.template.FastListTemplate(title='Sales', sidebar=[pn.widgets.IntSlider(name='N')], main=[{BAR}]).servable()
"""
OTHERS = {
    "Matplotlib": f"import matplotlib.pyplot as plt\n{FRAME}figure, axes = plt.subplots()\naxes.bar(frame.fruit, frame.sold, color='#ff0000')\nfigure",
    "seaborn": f"import seaborn as sns\n{FRAME}sns.catplot(frame, x='fruit', y='sold', kind='bar', color='#ff0000', saturation=1).figure",
    "Plotly": f"import plotly.express as px\n{FRAME}px.bar(frame, x='fruit', y='sold', color_discrete_sequence=['#ff0000'])",
    "Altair": f"import altair as alt\n{FRAME}alt.Chart(frame).mark_bar(color='#ff0000').encode(x='fruit', y='sold')",
    "a million points": "import hvplot.pandas, numpy as np, pandas as pd\n"
    "pd.DataFrame(np.random.randn(1_000_000 + {n}, 2), columns=['x', 'y']).hvplot.scatter('x', 'y', rasterize=True, cmap=['#ff0000'] * 2)",
    "500 lines": "".join(f"value_{line} = sum(range({line}))\n" for line in range(497)) + CHART,
}
BURN = "import time\nend = time.time() + 2.5\nwhile time.time() < end:\n    pass\n'{n}'"
ONE_LINER = "import pandas as pd\npd.Series([1, 2, {n}]).sum()"
