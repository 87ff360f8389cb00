import base64
import io
import uuid

import nbformat
from nbformat.v4 import new_code_cell, new_notebook, new_output
from PIL import Image
from playwright.async_api import expect

from tests.harness import eventually

from .workbench import Workbench

MIME_TYPE = "application/vnd.panel-live-server+json"
CODE = "import panel as pn\npn.pane.HTML( 'drawn by Python', height=230, margin=0 )\n"
STRETCHING = "import panel as pn\npn.pane.HTML('stretched', sizing_mode='stretch_both', margin=40).servable()"


def cell(id, name, height=None):
    png = io.BytesIO()
    Image.new("RGB", (300, 60), "teal").save(png, "PNG")
    data = {
        MIME_TYPE: {"id": id, "name": name, "height": height},
        "image/png": base64.b64encode(png.getvalue()).decode(),
        "text/html": "<p>for other front ends</p>",
    }
    return new_code_cell("%%show", outputs=[new_output("display_data", data)])


async def test_a_saved_notebook_is_live_again(lab, page):
    name = f"Output {uuid.uuid4().hex[:6]}"
    id = (await lab.show(CODE, name=name))["id"]
    stretching = (await lab.show(STRETCHING))["id"]
    gap = new_code_cell("#\n" * 80)
    cells = [cell(id, name), cell("gone", "<i>Gone</i>"), gap, cell(stretching, "Far")]
    path = lab.root / f"{uuid.uuid4().hex}.ipynb"
    kernel = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(new_notebook(cells=cells, metadata={"kernelspec": kernel}), path)

    framed = []
    page.on("request", lambda request: "snippet/frame" in request.url and framed.append(request.url))
    bench = await Workbench(page, lab).start(path.name)
    live, gone, far = (page.locator(".pls-Output").nth(n) for n in range(3))

    await expect(live.frame_locator("iframe").get_by_text("drawn by Python")).to_be_visible()
    await expect(live.locator("img")).to_be_hidden()
    await eventually(lambda: has_height(live, 230, 280))

    await expect(gone).to_contain_text("has been deleted")
    await expect(gone.get_by_role("img", name="<i>Gone</i>")).to_be_visible()
    await expect(page.get_by_text("for other front ends")).to_have_count(0)

    assert not any(stretching in url for url in framed)
    await page.locator(".jp-Notebook .jp-WindowedPanel-outer").evaluate("node => node.scrollTo(0, node.scrollHeight)")
    await page.locator(".jp-Notebook .jp-Cell").last.scroll_into_view_if_needed()
    await expect(far.frame_locator("iframe").get_by_text("stretched")).to_be_attached()
    await expect(far.locator("img")).to_be_hidden()
    await eventually(lambda: has_height(far, 500, 500))

    await bench.open_sidebar()
    await bench.choose(name, "Insert into Notebook")
    await expect(page.locator(".jp-Cell.jp-mod-active")).to_contain_text("drawn by Python")
    await page.locator('[data-command="docmanager:save"]').first.click()
    saved = await eventually(lambda: saved_cells(lab, path.name, 5))
    assert saved.pop(1)["source"] == CODE
    assert [each.get("outputs") for each in saved] == [each.get("outputs") for each in cells]

    # The picture comes back when the snippet goes.
    await lab.http.delete("api/snippet", params={"id": id})
    await expect(live.locator("img")).to_be_visible()
    await expect(live.locator("iframe")).to_have_count(0)

    for session in (await lab.http.get(f"{lab.base}api/sessions")).json():
        if session["path"] == path.name:
            await lab.http.delete(f"{lab.base}api/sessions/{session['id']}")
    assert bench.errors == []


async def has_height(output, least, most):
    return least <= (await output.locator("iframe").bounding_box())["height"] <= most


async def saved_cells(server, path, count):
    notebook = (await server.http.get(f"{server.base}api/contents/{path}")).json()
    cells = notebook.get("content", {}).get("cells", [])
    return len(cells) == count and cells
