"""The feed, add and admin pages. They are our own code, so unlike a snippet's they are not sandboxed."""

from urllib.parse import parse_qsl

from jupyter_server.auth.decorator import authorized
from tornado.web import authenticated

from ..service import pages
from . import page
from .html import HtmlHandler


class PageHandler(HtmlHandler):
    @authenticated
    @authorized("execute")
    async def get(self, name: str) -> None:
        self.refuse_foreign_origin()
        if self.redirect_without_token(name):
            return
        extension = self.extension
        arguments: dict[str, object] = {
            "url": extension.local_url(),
            "deputy": extension.deputies.appoint(self.current_user),
            "query": dict(parse_qsl(self.request.query)),
        }
        run, html = await pages.open_page(await extension.core(), name, arguments)
        extension.note_activity()
        extension.links.learn_from(self.request)
        self.finish(page.live(html, "", pages.ID, run.id, extension.keys.make("frame", pages.ID), shares_kernel=True))


class RootHandler(HtmlHandler):
    @authenticated
    @authorized
    async def get(self) -> None:
        self.refuse_foreign_origin()
        self.redirect("feed" if self.request.path.endswith("/") else "pls/feed")
