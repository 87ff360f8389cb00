"""Both servers through `pls mcp`, with one MCP client and one browser."""

import asyncio
import contextlib
import re
import subprocess
import sys
from pathlib import Path

import psutil
from fastmcp import Client
from fastmcp.client.transports import StdioTransport

from .. import pictures
from ..harness import call, eventually, free_port, isolated_env
from . import snippets
from .timing import DRAWN, PAUSE, Watch, heading, median, megabytes, ms, numbers, row

UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")


class Contestant:
    def __init__(self, home, pls, page, **env):
        home.mkdir()
        self.home, self.pls, self.page = home, pls, page
        self.env = {**isolated_env(home, db_path=home / "snippets.db"), **env}

    def processes(self):
        def is_ours(process):
            with contextlib.suppress(psutil.Error):
                return process.environ().get("PANEL_LIVE_SERVER_DB_PATH") == str(self.home / "snippets.db")

        roots = [process for process in psutil.process_iter() if is_ours(process)]
        return {*roots, *(child for root in roots for child in root.children(recursive=True))}

    @contextlib.asynccontextmanager
    async def running(self):
        self.port = free_port()
        env = {**self.env, "PANEL_LIVE_SERVER_PORT": str(self.port)}
        transport = StdioTransport(str(self.pls), ["mcp"], env, str(self.home), False, self.home / "log")
        try:
            async with Client(transport, mode="legacy") as self.client:
                yield
        finally:
            for process in self.processes():
                with contextlib.suppress(psutil.Error):
                    process.kill()
            await eventually(lambda: not self.processes())

    async def screenshot(self, watch, **arguments):
        with watch:
            result = await call(self.client, "screenshot", **arguments)
        assert result.images, result.text
        assert pictures.count(result.images[-1]) > 1000, "the picture does not hold the chart"
        return UUID.findall(result.text)[-1]

    async def show(self, watch, draw=True, **arguments):
        with watch:
            result = await call(self.client, "show", name="Timed", **arguments)
            assert not result.is_error, result.text
            url = result.json["url"]
            if draw:
                await self.page.goto(url, wait_until="commit")
                await self.page.wait_for_function(DRAWN)
        if draw:
            assert pictures.count(await self.page.screenshot()) > 1000, "the page does not hold the chart"
            await self.page.goto("about:blank")

    async def start(self, watch, n):
        async with contextlib.AsyncExitStack() as stack:
            with watch:
                await stack.enter_async_context(self.running())
            await self.show(watch, code=snippets.CHART.format(n=n))

    def paths(self):
        def looking(code, **options):
            return lambda watch, n: self.screenshot(watch, code=code.format(n=n), **options)

        def drafting(code):
            async def loop(watch, n):
                draft = await self.screenshot(watch, code=code.format(n=n))
                await asyncio.sleep(PAUSE)
                with watch:
                    await call(self.client, "edit", snippet_id=draft, old_str="'Draft'", new_str="'Final'")
                await asyncio.sleep(PAUSE)
                await self.screenshot(watch, draft_id=draft)
                await asyncio.sleep(PAUSE)
                await self.show(watch, draft_id=draft)

            return loop

        async def beside_a_burner(watch, n):
            burning = asyncio.create_task(call(self.client, "show", code=snippets.BURN.format(n=n)))
            await asyncio.sleep(PAUSE)
            await self.show(watch, draw=False, code=snippets.CHART.format(n=n))
            await burning

        async def evaluating(watch, n):
            with watch:
                assert str(n + 3) in (await call(self.client, "evaluate", code=snippets.ONE_LINER.format(n=n))).text

        async def feed(watch, n):
            token = self.home / "pls" / "token"
            login = f"?token={token.read_text()}" if token.exists() else ""
            with watch:
                await self.page.goto(f"http://localhost:{self.port}/feed{login}", wait_until="commit")
                await self.page.get_by_text("Timed").first.wait_for()
            await self.page.goto("about:blank")

        two_steps = [{"click": "Table"}, {"click": "Chart"}]
        return {
            "screenshot, small chart": looking(snippets.CHART),
            "screenshot, Tabs and Tabulator, two steps": looking(snippets.TABS, method="server", do=two_steps),
            "draft loop": drafting(snippets.CHART),
            "draft loop, a second of data work": drafting(snippets.SLOW_CHART),
            "show, until drawn": lambda watch, n: self.show(watch, code=snippets.CHART.format(n=n)),
            "show, while another burns a core": beside_a_burner,
            "evaluate": evaluating,
            "feed, until its first entry is drawn": feed,
            "screenshot, template": looking(snippets.TEMPLATE, method="server"),
            **{f"screenshot, {name}": looking(code) for name, code in snippets.OTHERS.items()},
        }

    async def warm_up(self):
        await self.show(Watch(), code=snippets.CHART.format(n=next(numbers)))
        await self.screenshot(Watch(), code=snippets.CHART.format(n=next(numbers)))

    def memory(self, *names):
        return megabytes(each for each in self.processes() if each.name().startswith(names or ""))


def lend_chromium(rival, executable, folder):
    """The rival only uses Playwright's own Chromium, so put a link to ours where its Playwright looks."""
    launch = "from playwright.sync_api import sync_playwright\nwith sync_playwright() as p: p.chromium.launch()"
    ask = "from playwright.sync_api import sync_playwright\nwith sync_playwright() as p: print(p.chromium.executable_path)"
    env = {"PLAYWRIGHT_BROWSERS_PATH": str(folder)}
    for code in (launch, ask):
        done = subprocess.run([rival / "bin/python", "-c", code], env=env, capture_output=True, text=True)
        path = Path(re.search(rf"{re.escape(str(folder))}\S+", done.stdout + done.stderr)[0])
        path.parent.mkdir(parents=True, exist_ok=True)
        path.symlink_to(executable)
    return env


async def run(home, rival_env, executable, browser, rounds, wanted):
    page = await browser.new_page(viewport={"width": 1200, "height": 800})
    env = await asyncio.to_thread(lend_chromium, rival_env, executable, home / "browsers")
    ours = Contestant(home / "ours", Path(sys.executable).with_name("pls"), page)
    rival = Contestant(home / "rival", rival_env / "bin/pls", page, **env, HOME=str(home / "rival"))

    async def compare(name, one_round, others_round, rounds):
        """A path at a time, since the speed of a shared machine drifts."""
        if wanted(name):
            mine, theirs = await median(one_round, rounds), await median(others_round, rounds)
            row(name, ms(mine), ms(theirs), f"{theirs / mine:.1f}x")

    heading("path", "ours", "panel-live-server", "ratio")
    await compare("start, until the first chart is drawn", ours.start, rival.start, min(3, rounds))
    async with contextlib.AsyncExitStack() as stack:
        for each in (ours, rival):
            await stack.enter_async_context(each.running())
            await each.warm_up()
        await asyncio.sleep(5 * PAUSE)
        for label, names in (("memory (PSS) after two charts", ()), ("of that, the browser's", ("chrom", "node"))):
            row(label, *(f"{each.memory(*names):.0f} MB" for each in (ours, rival)), "")
        for name, one_round in ours.paths().items():
            await compare(name, one_round, rival.paths()[name], rounds)
