"""Library files for pages: one URL for all snippets of an environment, open to any origin."""

import asyncio
import contextlib
import functools
import gzip
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from jupyter_server.auth.decorator import allow_unauthenticated
from tornado import web
from tornado.httpclient import HTTPClientError

from ..snippets import assets
from .base import Handler
from .page import SANDBOX

if TYPE_CHECKING:
    from ..service.core import Core

_COMPRESSED_ALREADY = {".gif", ".jpg", ".png", ".woff", ".woff2"}


class AssetHandler(Handler):
    @allow_unauthenticated
    async def get(self, environment: str, path: str) -> None:
        core = self.extension.core_if_started
        if core is None:
            raise web.HTTPError(404)
        if path.startswith("components/"):
            body = await self._component_file(core, environment, path)
        else:
            body = await self._library_file(core, environment, path)
        self.set_header("Content-Type", assets.media_type(path))
        self.set_header("Access-Control-Allow-Origin", "*")
        self.finish(body)

    @property
    def content_security_policy(self) -> str:
        return SANDBOX

    def compute_etag(self) -> None:
        return None

    async def _library_file(self, core: "Core", environment: str, path: str) -> bytes:
        accepted = "gzip" in self.request.headers.get("Accept-Encoding", "")
        compress = accepted and Path(path).suffix not in _COMPRESSED_ALREADY
        try:
            body = await asyncio.to_thread(
                _read, environment, assets.locate(core.pool.assets(environment), path), compress
            )
        except OSError:
            raise web.HTTPError(404) from None
        if compress:
            self.set_header("Content-Encoding", "gzip")
        self.set_header("Vary", "Accept-Encoding")
        self.set_header("Cache-Control", "public, max-age=31536000, immutable")
        return body

    async def _component_file(self, core: "Core", environment: str, path: str) -> bytes:
        """A file that a custom component lists. Only a kernel that has imported it knows where it is."""
        for run in sorted(core.runs.by_id.values(), key=lambda run: -run.last_used):
            if run.kernel.identity == environment and run.html:
                with contextlib.suppress(OSError, HTTPClientError):  # A timeout is an OSError.
                    async with asyncio.timeout(1):
                        return (await run.kernel.fetch(quote(path))).body
        raise web.HTTPError(404)


class BlankHandler(Handler):
    """Where the screenshot browser's spare tab waits, in the same sandbox as a real page."""

    @property
    def content_security_policy(self) -> str:
        return SANDBOX

    @allow_unauthenticated
    def get(self) -> None:
        self.finish("<!DOCTYPE html><meta charset=utf-8><link rel=icon href=data:,><body>")


@functools.lru_cache(maxsize=256)
def _read(environment: str, file: Path, compress: bool) -> bytes:
    """`environment` changes with any install, so it is what keeps this cache fresh."""
    return gzip.compress(file.read_bytes(), compresslevel=5) if compress else file.read_bytes()
