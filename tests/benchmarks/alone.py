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

from ..harness import Server, call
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


async def run(home, browser, rounds, wanted):
    chosen = [each for each in (start_up, show, memory, library, notebook) if wanted(f"alone {each.__name__}")]
    if chosen:
        heading("measurement", "median")
        async with Server(home, lab=True) as server:
            for measure in chosen:
                await measure(server, browser, rounds)
