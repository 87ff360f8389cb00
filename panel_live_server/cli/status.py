"""What `pls status` says."""

import sys
from typing import Any

from .. import client, discovery
from ..settings import Settings
from . import browser


def report(settings: Settings, url: str | None) -> tuple[list[str], bool]:
    """The lines to print, and whether the other commands would find a server."""
    if url:
        chosen: client.Server | None = discovery.require(settings, url)
        assert chosen is not None
        return _describe(chosen, chosen.health() or {}), True
    chosen = discovery.find(settings)
    lines = [] if chosen else ["No server is running for this environment, database and port."]
    if not chosen:
        lines += ["Start one with `pls serve` or `jupyter lab`.", f"  interpreter  {sys.executable}"]
        lines += [f"  database     {settings.database}"]
    for server, health in discovery.running(settings):
        lines += _describe(server, health, "Running" if server == chosen else "Another server is running")
    found = browser.find(settings)
    lines.append(f"Chromium: {found or 'missing, so there are no screenshots. Run `pls install-browser`.'}")
    return lines, chosen is not None


def _describe(server: client.Server, health: dict[str, Any], heading: str = "Running") -> list[str]:
    if "version" not in health:
        return [f"{heading} at {server.url}, but it does not accept the token in PANEL_LIVE_SERVER_TOKEN."]
    facts = {
        "version": f"{health['version']} (process {health['pid']})",
        "interpreter": health["interpreter"],
        "database": health.get("database_error") or health["database"],
        "kernels": "{live} live, {spare} spare".format(**health["kernels"]),
        "browser": health["browser"],
        "MCP": f"{server.url}mcp",
    }
    return [f"{heading} at {server.url}", *(f"  {name:12} {value}" for name, value in facts.items())]
