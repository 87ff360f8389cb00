"""Access by a view key or a share link, in place of the login."""

from tornado import web

from ..snippets import shares
from ..snippets.shares import Share
from . import links
from .base import Handler
from .keys import Kind


class KeyedHandler(Handler):
    """A route that a sandboxed page uses. Such a page has the origin `null`, and no cookies."""

    key_kind: Kind | None = None
    share: Share | None = None

    @property
    def keyed(self) -> bool:
        return bool(self.key_kind or self.share)

    async def accept_key(self, snippet_id: str) -> bool:
        key = self.get_query_argument("key", "")
        if key.startswith(shares.PREFIX) and self.extension.sharing:
            self.share = await (await self.extension.core()).shares.opened_by(key, snippet_id)
        kind = self.extension.keys.kind_of(key, snippet_id)
        self.key_kind = None if kind == "link" and not links.is_direct(self.request) else kind
        if not self.keyed or self.request.headers.get("Origin") != "null":
            self.refuse_foreign_origin()
        return self.keyed

    async def require_key(self) -> str:
        snippet_id = self.get_query_argument("id", "")
        if not await self.accept_key(snippet_id):
            raise web.HTTPError(403, "This needs a view key for the snippet.")
        return snippet_id
