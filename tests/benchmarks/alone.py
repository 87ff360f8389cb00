"""What is measured against a floor, or against itself."""

import ast
import asyncio
import contextlib
import sqlite3
import statistics
import subprocess
import sys
import uuid

import psutil

from ..harness import PLS, SLIDER, Server, call, eventually, free_port
from ..notebooks import running_notebook
from . import snippets
from .timing import DRAWN, heading, median, megabytes, ms, numbers, row

BUILD = """
import time, panel as pn
from bokeh.document import Document
setup, _, last = {code!r}.rpartition("\\n")
times = []
for _ in range(12):
    started = time.perf_counter()
    exec(setup)
    pn.panel(eval(last)).server_doc(Document()).to_json()
    times.append(time.perf_counter() - started)
print(times[2:])
"""
LOAD = """
import time, jupyter_server.serverapp
started = time.perf_counter()
server = jupyter_server.serverapp.ServerApp(jpserver_extensions={{"panel_live_server": {enabled}}})
server.initialize(argv=["--allow-root"], find_extensions=False, new_httpserver=False)
print([time.perf_counter() - started])
"""
ROUND_TRIPS = """async () => {
  const models = [...Bokeh.documents[0].all_models];
  const slider = models.find((model) => model.type === "Slider");
  const text = models.find((model) => model.text?.includes?.("square="));
  const times = [];
  for (let n = 0; n < 30; n++) {
    const started = performance.now();
    await new Promise((resolve) => { text.properties.text.change.connect(resolve); slider.value = 3 + (n % 5); });
    times.push(performance.now() - started);
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  return times;
}"""


async def in_python(code, env=None):
    done = await asyncio.to_thread(
        subprocess.run, [sys.executable, "-c", code], env=env, capture_output=True, text=True
    )
    return statistics.median(ast.literal_eval(done.stdout))


async def start_up(server, browser, rounds):
    async def load(enabled):
        return statistics.median([await in_python(LOAD.format(enabled=enabled), server.env) for _ in range(rounds)])

    row("added to Jupyter's start-up", ms(await load(True) - await load(False)))


async def show(server, browser, rounds):
    async with server.mcp() as client:

        async def over_mcp(watch, n):
            with watch:
                assert (await call(client, "show", code=snippets.CHART.format(n=n))).json["url"]

        async def over_rest(watch, n):
            with watch:
                await server.show(snippets.CHART.format(n=n))

        await asyncio.sleep(8)
        floor = await in_python(BUILD.format(code=snippets.CHART.format(n=0)))
        row("building and serializing the chart in a warm interpreter", ms(floor))
        for name, seconds in [
            ("show over MCP", await median(over_mcp, rounds)),
            ("show over REST", await median(over_rest, rounds)),
            ("show over REST, with no pause", await median(over_rest, rounds, pause=0)),
        ]:
            row(name, f"{ms(seconds)} ({seconds / floor:.1f}x that)")


async def memory(server, browser, rounds):
    page = await browser.new_page()
    ids = []
    for _ in range(rounds):
        shown = await server.show(snippets.CHART.format(n=next(numbers)))
        await page.goto(shown["url"])
        await page.wait_for_function(DRAWN)
        ids.append(shown["id"])
        await asyncio.sleep(1)
    await page.close()
    runs = (await server.http.get("api/runs")).json()["runs"]
    sizes = [megabytes([psutil.Process(run["pid"])], "uss") for run in runs if run["snippet_id"] in ids]
    row("private memory of a live chart that has been viewed", f"{max(sizes):.0f} MB")


async def library(server, browser, rounds):
    def fill_to(count):
        with contextlib.closing(sqlite3.connect(server.home / "pls/snippets/snippets.db")) as db, db:
            rows = range(db.execute("SELECT count(*) FROM snippets").fetchone()[0], count)
            values = [(str(uuid.uuid4()), f"Sales {n}", snippets.CHART.format(n=n)) for n in rows]
            db.executemany("INSERT INTO snippets (id, name, app, method) VALUES (?, ?, ?, 'inline')", values)

    await server.http.get("api/snippets")
    for count in (100, 10_000):
        await asyncio.to_thread(fill_to, count)
        for query in ("", "sales", "hvplot.bar", "nowhere"):

            async def fetch(watch, n, query=query):
                with watch:
                    (await server.http.get("api/snippets", params={"q": query})).raise_for_status()

            row(
                f"{f'search for `{query}`' if query else 'first page'}, {count:,} snippets",
                ms(await median(fetch, 21, 0, 0)),
            )


