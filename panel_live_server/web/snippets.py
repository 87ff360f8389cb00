"""REST routes for snippets."""

import asyncio
from typing import Any
from urllib.parse import quote, urlencode

from jupyter_server.auth.decorator import authorized
from tornado.web import authenticated

from ..errors import Failure
from ..service import edit, export, library, requests, show
from ..snippets import ruff
from ..snippets.model import Snippet
from .base import ApiHandler


class SnippetApi(ApiHandler):
    async def summaries(self, *snippets: Snippet) -> list[dict[str, Any]]:
        """Everything but the code. The links are plain: a key lets its holder do more than read."""
        pictured = await (await self.extension.core()).store.with_thumbnails([each.id for each in snippets])
        return [
            {name: value for name, value in vars(each).items() if name != "code"}
            | {
                "url": self.plain_link(each.id),
                "thumbnail": each.id in pictured,
                "thumbnail_bytes": pictured.get(each.id),
            }
            for each in snippets
        ]

    def reply_with_link(self, snippet: Snippet) -> None:
        answer = {"id": snippet.id, "url": self.link(snippet.id), "created_at": snippet.created_at}
        error = {"error_message": snippet.error_message} if snippet.status == "error" else {}
        self.reply({**answer, "slug": snippet.slug, "method": snippet.method, "status": snippet.status, **error})


class SnippetHandler(SnippetApi):
    @authenticated
    @authorized
    async def get(self) -> None:
        core, id = await self.extension.core(), self.argument("id")
        snippet = (self.flag("prefix") and await core.store.by_prefix(id)) or await core.snippet(id)
        code = snippet.code if self.flag("raw") else await asyncio.to_thread(ruff.formatted, snippet.code)
        self.reply({**(await self.summaries(snippet))[0], "code": code})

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
        described = await library.describe(core, self.argument("id"), self.body(requests.Describe))
        self.reply((await self.summaries(described))[0])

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
        given = {name: self.get_query_argument(name, "") or None for name in ("limit", "offset", "sort")}
        request = requests.parse(requests.Search, {"query": self.get_query_argument("q", ""), **given})
        found = await library.search(core, request)
        following = request.offset + request.limit if len(found) == request.limit else None
        self.reply({"snippets": await self.summaries(*found), "next_offset": following})


class EditHandler(ApiHandler):
    @authenticated
    @authorized("execute")
    async def post(self) -> None:
        core = await self.extension.core()
        edited = await self.unless_abandoned(edit.edit(core, self.body(requests.Edit)))
        self.reply({"id": edited.draft.id, "chars": len(edited.draft.code), "forked": edited.forked})


class DraftHandler(ApiHandler):
    @authenticated
    @authorized("execute")
    async def post(self) -> None:
        core = await self.extension.core()
        draft = await self.unless_abandoned(show.draft(core, self.body(requests.Draft), self.cwd))
        self.reply({"id": draft.id, "method": draft.method})


class FrameHandler(ApiHandler):
    @authenticated
    @authorized("execute")
    async def post(self) -> None:
        """The address for a frame, relative to our routes. Its key is short-lived: use it, do not save it."""
        snippet = await (await self.extension.core()).snippet(self.argument("id"))
        query = {"id": snippet.id, "key": self.extension.keys.make("frame", snippet.id)}
        self.reply({"path": f"view?{urlencode(query)}"})


class ChangesHandler(ApiHandler):
    counts_as_activity = False

    @authenticated
    @authorized
    async def get(self) -> None:
        changes = (await self.extension.core()).changes
        self.reply({"version": await self.unless_abandoned(changes.after(self.get_query_argument("since", "")))})


class RerunHandler(SnippetApi):
    @authenticated
    @authorized("execute")
    async def post(self) -> None:
        self.reply_with_link(await library.rerun(await self.extension.core(), self.argument("id")))


class ExportHandler(ApiHandler):
    @property
    def content_security_policy(self) -> str:
        return "sandbox"

    @authenticated
    @authorized("execute")
    async def get(self) -> None:
        core = await self.extension.core()
        file = await self.unless_abandoned(export.export(core, self.argument("id"), self.argument("format")))
        self.set_attachment_header(file.filename)
        self.set_header("Content-Type", file.media_type)
        if file.note:
            self.set_header("X-PLS-Note", quote(file.note))
        self.finish(file.content)


class ThumbnailHandler(ApiHandler):
    @authenticated
    @authorized
    async def get(self) -> None:
        png = await (await self.extension.core()).store.thumbnail(self.argument("id"))
        if png is None:
            raise Failure.not_found("There is no thumbnail for that id.")
        self.set_header("Content-Type", "image/png")
        self.finish(png)
