"""What each way of ending a snippet puts on its page, read back from the kernel's own document."""

import ast

import pytest

from ..harness import call

PANES = """
import html, panel as pn
(document,) = {view[2] for view in pn.state._views.values()}
roots = [view[0] for view in pn.state._views.values() if isinstance(view[0], pn.viewable.Viewable)]
leaves = [each for root in roots for each in root.select(lambda each: not isinstance(each, pn.layout.Panel))]
def name(pane):
    text = getattr(pane, "object", None)
    if isinstance(pane, pn.pane.HTML) and isinstance(text, str) and text.startswith("<pre"):
        return "printed " + html.unescape(text.partition(">")[2].removesuffix("</pre>"))
    return f"{type(pane).__name__} {text}" if isinstance(text, str) and len(text) < 20 else type(pane).__name__
[name(each) for each in leaves]
"""
PN, PLT = "import panel as pn\n", "import matplotlib.pyplot as plt\n"


@pytest.mark.parametrize(
    ("code", "panes"),
    [
        ("'# Title'", ["Markdown # Title"]),
        ("x = 1; x + 1", ["printed 2"]),
        (
            "print('<b>'); display('shown'); print(2)\n'last'",
            ["printed <b>", "Markdown shown", "printed 2", "Markdown last"],
        ),
        ("print(1)\n'hidden';", ["printed 1"]),
        ("from IPython.display import HTML, display\ndisplay(HTML('<i>x</i>'))", ["HTML <i>x</i>"]),
        ("class Rich:\n    def _repr_latex_(self): return '$x$'\nRich()", ["LaTeX"]),
        ("import pandas as pd\npd.DataFrame({'a': range(5)})", ["DataFrame"]),
        ("import pandas as pd\npd.DataFrame({'a': range(1_000_000)})", ["Tabulator"]),
        (PLT + "plt.plot([1])\nplt.show()\nplt.plot([2])\nplt.title('t')", ["PNG", "PNG"]),
        (PLT + "figure, axes = plt.subplots(2, 2)\naxes", ["PNG"]),
        (PLT + PN + "figure, _ = plt.subplots()\npn.Row(figure)", ["Matplotlib"]),
        (PLT + "%matplotlib inline\nplt.hist([1, 2])", ["PNG"]),
        (PLT + "import matplotlib\nmatplotlib.use('TkAgg')\nplt.boxplot([1, 2])", ["PNG"]),
        (PLT + "import sys\ndef main():\n    plt.plot([1])\nsys.exit(main())", ["PNG"]),
        ("import plotly.express as px\npx.bar(y=[1]).show()", ["Plotly"]),
        ("import numpy as np\nnp.zeros(2)", ["printed array([0., 0.])"]),
        ("from PIL import Image\nImage.new('RGB', (9, 9)).show()", ["PNG"]),
        ("print('1%\\r\\x1b[31m100%\\x1b[0m')", ["printed 100%"]),
        (
            "from IPython.display import clear_output\nprint('gone')\nclear_output()\n"
            "handle = display('old', display_id=True)\nprint('next')\nhandle.update('new')",
            ["Markdown new", "printed next"],
        ),
        (
            "import pandas as pd\nn = range(99)\ndisplay(pd.DataFrame({'a': pd.cut(n, 3), 'b': 1j}, pd.cut(n, 3)))\n"
            "pd.DataFrame([[1, 2]] * 99, columns=['a', 'a'])",
            ["Tabulator", "DataFrame"],
        ),
        (
            "import asyncio\nasync def f(): return 'a'\nprint(asyncio.new_event_loop().run_until_complete(f()))\n"
            "asyncio.get_event_loop().run_until_complete(f())",
            ["printed a", "Markdown a"],
        ),
        (PN + "print('log')\npn.panel('a').servable()\npn.panel('b').servable()", ["Markdown a", "Markdown b"]),
        (PN + "pn.panel('a').show()", ["Markdown a"]),
        (PN + "pn.serve({'app': lambda: 'a'}, port=1)", ["Markdown a"]),
        (PN + "if pn.state.served:\n    pn.panel('a').servable()", ["Markdown a"]),
        (PN + "if __name__ == '__main__':\n    pn.panel('a').servable()", ["Markdown a"]),
        (PN + "if __name__.startswith('bokeh'):\n    pn.panel('a').servable()", ["Markdown a"]),
        (
            PN
            + "def go():\n    pn.panel('a').servable()\nif __name__ == '__main__':\n    go()\nif pn.state.served:\n    go()",
            ["Markdown a"],
        ),
        ("import asyncio\nasync def f(): return 'a'\nprint(asyncio.run(f()))\nawait f()", ["printed a", "Markdown a"]),
        (
            "from __future__ import annotations\nimport dataclasses, panel as pn\n@dataclasses.dataclass\n"
            "class Point:\n    x: Point | None\n@pn.cache\ndef make(): return Point(None)\nstr(make() is make())",
            ["Markdown True"],
        ),
    ],
)
async def test_what_is_shown(lab, code, panes):
    shown = await lab.show(code)
    answer = await lab.evaluate(PANES, snippet_id=shown["id"])
    assert ast.literal_eval(answer["result"] or repr(answer)) == panes


