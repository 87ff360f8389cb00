"""Find a Chromium and start it."""

import shutil
from pathlib import Path

from playwright.async_api import Browser, Error, Playwright

from ..errors import Failure

_ON_PATH = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "microsoft-edge",
)
# Of no use to a browser that nobody looks at. The address bar's pop-ups alone are a process of 70 MB.
_UNUSED_FEATURES = (
    *("AimEnabled", "HttpsUpgrades", "LensOverlay", "MediaRouter", "NetworkTimeServiceQuerying", "OptimizationHints"),
    *("PaintHolding", "PreconnectToSearch", "PreloadTopChromeWebUI", "SpareRendererForSitePerProcess", "Translate"),
    *("WebUIOmniboxAimPopup", "WebUIOmniboxPopup"),
)
_FLAGS = [
    f"--disable-features={','.join(_UNUSED_FEATURES)}",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    # WebGL without a graphics card, which hvPlot and deck.gl draw with.
    "--enable-unsafe-swiftshader",
    "--disable-gpu-compositing",
    "--disable-accelerated-2d-canvas",
]


def find(playwright: Playwright, setting: str) -> str | None:
    """The setting, else Playwright's own, else one on PATH."""
    if setting:
        return shutil.which(Path(setting).expanduser())
    own = playwright.chromium.executable_path
    return own if Path(own).exists() else next(filter(None, map(shutil.which, _ON_PATH)), None)


async def launch(playwright: Playwright, setting: str, *flags: str) -> Browser:
    path = find(playwright, setting)
    if path is None:
        raise unavailable(f"BROWSER_PATH is {setting}, which is no program" if setting else "none was found")
    # Playwright picks its lighter headless shell only when it is not given a path.
    own = not setting and path == playwright.chromium.executable_path
    try:
        return await playwright.chromium.launch(
            executable_path=None if own else path, args=[*_FLAGS, *flags], handle_sigint=False
        )
    except Error as error:
        raise unavailable(f"{path} did not start: {error.message.splitlines()[0]}") from None


def unavailable(reason: str) -> Failure:
    return Failure(
        "browser",
        f"Screenshots need Chromium, and {reason}. The user can run `pls install-browser`, put Chromium on PATH,"
        " or set PANEL_LIVE_SERVER_BROWSER_PATH. Everything else works without it: use validate and show.",
        kind="BrowserUnavailable",
        status=503,
    )
