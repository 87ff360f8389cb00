"""The REST client that the pages, the magics and the command line share."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

import httpx

from .errors import Failure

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
