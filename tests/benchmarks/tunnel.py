"""The MCP App's tunnel beside a frame with a direct socket, in the tests' simulated host."""

import asyncio
import statistics

from ..e2e.app import apps
from ..e2e.app.host import FRAMES, TUNNEL, hosting, live_view
from ..harness import Server
from .timing import heading, median, ms, row

ROUND_TRIPS = 10
# Timed inside the page, from setting the slider until Python's answer has changed the document.
ROUND_TRIP = """level => new Promise(resolve => {
    const [doc] = Bokeh.documents;
    const started = performance.now();
    const listen = ({model}) => {
        if (!model?.text?.includes?.(`square=${level * level}`)) return;
        doc.remove_on_change(listen);
        resolve((performance.now() - started) / 1000);
    };
    doc.on_change(listen);
    [...doc.all_models].find(model => model.title === "Level").value = level;
})"""


async def first_draw(host, browser, result, allowed, rounds):
    async def draw(watch, n):
        page = await browser.new_page()
        await page.goto(host.url)
        with watch:
            await live_view(await host.add(page, result, allowed))
        await page.close()

    return await median(draw, rounds)


async def round_trip(host, browser, result, allowed, rounds):
    page = await browser.new_page()
    view = await live_view(await host.add(page, result, allowed))
    times = []
    for level in [3, 4] * ROUND_TRIPS:
        await asyncio.sleep(0.3)
        times.append(await view.evaluate(ROUND_TRIP, level))
    await page.close()
    return statistics.median(times)


async def run(home, browser, rounds, wanted):
    cases = [
        ("first draw, hvPlot", first_draw, apps.HVPLOT),
        ("first draw, Plotly", first_draw, apps.PLOTLY),
        ("slider's round trip, text", round_trip, apps.PLAIN),
        ("slider's round trip, hvPlot", round_trip, apps.HVPLOT),
    ]
    if chosen := [case for case in cases if wanted(f"tunnel {case[0]}")]:
        heading("in the chat", "frame", "tunnel", "ratio")
        async with Server(home) as server, hosting(server, home / "host") as host:
            for name, measure, code in chosen:
                result = await host.show(code)
                frame, tunnel = [await measure(host, browser, result, way, rounds) for way in (FRAMES, TUNNEL)]
                row(name, ms(frame), ms(tunnel), f"{tunnel / frame:.1f}x")
