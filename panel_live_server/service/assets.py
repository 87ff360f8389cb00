"""Read the files that pages load from `assets/<environment>/`."""

import asyncio
import contextlib
import functools
import gzip
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from tornado.httpclient import HTTPClientError

from ..errors import Failure
from ..snippets import assets

if TYPE_CHECKING:
    from .core import Core


async def read(core: "Core", environment: str, path: str, compress: bool) -> bytes:
    core.lull.postpone()
    try:
        if not path.startswith("components/"):
            file = assets.locate(core.pool.assets(environment), path)
            return await asyncio.to_thread(_library_file, environment, file, compress)
        return await asyncio.to_thread(_packed, await _component_file(core, environment, path), compress)
    except OSError:
        raise Failure.not_found("There is no such library file.") from None


async def _component_file(core: "Core", environment: str, path: str) -> bytes:
    """A file that a custom component lists. Only a kernel that has imported it knows where it is."""
    for run in sorted(core.runs.by_id.values(), key=lambda run: -run.last_used):
        if run.kernel.identity == environment and run.html:
            with contextlib.suppress(OSError, HTTPClientError):  # A timeout is an OSError.
                async with asyncio.timeout(1):
                    return (await run.kernel.fetch(quote(path))).body
    raise FileNotFoundError(path)


@functools.lru_cache(maxsize=256)
def _library_file(environment: str, file: Path, compress: bool) -> bytes:
    """`environment` changes with any install, so it is what keeps this cache fresh."""
    return _packed(file.read_bytes(), compress)


def _packed(data: bytes, compress: bool) -> bytes:
    return gzip.compress(data, compresslevel=5) if compress else data
