"""REST routes for snippets."""

import asyncio
from dataclasses import asdict
from typing import Any

from jupyter_server.auth.decorator import authorized
from tornado.web import authenticated

from ..errors import Failure
from ..service import edit, library, requests, show
from ..snippets import ruff
from ..snippets.model import Snippet
from .base import ApiHandler


class SnippetApi(ApiHandler):
    def summary(self, snippet: Snippet) -> dict[str, Any]:
        """Everything but the code. Its link is plain: a key lets its holder do more than read."""
        record = {name: value for name, value in asdict(snippet).items() if name != "code"}
        return {**record, "url": self.plain_link(snippet.id)}

    def reply_with_link(self, snippet: Snippet) -> None:
        answer = {"id": snippet.id, "url": self.link(snippet.id), "created_at": snippet.created_at}
        error = {"error_message": snippet.error_message} if snippet.status == "error" else {}
        self.reply({**answer, "slug": snippet.slug, "method": snippet.method, "status": snippet.status, **error})


class SnippetHandler(SnippetApi):
    @authenticated
    @authorized
    async def get(self) -> None:
        snippet = await (await self.extension.core()).snippet(self.argument("id"))
        code = snippet.code if self.flag("raw") else await asyncio.to_thread(ruff.formatted, snippet.code)
        self.reply({**self.summary(snippet), "code": code})

    @authenticated
    @authorized("execute")
    async def post(self) -> None:
        core = await self.extension.core()
        showing = show.show(core, self.body(requests.Show), self.cwd, keep_failed=True)
        self.reply_with_link(await self.unless_abandoned(showing))

    @authenticated
    @authorized
    async def patch(self) -> None:
        core = await self.extension.core()
        self.reply(self.summary(await library.describe(core, self.argument("id"), self.body(requests.Describe))))

    @authenticated
    @authorized
    async def delete(self) -> None:
        await library.delete(await self.extension.core(), self.argument("id"))
        self.reply({"id": self.argument("id"), "deleted": True})


class SnippetsHandler(SnippetApi):
    @authenticated
    @authorized
    async def get(self) -> None:
        core = await self.extension.core()
        given = {name: self.get_query_argument(name, "") or None for name in ("limit", "offset")}
        request = requests.parse(requests.Search, {"query": self.get_query_argument("q", ""), **given})
        found = await library.search(core, request)
        following = request.offset + request.limit if len(found) == request.limit else None
        self.reply({"snippets": [self.summary(snippet) for snippet in found], "next_offset": following})


class EditHandler(ApiHandler):
    @authenticated
    @authorized("execute")
    async def post(self) -> None:
        core = await self.extension.core()
        edited = await self.unless_abandoned(edit.edit(core, self.body(requests.Edit)))
        self.reply({"id": edited.draft.id, "chars": len(edited.draft.code), "forked": edited.forked})


class RerunHandler(SnippetApi):
    @authenticated
    @authorized("execute")
    async def post(self) -> None:
        self.reply_with_link(await library.rerun(await self.extension.core(), self.argument("id")))


class ThumbnailHandler(ApiHandler):
    @authenticated
    @authorized
    async def get(self) -> None:
        png = await (await self.extension.core()).store.thumbnail(self.argument("id"))
        if png is None:
            raise Failure.not_found("There is no thumbnail for that id.")
        self.set_header("Content-Type", "image/png")
        self.finish(png)
