"""Time this server, and panel-live-server 0.5.0 beside it: `make bench`. It asserts no times."""

import argparse
import asyncio
import tempfile
from pathlib import Path

from playwright.async_api import async_playwright

from panel_live_server.screenshots import chromium

from . import alone, race, soak, tunnel


async def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--rival", type=Path, help="the other project's virtual environment")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("only", nargs="*", help="run only the measurements whose name contains one of these")
    options = parser.parse_args()

    def wanted(name):
        return not options.only or any(part in name for part in options.only)

    with tempfile.TemporaryDirectory() as home:
        async with async_playwright() as playwright:
            browser = await chromium.launch(playwright, "")
            for part in (alone, tunnel, soak):
                await part.run(Path(home, part.__name__), browser, options.rounds, wanted)
            if options.rival:
                executable = chromium.find(playwright, "")
                await race.run(Path(home), options.rival.absolute(), executable, browser, options.rounds, wanted)


asyncio.run(main())
