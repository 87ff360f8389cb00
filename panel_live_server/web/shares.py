"""REST routes for share links."""

from urllib.parse import urlencode

from jupyter_server.auth.decorator import authorized
from tornado.web import authenticated

from ..service import requests, sharing
from ..snippets.shares import Share
from .base import ApiHandler


class SharesHandler(ApiHandler):
    """Even listing needs the right to execute, since each link holds a key."""

    def _record(self, share: Share) -> dict[str, str]:
        path = "view?" + urlencode({"id": share.snippet_id, "key": share.key})
        times = {"created_at": share.created_at, "expires_at": share.expires_at}
        return {
            "share_id": share.id,
            "snippet_id": share.snippet_id,
            "path": path,
            "url": self.public_url + path,
            **times,
        }

    @authenticated
    @authorized("execute")
    async def get(self) -> None:
        core = await self.extension.core()
        shares = await core.shares.current(self.get_query_argument("id", ""))
        self.reply({"enabled": core.settings.sharing, "shares": [self._record(share) for share in shares]})

    @authenticated
    @authorized("execute")
    async def post(self) -> None:
        self.reply(self._record(await sharing.share(await self.extension.core(), self.body(requests.Share))))

    @authenticated
    @authorized
    async def delete(self) -> None:
        await sharing.revoke(await self.extension.core(), self.argument("share_id"))
        self.reply({"share_id": self.argument("share_id"), "revoked": True})
