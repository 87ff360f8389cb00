"""Find the Chromium that screenshots will use, or get one."""

import asyncio
import subprocess
import sys

from playwright.async_api import async_playwright

from ..errors import Failure
from ..screenshots import chromium
from ..settings import Settings


def find(settings: Settings) -> str | None:
    async def ask() -> str | None:
        async with async_playwright() as playwright:
            return chromium.find(playwright, settings.browser_path)

    return asyncio.run(ask())


def install(settings: Settings) -> str:
    if path := find(settings):
        return path
    if settings.browser_path:
        raise Failure("browser", f"BROWSER_PATH is {settings.browser_path}, which is no program. Correct or unset it.")
    subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=False)
    if path := find(settings):
        return path
    raise Failure(
        "browser",
        "Chromium could not be downloaded. Install it with your system's package manager"
        " (`apt-get install chromium`), or set PANEL_LIVE_SERVER_BROWSER_PATH to Chrome or Edge.",
    )