async def test_an_inline_servable_is_drawn_once_and_in_order(lab):
    shown = await lab.show(PN + "print(1)\npn.panel('a').servable(title='T')", method="inline")
    assert (await lab.evaluate(PANES, snippet_id=shown["id"]))["result"] == "['printed 1', 'Markdown a']"
    assert "<title>T</title>" in (await lab.http.get(shown["url"])).text


async def test_a_page_has_the_extensions_it_uses_and_no_others(lab):
    shown = await lab.show(PN + "pn.extension()\npn.widgets.Tabulator().servable()\n'Las Vegas deck'")
    page = (await lab.http.get(shown["url"])).text
    assert (await lab.snippet(shown["id"]))["extensions"] == ["tabulator"]
    assert "tabulator.min.js" in page
    assert "plotly" not in page


async def test_a_traceback_has_the_snippets_lines_and_none_of_ours(lab):
    code = "\n```python\nimport pandas as pd\n\ndef pick(frame):\n    return frame['b']\n\npick(pd.DataFrame())\n```"
    message = (await lab.http.post("api/snippet", json={"code": code})).json()["error_message"]
    assert 'File "<snippet>", line 8, in <module>\n    pick(pd.DataFrame())' in message
    assert "File \"<snippet>\", line 6, in pick\n    return frame['b']" in message
    assert message.endswith("KeyError: 'b'")
    assert "panel_live_server" not in message


async def test_what_is_changed_and_shown_again_appears_in_both_states(lab):
    code = PLT + (
        "import pandas as pd, plotly.graph_objects as go\n"
        "figure, bars, frame = plt.figure(figsize=(1, 1)), go.Figure(), pd.DataFrame({'a': [1]})\n"
        "for n in (1, 2):\n"
        "    plt.plot([0, n]); bars.add_bar(y=[n]); frame['a'] = n\n"
        "    figure.show(); figure.show(); bars.show(); bars.show(); display(frame)\n"
    )
    compare = (
        "[(type(a).__name__, str(a.object) != str(b.object)) for a, b in zip(leaves[:3], leaves[3:], strict=True)]"
    )
    answer = await lab.evaluate(PANES + compare, snippet_id=(await lab.show(code))["id"])
    assert answer["result"] == "[('PNG', True), ('Plotly', True), ('DataFrame', True)]", answer


async def test_a_module_beside_the_data_can_show_a_figure(lab):
    (lab.root / "own_plots.py").write_text("def draw():\n    import plotly.io\n    plotly.io.show({'data': []})")
    await lab.show("import own_plots\nown_plots.draw()")


@pytest.mark.parametrize("code", ["import sys\nsys.exit()", "import sys\nprint('usage')\nsys.exit(2)"])
async def test_an_exit_that_is_no_success_is_a_failure(lab, code):
    assert "SystemExit" in (await lab.http.post("api/snippet", json={"code": code})).json()["error_message"]


async def test_ipywidgets_without_their_bridge_say_what_is_missing(mcp):
    code = "raise ModuleNotFoundError(name='ipywidgets_bokeh')"
    answer = (await call(mcp, "show", code=code)).json
    assert (answer["layer"], "ipywidgets-bokeh" in answer["error_message"]) == ("extensions", True)
