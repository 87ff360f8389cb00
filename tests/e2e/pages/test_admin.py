import re

from playwright.async_api import expect

from ...harness import eventually, is_running
from .test_feed import MARKUP


async def test_search_sort_inspect_and_delete_several(lab, stock, visit, tag):
    a, b, c = f"{tag} a", f"{tag} b {MARKUP}", f"{tag} c"
    await stock(b, status="error", error_message=MARKUP)
    kept = await stock(c)
    await stock(a)
    page = await visit("admin")
    names = page.locator("tbody").get_by_role("link")
    await page.get_by_role("searchbox").fill(tag)
    await page.wait_for_url(f"**/admin?q={tag}")
    await expect(page.locator("th[aria-sort]")).to_have_count(0)
    await expect(names).to_have_text([a, c, b])
    for expected in ([a, b, c], [c, b, a]):
        await page.get_by_role("link", name="Name", exact=True).click()
        await expect(names).to_have_text(expected)

    await names.nth(1).click()
    await expect(page.get_by_role("tabpanel").locator("pre")).to_have_text(MARKUP)
    await page.keyboard.press("Escape")

    await page.get_by_label("Select all").check()
    await page.get_by_label(f"Select {c}").uncheck()
    await lab.http.patch("api/snippet", params={"id": kept}, json={"description": "changed elsewhere"})
    await expect(page.get_by_text("changed elsewhere")).to_be_visible()
    for answer, left in (("Cancel", [c, b, a]), ("Delete", [c])):
        await page.get_by_role("button", name="Delete 2 selected").click()
        await expect(page.get_by_role("dialog").get_by_role("listitem")).to_have_text([b, a])
        await page.get_by_role("dialog").get_by_role("button", name=answer).click()
        await expect(names).to_have_text(left)
    await expect(page.get_by_role("button", name="Delete selected")).to_be_disabled()
    assert await page.title() == "Admin · Panel Live Server"


async def test_a_kernel_is_listed_with_its_memory_and_can_be_stopped(lab, visit, tag):
    await lab.show("'running'", name=tag)
    page = await visit("admin")
    kernel = page.get_by_role("listitem").filter(has_text=tag)
    await expect(kernel).to_contain_text(re.compile(r"[1-9]\d* MB"))
    pid = int(re.search(r"pid (\d+)", await kernel.inner_text())[1])
    await kernel.get_by_role("button", name="Stop").click()
    await expect(kernel).to_have_count(0)
    await eventually(lambda: not is_running(pid))
