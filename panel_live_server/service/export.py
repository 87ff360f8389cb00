"""A snippet as a file that needs no server: a picture, a page, a script or a notebook."""

import asyncio
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..errors import Failure
from ..screenshots import images
from ..screenshots.plan import Plan
from ..snippets import offline, portable
from ..snippets.model import Snippet, slugify
from . import running
from .parsing import off_the_loop
from .screenshot import capture

if TYPE_CHECKING:
    from .core import Core

MEDIA_TYPES = {
    "png": "image/png",
    "html": "text/html; charset=utf-8",
    "py": "text/x-python; charset=utf-8",
    "ipynb": "application/x-ipynb+json",
}


@dataclass(frozen=True)
class Export:
    filename: str
    media_type: str
    content: bytes
    note: str = ""


async def export(core: "Core", id: str, format: str) -> Export:
    if format not in MEDIA_TYPES:
        raise Failure("input", f"`format` must be one of {', '.join(MEDIA_TYPES)}.")
    snippet, note = await core.snippet(id), ""
    with core.lull.call():
        if format == "png":
            taken = await capture(core, await running.shared(core, snippet), Plan.checked(core.settings))
            content = await asyncio.to_thread(images.trim, taken.images[0])
        elif format == "html":
            content, note = await _page(core, snippet)
        else:
            write = portable.script if format == "py" else portable.notebook
            values = core.values.path(snippet.values_id) if snippet.values_id else None
            content = (await off_the_loop(snippet.code, write, snippet, values)).encode()
    return Export(f"{slugify(snippet.name) or 'snippet'}.{format}", MEDIA_TYPES[format], content, note)


async def _page(core: "Core", snippet: Snippet) -> tuple[bytes, str]:
    run = await running.shared(core, snippet)
    with core.runs.hold(run):
        try:
            snapshot = await asyncio.wait_for(run.kernel.call("snapshot"), core.settings.run_timeout)
        except TimeoutError:
            raise Failure("timeout", "The app is busy in a callback, and cannot be exported until that ends.") from None
    running.raise_failure(snapshot, run)
    note = offline.NEEDS_PYTHON if snapshot["needs_python"] else ""
    page = await asyncio.to_thread(offline.page, run.html, snapshot["document"], run.kernel.assets, snippet.name, note)
    return page.encode(), note
