from playwright.async_api import expect

from ...harness import counting, eventually


async def write(page, code):
    await page.locator(".ace_content").click()
    await page.keyboard.press("ControlOrMeta+a")
    await page.keyboard.insert_text(code)


async def listed(lab, query):
    found = (await lab.http.get("api/snippets", params={"q": query})).json()["snippets"]
    return [await lab.snippet(each["id"]) for each in found]


async def save(page):
    await page.get_by_role("button", name="Save").click()
    await expect(page.get_by_text("Saved.", exact=True)).to_be_visible()


async def test_the_example_runs(visit):
    page = await visit("add")
    await page.get_by_role("button", name="Preview").click()
    await expect(page.frame_locator("iframe").locator("canvas").first).to_be_visible()
    assert await page.title() == "Add · Panel Live Server"


async def test_a_preview_is_private_and_saving_keeps_its_run(lab, visit, tag, tmp_path):
    code = counting(tmp_path / "runs") + f"'{tag} drawn'"
    page = await visit("add")
    await write(page, code)
    await page.keyboard.press("Shift+Enter")
    await expect(page.frame_locator("iframe").get_by_text(f"{tag} drawn")).to_be_visible()
    assert await listed(lab, tag) == []

    await save(page)
    await page.get_by_label("Name").fill("Named afterwards")
    await save(page)
    assert [(each["name"], each["code"]) for each in await listed(lab, tag)] == [("Named afterwards", code)]
    assert (tmp_path / "runs").read_text() == "x"


async def test_errors_name_their_line_and_never_cost_the_text(lab, visit, tag, tmp_path):
    page = await visit("add")
    await write(page, counting(tmp_path / "began") + "import time\ntime.sleep(600)")
    await page.get_by_role("button", name="Preview").click()
    await eventually((tmp_path / "began").exists)  # The next preview must not wait for this one.
    await write(page, "x = 1\nx +* 2")
    await page.get_by_role("button", name="Preview").click()
    await expect(page.get_by_role("alert")).to_contain_text("Line 2 [syntax]")

    await page.get_by_label("Name").fill(tag)
    await write(page, "x = 1\n\nraise ValueError('<b>a*b*c</b>')")
    await page.get_by_role("button", name="Save").click()
    await expect(page.get_by_role("alert")).to_contain_text("Line 3 [runtime]")
    await expect(page.get_by_role("alert")).to_contain_text("ValueError: <b>a*b*c</b>")
    await expect(page.locator(".ace_gutter-cell.ace_error")).to_have_text("3")
    assert await listed(lab, tag) == []

    await page.reload()
    await expect(page.locator(".ace_content")).to_contain_text("raise ValueError")
    await expect(page.get_by_label("Name")).to_have_value(tag)


async def test_a_new_version_has_the_code_of_the_moment_of_saving(lab, stock, visit, tag):
    code = "x='</script>'\n'first'"
    original = await stock(tag, code, description="kept")
    page = await visit("add", id=original)
    await page.get_by_role("button", name="Preview").click()
    await page.locator(".ace_content").click()
    await page.keyboard.press("ControlOrMeta+End")
    await page.keyboard.insert_text(" * 2")
    await save(page)
    new, old = await listed(lab, tag)
    assert (new["code"], new["parent"], new["description"]) == (f"{code} * 2", original, "kept")
    assert old["code"] == code
    await expect(page.frame_locator("iframe").get_by_text("firstfirst")).to_be_visible()
