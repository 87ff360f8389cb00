"""Where the outside world finds this server."""

import ipaddress
import os
from urllib.parse import urlsplit

from tornado.httputil import HTTPServerRequest

from ..settings import under_hub

_PROXY_HEADERS = ("forwarded", "x-forwarded-", "x-real-ip", "x-original-", "x-proxycontextpath", "via", "cf-")


def is_loopback(host: str | None) -> bool:
    try:
        return ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return host == "localhost"


def is_direct(request: HTTPServerRequest) -> bool:
    """Whether the request was made on this machine, with no proxy or tunnel in between."""
    proxied = any(name.lower().startswith(_PROXY_HEADERS) for name in request.headers)
    local = is_loopback(request.remote_ip) and is_loopback(request.host_name.strip("[]"))
    return local and not proxied and not under_hub()


def configured_url(external_url: str, prefix: str, port: int) -> str | None:
    """The public URL of our routes, where the settings or the platform state it."""
    if external_url:
        return _completed(external_url, prefix)
    if hub_url := os.environ.get("JUPYTERHUB_PUBLIC_URL") or os.environ.get("JUPYTERHUB_HOST"):
        return _completed(hub_url, prefix) if prefix.startswith(os.environ["JUPYTERHUB_SERVICE_PREFIX"]) else None
    if codespace := os.environ.get("CODESPACE_NAME"):
        domain = os.environ.get("GITHUB_CODESPACES_PORT_FORWARDING_DOMAIN", "app.github.dev")
        return f"https://{codespace}-{port}.{domain}{prefix}"
    return None


def public_url(request: HTTPServerRequest, configured: str | None, prefix: str) -> str:
    """The one place that decides what a link starts with. It ends with a slash."""
    if configured:
        return configured

    def forwarded(name: str, default: str) -> str:
        return request.headers.get(f"X-Forwarded-{name}", default).split(",")[0].strip()

    scheme = "https" if forwarded("Proto", request.protocol) == "https" else "http"
    return f"{scheme}://{request.host}{prefix}"


def origin_of(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}".lower()


def _completed(url: str, prefix: str) -> str:
    """A URL may stop at the host, at Jupyter's base URL, or at our routes."""
    url = url.rstrip("/") + "/"
    path = urlsplit(url).path
    overlap = max(size for size in range(1, len(prefix) + 1) if path.endswith(prefix[:size]) or size == 1)
    return url + prefix[overlap:]
