import asyncio
import base64
import json

import psutil
import pytest

from .. import pictures
from ..harness import CHART, call, eventually

BANDS = """
import panel as pn
bands = [pn.Spacer(height=900, width=300, styles={"background": c}) for c in ("#00ff00", "#0000ff", "#ff0000")]
"""


def header(response, name):
    return json.loads(base64.b64decode(response.headers[name]))


@pytest.mark.parametrize("layout", ["pn.Column(*bands)", "pn.template.BootstrapTemplate(main=bands)"])
async def test_full_page_gives_tiles_also_inside_a_templates_scroller(lab, mcp, layout):
    top = await call(mcp, "screenshot", code=f"{BANDS}{layout}.servable()")
    assert "3 more screens below" in top.text
    response = await lab.http.get("api/screenshot", params={"id": top.draft_id, "full_page": "true"})
    tiles = [each["png"] for each in response.json()["images"]]
    assert [pictures.pixels(tile).shape for tile in tiles] == [(800, 1200, 3)] * 4
    assert pictures.count(tiles[0]) == 0 < pictures.count(tiles[-1])
    assert header(response, "X-PLS-Capture")["captured_tiles"] == 4


async def test_results_fit_chat_hosts(mcp):
    noise = "import numpy as np, PIL.Image\nPIL.Image.fromarray(np.random.randint(0, 255, (2600, 1500, 3), 'uint8'))"
    result = await call(mcp, "screenshot", code=noise, width=2400, height=1400, full_page=True)
    assert len(result.images) == 2
    assert max(max(pictures.pixels(image).shape) for image in result.images) <= 2000
    assert sum(map(len, result.images)) + len(result.text) < 1_000_000


async def test_the_text_side(lab):
    code = """
import sys, panel as pn
def broken(_):
    print("from a callback", file=sys.stderr)
    {}["missing"]
for _ in range(500):
    print("again")
script = "<script>console.error('boom'); console.error('boom')</script><img src='assets/absent/a.png'>"
pn.Column(pn.widgets.Button(name="Go", on_click=broken), pn.pane.HTML(script)).servable()
"""
    response = await lab.http.post("api/screenshot", json={"code": code, "do": [{"click": "Go"}] * 2})
    diagnostics = header(response, "X-PLS-Diagnostics")
    assert response.headers["Content-Type"] == "image/png"
    assert response.headers["X-PLS-Draft-Id"]
    assert diagnostics["python"].startswith("again (x500)\nfrom a callback (x2)\nError in a callback:\nTraceback")
    assert diagnostics["python"].endswith("KeyError: 'missing' (x2)")
    assert 'File "<snippet>", line 5, in broken' in diagnostics["python"]
    assert "error: boom (x" in diagnostics["console"]
    assert "absent/a.png" in diagnostics["console"]
    assert "bokeh" not in diagnostics["console"].lower()


async def test_parallel_captures_never_mix(mcp):
    code = "import panel as pn\nprint('py-{0}')\npn.pane.HTML('<script>console.warn(`js-{0}`)</script>{0}')"
    results = await asyncio.gather(*(call(mcp, "screenshot", code=code.format(name)) for name in "abc"))
    for name, result in zip("abc", results, strict=True):
        assert [other for other in "abc" if f"py-{other}" in result.text or f"js-{other}" in result.text] == [name]
        assert f"js-{name}" in result.text


@pytest.mark.parametrize(
    ("code", "note"),
    [
        ("import panel as pn\npn.Column()", "The page is blank"),
        ("import holoviews as hv\nhv.Curve([]).opts(title='Sales')", 'The plot "Sales" has no data in view'),
        ("import holoviews as hv\nhv.Points([(1, 1), (2, 2)]).opts(xlim=(50, 60))", "no data in view"),
        ("import holoviews as hv\nhv.Curve([float('nan')] * 3)", "no data in view"),
        ("import plotly.express as px\npx.scatter({'a': [], 'b': []}, 'a', 'b')", "no data in view"),
        ("import altair as alt\nalt.Chart(alt.Data(values=[])).mark_bar().encode(x='a:Q')", "no data in view"),
        ("import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.xlim(50, 60)", "no data in view"),
    ],
)
async def test_an_empty_picture_is_explained(mcp, code, note):
    assert note in (await call(mcp, "screenshot", code=code)).text


@pytest.mark.slow
async def test_chromium_starts_for_an_assistant_survives_a_crash_and_closes_when_idle(serve):
    server = await serve(browser_idle_timeout=6)

    def browsers():
        return [each for each in server.process.children(recursive=True) if "chrom" in each.name()]

    async def state_is(state):
        return (await server.health())["browser"] == state

    assert await state_is("stopped")
    async with server.mcp() as client:
        await eventually(lambda: state_is("running"))
        assert (await call(client, "screenshot", code=CHART)).images
        browsers()[0].kill()
        assert (await call(client, "screenshot", code=CHART)).images
    await eventually(lambda: state_is("stopped"))
    await eventually(lambda: all(each.status() == psutil.STATUS_ZOMBIE for each in browsers()))