async def notebook(server, browser, rounds):
    async with running_notebook(server, "big.ipynb") as book:
        await book.ok(
            "%load_ext panel_live_server\nimport numpy as np, pandas as pd, hvplot.pandas\nn = 1_000_000\n"
            "df = pd.DataFrame({'x': np.random.rand(n), 'kind': np.random.choice(list('abcd'), n),"
            " 'day': pd.date_range('2020', periods=n, freq='min')})"
        )
        code = "df.groupby('kind').x.mean().hvplot.bar(title='{n}')"

        async def by_name(watch, n):
            with watch:
                await server.show(code.format(n=n), notebook="big.ipynb")

        async def by_magic(watch, n):
            with watch:
                await book.ok("%%show\n" + code.format(n=n))

        row("show with `notebook`, a million rows of three columns", ms(await median(by_name, rounds)))
        row("`%%show`, with its picture, the same rows", ms(await median(by_magic, rounds)))


async def other_doors(server, browser, rounds):
    page = await browser.new_page()
    file = server.root / "chart.py"

    async def by_command(watch, n):
        file.write_text(snippets.CHART.format(n=n))
        with watch:
            await asyncio.to_thread(
                subprocess.run, [*PLS, "show", file], env=server.env, capture_output=True, check=True
            )

    async def after_a_stop(watch, n):
        shown = await server.show(snippets.CHART.format(n=n))
        for run in (await server.http.get("api/runs")).json()["runs"]:
            await server.http.delete("api/runs", params={"id": run["id"]})
        await asyncio.sleep(1)
        with watch:
            await page.goto(shown["url"], wait_until="commit")
            await page.wait_for_function(DRAWN)
        await page.goto("about:blank")

    async def back_to_back(watch, n):
        with watch:
            (await server.http.post("api/screenshot", json={"code": snippets.CHART.format(n=n)})).raise_for_status()

    async def from_the_sidebar(watch, n):
        await server.show(snippets.CHART.format(n=n), name=f"Card {n}")
        await asyncio.sleep(4)
        with watch:
            await page.get_by_text(f"Card {n}").click()
            await page.frame_locator("iframe:visible").locator(".bk-Canvas").wait_for()

    row("`pls show`", ms(await median(by_command, rounds)))
    row("opening a link whose kernel was stopped, until drawn", ms(await median(after_a_stop, rounds)))
    row("screenshot over REST", ms(await median(back_to_back, rounds)))
    row("screenshot over REST, with no pause", ms(await median(back_to_back, 2 * rounds, pause=0)))
    await page.goto(f"{server.base}lab?token={server.token}")
    await page.get_by_title("Panel Live Server").first.click()
    row("a click in the sidebar, until drawn", ms(await median(from_the_sidebar, min(3, rounds), 0, 0)))
    await page.close()


async def round_trip(server, browser, rounds):
    page, port = await browser.new_page(), free_port()
    (server.root / "app.py").write_text(SLIDER)
    plain = psutil.Popen(
        [sys.executable, "-m", "panel", "serve", server.root / "app.py", f"--port={port}"],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    try:
        await eventually(lambda: any(each.status == "LISTEN" for each in plain.net_connections()))
        times = []
        for url in (f"http://localhost:{port}/app", (await server.show(SLIDER))["url"]):
            await page.goto(url)
            await page.wait_for_function(DRAWN)
            await asyncio.sleep(4)
            times.append(statistics.median(await page.evaluate(ROUND_TRIPS)) / 1000)
    finally:
        plain.kill()
        await page.close()
    row("a slider's round trip", f"{ms(times[1])} ({times[1] / times[0]:.2f}x that of `panel serve`)")


async def without_forking(server, browser, rounds):
    async with Server(server.home / "ordinary", fork_kernels=False) as ordinary:

        async def showing(watch, n):
            with watch:
                await ordinary.show(snippets.CHART.format(n=n))

        for pause in (1, 5):
            row(f"show without forking, {pause} s between calls", ms(await median(showing, min(3, rounds), pause)))


async def run(home, browser, rounds, wanted):
    chosen = [
        each
        for each in (start_up, show, memory, round_trip, other_doors, notebook, library, without_forking)
        if wanted(f"alone {each.__name__}")
    ]
    if chosen:
        heading("measurement", "median")
        async with Server(home, lab=True) as server:
            for measure in chosen:
                await measure(server, browser, rounds)
