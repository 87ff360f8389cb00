"""A real MCP client shows a dashboard, and a slider in Chromium runs Python in that snippet's kernel."""

import pytest
from playwright.async_api import expect

from ..harness import call, free_port, isolated_env, stdio_client

DASHBOARD = """
import hvplot.pandas
import pandas as pd
import panel as pn

sales = pd.read_csv("sales.csv")
floor = pn.widgets.IntSlider(name="At least", start=0, end=5)

def view(floor):
    kept = sales[sales.sold >= floor]
    return pn.Column(f"{len(kept)} products", kept.hvplot.bar(x="product", y="sold"))

pn.Column(floor, pn.bind(view, floor)).servable()
"""


@pytest.mark.parametrize("door", ["stdio", "jupyter"])
async def test_main_job(door, lab, page, tmp_path):
    folder = tmp_path if door == "stdio" else lab.root
    (folder / "sales.csv").write_text("product,sold\napple,0\npear,3\nfig,5\n")
    outside = []
    page.on("request", lambda request: "//localhost:" in request.url or outside.append(request.url))
    client = stdio_client(isolated_env(tmp_path, port=free_port()), folder) if door == "stdio" else lab.mcp()
    async with client:
        await page.goto((await call(client, "show", code=DASHBOARD, name="Sales")).json["url"])
        await expect(page.get_by_text("3 products")).to_be_visible()
        await expect(page.locator(".bk-Canvas")).to_be_visible()
        await page.get_by_role("slider").press("ArrowRight")
        await expect(page.get_by_text("2 products")).to_be_visible()
    assert await page.title() == "Sales"
    assert [url for url in outside if url.startswith("http")] == []
