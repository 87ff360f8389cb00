import asyncio
import subprocess
import sys

import pytest

from .. import pictures
from ..harness import CHART, FIXTURES, call

KINDS = sorted((FIXTURES / "kinds").glob("*.py"))
RED_BOX = "pn.Spacer(width=200, height=80, styles={'background': '#ff0000'})"
LATER = 2
"""Seconds after which an ordinary browser's page is taken as final. Here, time is what is being tested."""


async def check_not_early(lab, mcp, page, code):
    draft = await call(mcp, "screenshot", code=code)
    assert draft.text.startswith(("Controls:", "0 screens")), draft.text
    assert pictures.count(draft.images[0]) > 5000
    await page.goto((await lab.http.post("api/snippet", json={"draft_id": draft.draft_id})).json()["url"])
    await page.wait_for_function("window.Bokeh?.documents[0]?.is_idle")
    await asyncio.sleep(LATER)
    deadline = asyncio.get_running_loop().time() + 15  # This second browser may be slow too.
    while (differing := pictures.difference(draft.images[0], await page.screenshot())) > 50:
        assert asyncio.get_running_loop().time() < deadline, f"{differing} pixels differ"


@pytest.mark.parametrize("path", KINDS, ids=lambda path: path.stem)
async def test_a_capture_equals_the_users_page_seconds_later(lab, mcp, page, path):
    await check_not_early(lab, mcp, page, path.read_text())


@pytest.mark.slow
async def test_also_on_a_loaded_machine(lab, mcp, page):
    burn = "import time\nend = time.time() + 90\nwhile time.time() < end: pass"
    burners = [await asyncio.to_thread(subprocess.Popen, [sys.executable, "-c", burn]) for _ in range(2)]
    try:
        for kind in ("markdown", "tabulator", "template"):
            await check_not_early(lab, mcp, page, (FIXTURES / "kinds" / f"{kind}_app.py").read_text())
    finally:
        for burner in burners:
            burner.kill()
            burner.wait()


@pytest.mark.parametrize(
    "callback", ["def slow(_):\n    time.sleep(2)", "async def slow(_):\n    await asyncio.sleep(2)"]
)
async def test_a_slow_callback_after_a_click_is_waited_for(mcp, callback):
    code = f"import asyncio, time, panel as pn\n{callback}\n    box.append({RED_BOX})\n"
    code += "box = pn.Column(pn.widgets.Button(name='Go', on_click=slow))\nbox.servable()"
    assert pictures.count((await call(mcp, "screenshot", code=code, do=[{"click": "Go"}])).images[0]) == 16000


async def test_an_app_that_never_rests_is_captured_without_reaching_the_limit(mcp):
    code = f"import panel as pn\nn = pn.indicators.Number(value=0)\npn.Column(n, {RED_BOX}).servable()\n"
    code += "pn.state.add_periodic_callback(lambda: n.param.update(value=n.value + 1), 50)"
    result = await call(mcp, "screenshot", code=code)
    assert result.text.startswith("0 screens")
    assert pictures.count(result.images[0]) == 16000


async def test_a_wait_that_is_cut_short_says_so(serve):
    async with (await serve(screenshot_timeout_ms=3000)).mcp() as client:
        code = "import time, panel as pn\npn.state.onload(lambda: time.sleep(60))\n'early'"
        result = await call(client, "screenshot", code=code)
    assert len(result.images) == 1
    assert "time limit of 3 s cut the wait short" in result.text


async def test_a_reused_tab_keeps_nothing_of_earlier_pages(mcp):
    first = await call(mcp, "screenshot", code=CHART)
    marking = "import panel as pn\npn.pane.HTML('<script>window.mark = 1; console.log(typeof earlier); earlier = 1</script>x')"
    for _ in range(2):
        assert "log: undefined" in (await call(mcp, "screenshot", code=marking)).text
    template = "import panel as pn\npn.template.FastListTemplate(theme='dark', main=['x']).servable()"
    hovering = [{"click": "Box Zoom"}, {"drag": [90, 150, 170, 240]}]
    for earlier in ({"code": CHART}, {"code": template}, {"code": CHART, "do": hovering}):
        await call(mcp, "screenshot", **earlier)
        assert pictures.difference(first.images[0], (await call(mcp, "screenshot", code=CHART)).images[0]) == 0
