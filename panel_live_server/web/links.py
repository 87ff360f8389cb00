"""Where the outside world finds this server."""

import ipaddress
import os
import re
from urllib.parse import urlsplit

from tornado.httputil import HTTPServerRequest

from ..settings import under_hub

_PROXY_HEADERS = ("forwarded", "x-forwarded-", "x-real-ip", "x-original-", "x-proxycontextpath", "via", "cf-")


def is_loopback(host: str | None) -> bool:
    try:
        return ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return host == "localhost"


def is_proxied(request: HTTPServerRequest) -> bool:
    return any(name.lower().startswith(_PROXY_HEADERS) for name in request.headers)


def is_local(request: HTTPServerRequest) -> bool:
    """Whether the request was made on this machine, with no proxy or tunnel in between."""
    return is_loopback(request.remote_ip) and is_loopback(request.host_name.strip("[]")) and not is_proxied(request)


def is_direct(request: HTTPServerRequest) -> bool:
    """Whether it is local, on a machine that is the user's own."""
    return is_local(request) and not under_hub()


def origin_of(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}".lower()


class Links:
    def __init__(self, external_url: str, prefix: str, port: int) -> None:
        self._external_url = external_url
        self._prefix = prefix
        self._port = port
        self._hub_origin = ""

    @property
    def configured(self) -> str | None:
        """The public URL of our routes, where a setting or the platform states it."""
        if self._external_url:
            return self._completed(self._external_url)
        if under_hub() and (hub := os.environ.get("JUPYTERHUB_PUBLIC_URL") or os.environ.get("JUPYTERHUB_HOST")):
            return origin_of(hub) + self._path_on_hub
        if codespace := os.environ.get("CODESPACE_NAME"):
            domain = os.environ.get("GITHUB_CODESPACES_PORT_FORWARDING_DOMAIN", "app.github.dev")
            return f"https://{codespace}-{self._port}.{domain}{self._prefix}"
        return None

    def public_url(self, request: HTTPServerRequest) -> str:
        """The one place that decides what a link starts with. It ends with a slash.

        Headers count only for the request that has them, so a forged one misleads only its sender.
        """
        if self.configured:
            return self.configured
        if under_hub() and not is_proxied(request):  # A magic or `pls mcp`, beside the server.
            return self._hub_origin + self._path_on_hub
        return self._origin_asked(request) + _forwarded(request, "Prefix", r"(/[\w@%.~-]+)*") + self._prefix

    def learn_from(self, request: HTTPServerRequest) -> None:
        """A hub need not tell its servers its address, but the owner's own requests come by way of it."""
        if under_hub() and is_proxied(request):
            self._hub_origin = self._origin_asked(request)

    @staticmethod
    def _origin_asked(request: HTTPServerRequest) -> str:
        scheme = _forwarded(request, "Proto", "https?") or request.protocol
        return f"{scheme}://{_forwarded(request, 'Host', r'[][:A-Za-z0-9.-]+') or request.host}"

    @property
    def _path_on_hub(self) -> str:
        """`pls serve` in a hub's terminal is reached through jupyter-server-proxy."""
        own = os.environ["JUPYTERHUB_SERVICE_PREFIX"]
        return self._prefix if self._prefix.startswith(own) else f"{own}proxy/{self._port}{self._prefix}"

    def _completed(self, url: str) -> str:
        """A URL may stop at the host, at Jupyter's base URL, or at our routes."""
        url = url.rstrip("/") + "/"
        ends = [at + 1 for at, character in enumerate(self._prefix) if character == "/"]
        return url + self._prefix[max(end for end in ends if urlsplit(url).path.endswith(self._prefix[:end])) :]


def _forwarded(request: HTTPServerRequest, name: str, pattern: str) -> str:
    value = request.headers.get(f"X-Forwarded-{name}", "").split(",")[0].strip().rstrip("/")
    return value if re.fullmatch(pattern, value) else ""
