from playwright.async_api import expect

from ...harness import counting

MARKUP = '<img src=x onerror="document.title=1"> a*b*c $5 and $$6$$ </script></textarea> &amp;'


def names(page):
    return page.get_by_role("article").get_by_role("heading")


async def test_the_cards_are_in_the_first_html(lab, stock, tag):
    await stock(f"{tag} early")
    assert f"{tag} early</a>" in (await lab.http.get("feed", params={"q": tag})).text
    assert "`sort` must be one of" in (await lab.http.get("feed", params={"sort": "no", "page": "x"})).text


async def test_text_stays_text_and_only_the_preview_runs_the_code(stock, visit, tag, tmp_path):
    code = counting(tmp_path / "runs") + f"# {MARKUP}\nanswer=6*7\nf'it is {{answer}}'\n"
    await stock(f"{tag} {MARKUP}", code, description=MARKUP)
    await stock(f"{tag} broken", status="error", error_message=MARKUP)
    page = await visit("feed", q=tag)
    await expect(names(page)).to_have_text([f"{tag} broken", f"{tag} {MARKUP}"])
    await expect(page.get_by_text(MARKUP, exact=True)).to_have_count(2)

    await page.get_by_role("link", name="Code", exact=True).last.click()
    await expect(page.get_by_role("tabpanel")).to_contain_text(f"# {MARKUP}\nanswer = 6 * 7")
    await page.get_by_role("tab", name="Details").click()
    await expect(page.get_by_label("Description")).to_have_value(MARKUP)
    await expect(page.locator("img[src=x]")).to_have_count(0)
    assert await page.title() == "Feed · Panel Live Server"
    assert not (tmp_path / "runs").exists()

    await page.get_by_role("tab", name="Preview").click()
    await expect(page.frame_locator("iframe").get_by_text("it is 42")).to_be_visible()
    await page.get_by_role("button", name="Re-run").click()
    await expect(page.get_by_role("button", name="Re-run")).not_to_have_attribute("aria-busy", "true")
    assert (tmp_path / "runs").read_text() == "xx"
    await page.get_by_role("button", name="Close").click()
    await expect(page.locator("iframe")).to_have_count(0)


async def test_search_paging_and_live_updates_disturb_nobody(lab, stock, visit, tag):
    ids = [await stock(f"{tag} n{number:02}") for number in range(26)]
    first, second = await visit("feed"), await visit("feed", q=tag)
    await first.get_by_role("searchbox").fill(f"{tag} nothing")
    await expect(first.get_by_text("Nothing matches")).to_be_visible()
    await first.get_by_role("searchbox").fill(tag)
    await expect(names(first)).to_have_count(24)
    await second.get_by_role("link", name="Next").click()
    await expect(names(second)).to_have_text([f"{tag} n01", f"{tag} n00"])
    await expect(names(first).first).to_have_text(f"{tag} n25")

    await first.get_by_role("link", name=f"{tag} n20").focus()
    await lab.show("'new'", name=f"{tag} new")
    await expect(names(first).first).to_have_text(f"{tag} new")
    await expect(first.get_by_role("link", name=f"{tag} n20")).to_be_focused()
    await lab.http.delete("api/snippet", params={"id": ids[0]})
    await expect(second.get_by_role("button", name="Refresh")).to_be_visible()
    await expect(names(second)).to_have_text([f"{tag} n01", f"{tag} n00"])
    await second.get_by_role("button", name="Refresh").click()
    await expect(names(second).first).to_have_text(f"{tag} n02")
    assert second.url == f"{lab.url}feed?q={tag}&page=2"


async def test_earlier_versions_with_their_difference_then_rename_and_delete(stock, visit, tag):
    old = await stock(f"{tag} old", "colour = 'red'\ncolour\n", parent="deleted")
    new = await stock(f"{tag} new", "colour = '<b>blue</b>'\ncolour\n", parent=old)
    page = await visit("feed", q=tag, id=new, tab="versions")
    dialog = page.locator("#detail")
    await expect(dialog.locator("del")).to_have_text("colour = 'red'")
    await expect(dialog.locator("ins")).to_have_text("colour = '<b>blue</b>'")
    await expect(dialog.get_by_text("The version before this one has been deleted.")).to_be_visible()

    await dialog.get_by_role("tab", name="Versions").press("ArrowRight")
    await dialog.get_by_label("Name").fill(f"{tag} renamed")
    await dialog.get_by_role("button", name="Save changes").click()
    await expect(dialog.get_by_role("heading")).to_have_text(f"{tag} renamed")
    await dialog.get_by_role("button", name="Delete").click()
    await page.locator("#confirm").get_by_role("button", name="Delete").click()
    await expect(dialog).to_be_hidden()
    await expect(names(page)).to_have_text([f"{tag} old"])


async def test_export_and_a_share_link_that_works_until_it_is_revoked(lab, stock, visit, tag):
    page = await visit("feed", id=await stock(tag, "'for a friend'"), tab="shares")
    await page.get_by_text("Export", exact=True).click()
    async with page.expect_download() as downloading:
        await page.get_by_role("link", name="Script").click()
    download = await downloading.value
    assert download.suggested_filename == f"{tag}.py"
    assert "for a friend" in (await download.path()).read_text()

    await page.get_by_label("Expires after").select_option("7 days")
    await page.get_by_role("button", name="Make a link").click()
    await expect(page.get_by_text("in 7 days")).to_be_visible()
    link = await page.get_by_label("Share link").input_value()
    assert link.startswith(f"{lab.url}view?")
    assert (await lab.anonymous("GET", link)).status_code == 200
    await page.get_by_role("button", name="Revoke").click()
    await expect(page.get_by_label("Share link")).to_have_count(0)
    assert (await lab.anonymous("GET", link)).status_code != 200


async def test_the_standalone_feed_starts_empty_and_says_when_sharing_is_off(serve, page):
    server = await serve(sharing=False)
    await page.goto(f"{server.url}feed?id=gone&token={server.token}")
    await expect(page.get_by_text("No visualizations yet")).to_be_visible()
    await expect(page.locator("#toast")).to_contain_text("There is no such snippet")
    await server.show("'first'")
    await page.get_by_role("link", name="Code", exact=True).click()
    await page.get_by_role("tab", name="Share").click()
    await expect(page.get_by_text("has turned sharing off")).to_be_visible()
