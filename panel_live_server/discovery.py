"""Find a running server: at a URL, or among the user's own."""

import contextlib
import itertools
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, parse_qs, urlsplit

import psutil
from jupyter_core.paths import jupyter_runtime_dir

from .client import Server
from .errors import Failure
from .settings import DEFAULT_PORT, Settings


def at(url: str, token: str) -> Server | None:
    """The server at a URL as people copy it: Jupyter's, ours, or the MCP endpoint's."""
    parts = _split(url)
    token = parse_qs(parts.query).get("token", [token])[0]
    path = parts.path.rstrip("/").removesuffix("/mcp").removesuffix("/feed")
    paths = dict.fromkeys([f"{path}/pls/", f"{path}/", f"{path.removesuffix('/lab')}/pls/"])
    candidates = (Server(f"{parts.scheme}://{parts.netloc}{each}", token) for each in paths)
    return next((server for server in candidates if server.health()), None)


def own_token(settings: Settings) -> str:
    path = settings.folder / "token"
    return settings.token or (path.read_text().strip() if path.exists() else "")


def running(settings: Settings) -> Iterator[tuple[Server, dict[str, Any]]]:
    """The user's servers that have the extension and accept us, newest first, with their health."""
    announced = [(each["url"], each["token"]) for each in _announcements()]
    seen: set[int] = set()
    for url, token in itertools.chain(announced, _unannounced(settings)):
        server = at(url, token)
        health = server.health() if server else None
        if server and health and health.get("pid") not in {None, *seen}:
            seen.add(health["pid"])
            yield server, health


def _unannounced(settings: Settings) -> Iterator[tuple[str, str]]:
    """On a shared machine the default port may be someone else's, so the user must have named it, or a token."""
    host = f"[{settings.host}]" if ":" in settings.host else settings.host
    url = f"http://{host}:{settings.port or DEFAULT_PORT}/"
    if (settings.port or settings.token) and any(
        Server(url + each, "").health(1) == {"status": "healthy"} for each in ("", "pls/")
    ):
        yield url, own_token(settings)


def find(settings: Settings, any_port: bool = False) -> Server | None:
    """The server on the port that was asked for. With none asked for, one with our environment and database."""
    for server, health in running(settings):
        if settings.port and not any_port:
            fits = urlsplit(server.url).port == settings.port
        else:
            fits = health["prefix"] == sys.prefix and health["database"] == str(settings.database)
        if fits:
            return server
    return None


def require(settings: Settings, url: str | None = None) -> Server:
    if url:
        token = settings.token
        # A server of the user's own needs no token to be given. Its token goes to no other address.
        known = (each for each, _ in running(settings) if _address(each.url) == _address(url))
        if server := (None if token or "token=" in url else next(known, None)) or at(url, token):
            return server
        raise Failure.unavailable(f"No Panel Live Server answers at {url.partition('?')[0]}.")
    if server := find(settings):
        return server
    raise Failure.unavailable("No server is running. Start one with `pls serve` or `jupyter lab`.")


def announced_by(pid: int) -> Server | None:
    """The `pls serve` that a process, or the interpreter that it launched, has started."""
    for info in _announcements():
        with contextlib.suppress(psutil.Error):
            if pid in (info["pid"], psutil.Process(info["pid"]).ppid()):
                return Server(info["url"], info["token"])
    return None


def _split(url: str) -> SplitResult:
    try:
        return urlsplit(url)
    except ValueError as error:
        raise Failure("input", f"That is not a URL: {error}.") from None


def _address(url: str) -> str:
    return _split(url).netloc.replace("127.0.0.1", "localhost")


def _announcements() -> Iterator[dict[str, Any]]:
    """Jupyter's own list of running servers, read without the half second that importing it takes."""
    found = []
    for path in Path(jupyter_runtime_dir()).glob("jpserver-*.json"):
        try:
            found.append((path.stat().st_mtime, json.loads(path.read_bytes())))
        except (OSError, ValueError):  # It is being written, or removed.
            continue
    for _, info in sorted(found, key=lambda each: -each[0]):
        if {"pid", "url", "token"} <= info.keys() and psutil.pid_exists(info["pid"]) and not info.get("sock"):
            yield info
