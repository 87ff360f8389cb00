"""Look after what has been shown: find, describe, run again, delete."""

from typing import TYPE_CHECKING

from ..errors import Failure
from ..snippets.model import Snippet, new_seed, slugify
from ..snippets.search import SORTS
from . import notebooks, running, thumbnails
from .requests import Describe, Search

if TYPE_CHECKING:
    from .core import Core

MAX_PAGE = 200


async def search(core: "Core", request: Search) -> list[Snippet]:
    if not 1 <= request.limit <= MAX_PAGE or not 0 <= request.offset < 2**31:
        raise Failure("input", f"`limit` must be from 1 to {MAX_PAGE}, and `offset` from 0 to 2**31.")
    if request.sort and request.sort.removeprefix("-") not in SORTS:
        raise Failure("input", f"`sort` must be one of {', '.join(SORTS)}, with a minus in front for descending.")
    return await core.store.find(request.query, request.limit, request.offset, request.sort)


async def describe(core: "Core", id: str, request: Describe) -> Snippet:
    changes = {name: value for name, value in vars(request).items() if value is not None}
    if not changes:
        raise Failure("input", "Give a `name`, a `description` or both.")
    snippet = await core.snippet(id)
    # A slug is part of a link, so it stays once it has been given.
    slug = snippet.slug or slugify(request.name or "")
    return await core.store.update(id, {}, slug=slug, **changes) or await core.snippet(id)


async def delete(core: "Core", id: str) -> None:
    snippet = await core.snippet(id)
    await core.store.delete(id)
    core.runs.stop_all(id)
    await notebooks.release(core, snippet.values_id)


async def rerun(core: "Core", id: str) -> Snippet:
    """Run the code again with a new seed. Open pages follow; a failure is recorded, not raised."""
    with core.lull.call():
        async with core.lock(id):
            pending = await core.store.update(id, {}, seed=new_seed(), status="pending", error_message="")
            core.runs.stop_all(id)
            try:
                await running.shared(core, pending or await core.snippet(id))
            except Failure as failure:
                if failure.layer == "server":  # It stays pending, and runs when it is next opened.
                    raise
            snippet = await core.snippet(id)
    core.background.start(thumbnails.store(core, snippet))
    return snippet
