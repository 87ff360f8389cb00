"""1,000 mixed calls to one Jupyter, on loopback, while its own `/api/status` is timed."""

import asyncio
import statistics
import tempfile
import time
from pathlib import Path

from ..harness import Server, call
from . import snippets
from .timing import heading, megabytes, ms, row

CALLS = 1000


async def ten_calls(client, server, n):
    chart = snippets.CHART.format(n=n)
    draft = (await call(client, "screenshot", code=chart)).draft_id
    await call(client, "edit", snippet_id=draft, old_str="'Draft'", new_str="'Final'")
    assert (await call(client, "show", draft_id=draft)).json["status"] == "success"
    assert (await call(client, "evaluate", code=snippets.ONE_LINER.format(n=n))).text.endswith(f"({n + 3})")
    for code in ("1 / 0", "import os\nos._exit(1)", "x ="):
        assert (await call(client, "show", code=code)).json["status"] == "retrying"
    await call(client, "search", query="hvplot")
    (await server.http.get("view", params={"id": draft})).raise_for_status()
    (await server.http.get("api/snippets")).raise_for_status()


async def run(home, browser, rounds, wanted):
    if not wanted("soak"):
        return
    latencies = []

    async def watch_status():
        while True:
            started = time.perf_counter()
            await server.http.get(f"{server.base}api/status")
            latencies.append(time.perf_counter() - started)
            await asyncio.sleep(0.1)

    with tempfile.TemporaryDirectory() as scratch:
        async with Server(home, lab=True, env={"TMPDIR": scratch}, max_kernels=8) as server, server.mcp() as client:
            heading(
                "calls",
                "Jupyter's memory",
                "all memory",
                "descriptors",
                "processes",
                "temporary files",
                "status, median",
                "worst",
            )
            watching = asyncio.create_task(watch_status())
            for n in range(1, CALLS // 10 + 1):
                await ten_calls(client, server, n)
                if n % 25 == 0:
                    await asyncio.sleep(3)
                    family = [server.process, *server.process.children(recursive=True)]
                    memory = [f"{megabytes(each):.0f} MB" for each in (family[:1], family)]
                    files = sum(1 for _ in Path(scratch).glob("pls-*/**/*"))  # noqa: ASYNC240
                    times = (ms(statistics.median(latencies)), ms(max(latencies)))
                    row(n * 10, *memory, server.process.num_fds(), len(family), files, *times)
                    latencies.clear()
            watching.cancel()
