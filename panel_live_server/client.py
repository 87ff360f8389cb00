"""The REST client, and how it finds a running server."""

import contextlib
import itertools
import json
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, parse_qs, quote, urlsplit

import httpx
import psutil
from jupyter_core.paths import jupyter_runtime_dir

from .errors import Failure
from .settings import DEFAULT_PORT, Settings

PROBE_TIMEOUT = 3


@dataclass(frozen=True)
class Server:
    url: str
    """Where our routes lie. It ends with a slash."""
    token: str = field(repr=False)
    deputy: str = field(default="", repr=False)
    """What the pages use in place of a token, to act as their viewer."""

    @property
    def headers(self) -> dict[str, str]:
        if self.token:
            credentials = {"Authorization": f"token {self.token}"}
        else:  # A Jupyter with no login still asks for an XSRF cookie and a header that matches it.
            credentials = {"X-PLS-Deputy": self.deputy, "Cookie": "_xsrf=pls", "X-XSRFToken": "pls"}
        return {**credentials, "X-PLS-Cwd": quote(str(Path.cwd()), errors="replace")}

    @property
    def http_options(self) -> dict[str, Any]:
        """A proxy named in the environment must not be sent a local server's token."""
        local = bool(self.deputy) or urlsplit(self.url).hostname in ("localhost", "127.0.0.1", "::1")
        # A local server's certificate is for its public name. Loading ours also takes longer than a call does.
        return {"base_url": self.url, "trust_env": not local, "verify": not local}

    def request(self, method: str, path: str, timeout: float | None = None, **options: Any) -> httpx.Response:
        with self._reaching(), httpx.Client(**self.http_options, headers=self.headers, timeout=timeout) as http:
            return _checked(http.request(method, path, **options))

    async def arequest(self, method: str, path: str, **options: Any) -> httpx.Response:
        with self._reaching():
            async with httpx.AsyncClient(**self.http_options, headers=self.headers, timeout=None) as http:
                return _checked(await http.request(method, path, **options))

    @contextlib.contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise Failure.unavailable(f"{self.url} does not answer: {error}") from None

    def health(self, timeout: float = PROBE_TIMEOUT) -> dict[str, Any] | None:
        """None unless one of our servers answers. Without the right token, it says only its status."""
        try:
            answer = self.request("GET", "api/health", timeout).json()
        except (Failure, ValueError):
            return None
        return answer if isinstance(answer, dict) and answer.get("status") == "healthy" else None


def _checked(response: httpx.Response) -> httpx.Response:
    if not response.is_success:
        raise failure_in(response)
    return response


def failure_in(response: httpx.Response) -> Failure:
    try:
        body = response.json()
        failure = Failure(body["layer"], body["message"], kind=body["error"], status=response.status_code)
    except (ValueError, KeyError, TypeError):
        return Failure.unavailable(f"{response.url.copy_with(query=None)} answered {response.status_code}.")
    failure.draft_id = response.headers.get("X-PLS-Draft-Id")
    return failure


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
