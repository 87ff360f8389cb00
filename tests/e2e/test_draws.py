"""What only a browser can tell about the things that people write."""

import asyncio
import re

import pytest
from playwright.async_api import expect

from .. import pictures
from ..harness import call

TRANSFERS = """
import io, panel as pn
upload = pn.widgets.FileInput()
download = pn.widgets.FileDownload(callback=lambda: io.BytesIO(upload.value), filename="back.bin")
pn.Column(upload, pn.bind(lambda data: f"got {len(data or b'')}", upload), download).servable()
"""

LATER = """
import holoviews as hv, pandas as pd, panel as pn
def add(_):
    page.append(pn.pane.HoloViews(hv.Curve([1, 2]), backend="plotly"))
    page.append(pn.widgets.Tabulator(pd.DataFrame({"a": ["a cell"]})))
page = pn.Column(pn.widgets.Button(name="Fail", on_click=lambda _: 1 / 0), pn.widgets.Button(name="Add", on_click=add))
page.servable()
"""

WIDE = """
import matplotlib.pyplot as plt, panel as pn
from PIL import Image
picture = Image.new("RGB", (3000, 300), "white")
picture.paste("#ff0000", (2700, 0, 3000, 300))
figure = plt.figure(figsize=(20, 2))
figure.add_axes((0.9, 0, 0.1, 1), facecolor="#0000ff").plot([1])
display(picture, pn.Column(figure))
"""

SCRIPTED = """
from IPython.display import HTML
HTML('<div id="box"></div><script>document.getElementById("box").style = "height: 300px; background: red"</script>')
"""

GRAPH_AND_GRID = """
import holoviews as hv
hv.extension("bokeh")
display(hv.Graph([(0, 1), (1, 2)]), hv.GridSpace({(x, 0): hv.Curve([0, x]) for x in (1, 2)}))
"""


@pytest.fixture
async def silent_site():
    """Takes connections and never answers, as some firewalls do."""
    held = []
    server = await asyncio.start_server(lambda _, writer: held.append(writer), "127.0.0.1", 0)
    yield f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
    for each in (server, *held):
        each.close()


async def test_a_large_file_goes_up_and_comes_down(lab, page, tmp_path):
    sent = tmp_path / "sent.bin"
    sent.write_bytes(bytes(range(250)) * 60_000)
    await page.goto((await lab.show(TRANSFERS))["url"])
    await expect(page.get_by_text("got 0")).to_be_visible()
    await page.locator("input[type=file]").set_input_files(sent)
    await expect(page.get_by_text("got 15000000")).to_be_visible()
    async with page.expect_download() as started:
        await page.get_by_text("Download back.bin").click()
    assert (await (await started.value).path()).read_bytes() == sent.read_bytes()


async def test_an_app_outlives_an_error_and_adds_components_that_it_did_not_have(lab, page):
    await page.goto((await lab.show(LATER))["url"])
    await page.get_by_role("button", name="Fail").click()
    await expect(page.get_by_role("status")).to_contain_text("ZeroDivisionError")
    await page.get_by_role("button", name="Add").click()
    await expect(page.locator(".js-plotly-plot .scatterlayer .trace")).to_be_attached()
    await expect(page.locator(".tabulator-cell", has_text="a cell")).to_be_visible()


async def test_no_template_waits_for_a_font(lab, page):
    await page.route(re.compile(r"^https?://(?!localhost)"), lambda _: None)
    for template in ("FastListTemplate", "MaterialTemplate"):
        shown = await lab.show(f"import panel as pn\npn.template.{template}(main=['in {template}'])")
        await page.goto(shown["url"], wait_until="commit")
        await expect(page.get_by_text(f"in {template}")).to_be_visible()


async def test_no_screenshot_waits_for_a_stylesheet(mcp, silent_site):
    code = f"import panel as pn\npn.extension(css_files=['{silent_site}/font.css'])\n"
    result = await call(mcp, "screenshot", code=code + """pn.pane.HTML('<p style="padding: 40px; background: red">')""")
    assert result.text.startswith("0 screens"), result.text
    assert pictures.count(result.images[0]) > 5000


async def test_wide_pictures_keep_their_right_edge(mcp):
    (image,) = (await call(mcp, "screenshot", code=WIDE)).images
    assert min(pictures.count(image), pictures.count(image, (0, 0, 255))) > 5000


async def test_displayed_html_runs_its_script_and_gets_the_room_it_needs(mcp):
    (image,) = (await call(mcp, "screenshot", code=SCRIPTED)).images
    assert pictures.count(image) > 290 * 1100


async def test_graphs_and_shared_axes_are_not_taken_for_empty_plots(mcp):
    result = await call(mcp, "screenshot", code=GRAPH_AND_GRID)
    assert result.text.startswith("Controls:"), result.text


async def test_perspective_starts_its_worker_in_the_sandbox(lab, page):
    shown = await lab.show("import panel as pn\npn.pane.Perspective({'a': ['a cell']}, width=400, height=200)")
    await page.goto(shown["url"])
    await expect(page.get_by_text("a cell")).to_be_visible()


@pytest.mark.parametrize("code", ["r'$$BOX$$'", "import IPython\nIPython.display.Markdown(r'$5, $BOX$ and $6')"])
async def test_a_formula_in_markdown_is_typeset(mcp, code):
    (image,) = (await call(mcp, "screenshot", code=code.replace("BOX", r"\color{red}{\rule{100px}{100px}}"))).images
    assert pictures.count(image) > 5000


async def test_ipywidgets_draw_and_respond(mcp):
    code = "import ipywidgets as w\ngo = w.Button(description='Go')\ngo.on_click(lambda _: setattr(go.style, 'button_color', 'red'))\ngo"
    (image,) = (await call(mcp, "screenshot", code=code, do=[{"click": "Go"}])).images
    assert pictures.count(image) > 2000
