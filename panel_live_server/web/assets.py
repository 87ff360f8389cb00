"""Library files for pages: one URL for all snippets of an environment, open to any origin."""

from pathlib import Path

from jupyter_server.auth.decorator import allow_unauthenticated
from tornado import web

from ..service import assets
from ..snippets.assets import media_type
from . import links
from .base import Handler
from .page import SANDBOX

_COMPRESSED_ALREADY = {".gif", ".jpg", ".png", ".woff", ".woff2"}


class AssetHandler(Handler):
    @allow_unauthenticated
    async def get(self, environment: str, path: str) -> None:
        core = self.extension.core_if_started
        if core is None:
            raise web.HTTPError(404)
        accepted = "gzip" in self.request.headers.get("Accept-Encoding", "")
        local = links.is_local(self.request)  # Then unpacking takes longer than the bytes do.
        compress = accepted and not local and Path(path).suffix not in _COMPRESSED_ALREADY
        body = await assets.read(core, environment, path, compress)
        if local:  # Chromium would keep each sandboxed page's connections open, and never use them for another.
            self.set_header("Connection", "close")
        if compress:
            self.set_header("Content-Encoding", "gzip")
        if path.startswith("static/"):  # A custom component's files are the user's, and may change.
            self.set_header("Cache-Control", "public, max-age=31536000, immutable")
        self.set_header("Vary", "Accept-Encoding")
        self.set_header("Content-Type", media_type(path))
        self.set_header("Access-Control-Allow-Origin", "*")
        self.finish(body)

    @property
    def content_security_policy(self) -> str:
        return SANDBOX

    def compute_etag(self) -> None:
        return None


class BlankHandler(Handler):
    """Where the screenshot browser's spare tab waits, in the same sandbox as a real page."""

    @property
    def content_security_policy(self) -> str:
        return SANDBOX

    @allow_unauthenticated
    def get(self) -> None:
        self.finish("<!DOCTYPE html><meta charset=utf-8><link rel=icon href=data:,><body>")
