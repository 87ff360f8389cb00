import pytest
from playwright.async_api import expect

from .. import pictures
from ..harness import CHART, FIXTURES, SLIDER, eventually


async def exported(lab, code, format):
    shown = await lab.show(code, name="Saved </title> copy")
    return (await lab.http.get("api/snippet/export", params={"id": shown["id"], "format": format})).raise_for_status()


@pytest.mark.parametrize("kind", ["template", "plotly", "tabulator", "material", "defer_load"])
async def test_html_is_one_file_that_draws_offline(lab, context, page, tmp_path, kind):
    response = await exported(lab, (FIXTURES / "kinds" / f"{kind}_app.py").read_text(), "html")
    (tmp_path / "saved.html").write_bytes(response.content)
    assert lab.token not in response.text
    assert "key=l." not in response.text
    await context.set_offline(True)
    await page.goto((tmp_path / "saved.html").as_uri())

    async def drawn():
        return pictures.count(await page.screenshot()) > 5000

    await eventually(drawn)
    assert await page.title() == "Saved </title> copy"
    assert ("X-PLS-Note" in response.headers) == (kind in ("template", "tabulator", "material"))


async def test_html_says_when_widgets_need_python_and_keeps_text_as_it_is(lab, page, tmp_path):
    code = SLIDER + "pn.pane.Str('a &amp; b </script> $&').servable()"
    (tmp_path / "saved.html").write_bytes((await exported(lab, code, "html")).content)
    await page.goto((tmp_path / "saved.html").as_uri())
    await expect(page.get_by_role("note")).to_contain_text("need Python")
    await expect(page.get_by_text("square=4")).to_be_visible()


async def test_png_is_the_chart_without_the_empty_page(lab):
    png = (await exported(lab, CHART, "png")).content
    assert pictures.count(png) > 5000
    assert pictures.pixels(png).shape[0] < 400


async def test_plain_code_is_exported_as_it_is(lab):
    assert (await exported(lab, CHART, "py")).text == CHART
