"""A snippet's live page, opened by the login or by a view key."""

import asyncio
from urllib.parse import parse_qsl, urlencode

from jupyter_server.auth.decorator import allow_unauthenticated, authorized
from tornado import web

from ..errors import Failure
from ..service import library, viewing
from ..snippets.model import Snippet
from . import links, page
from .base import Handler
from .keys import Kind

LOADING_AFTER = 0.6
"""Seconds that a request waits for the code to run, before a loading page is sent instead."""


class KeyedHandler(Handler):
    """A route that a sandboxed page uses. Such a page has the origin `null`, and no cookies."""

    key_kind: Kind | None = None

    def accept_key(self, snippet_id: str) -> bool:
        kind = self.extension.keys.kind_of(self.get_query_argument("key", ""), snippet_id)
        self.key_kind = None if kind == "link" and not links.is_direct(self.request) else kind
        if self.key_kind is None or self.request.headers.get("Origin") != "null":
            self.refuse_foreign_origin()
        return self.key_kind is not None

    def require_key(self) -> str:
        snippet_id = self.get_query_argument("id", "")
        if not self.accept_key(snippet_id):
            raise web.HTTPError(403, "This needs a view key for the snippet.")
        return snippet_id

    def check_xsrf_cookie(self) -> None:
        """A key cannot be sent by someone who does not have it."""


class HtmlHandler(Handler):
    """For people: its errors are pages too."""

    def set_default_headers(self) -> None:
        super().set_default_headers()
        self.set_header("Referrer-Policy", "no-referrer")
        self.set_header("Cache-Control", "no-store")

    def query_without(self, *names: str) -> str:
        pairs = parse_qsl(self.request.query, keep_blank_values=True)
        return urlencode([(name, value) for name, value in pairs if name not in names])

    def redirect_without_token(self, route: str) -> bool:
        """A page's scripts can read its address. By now the token has been exchanged for a cookie."""
        if "token" in self.request.query_arguments:
            self.redirect(f"{route}?{self.query_without('token')}".removesuffix("?"))
        return "token" in self.request.query_arguments

    def write_failure(self, failure: Failure) -> None:
        heading = {403: "Not allowed", 404: "Not found"}.get(failure.status, "This page cannot be shown")
        self.finish(page.notice("", heading, text=failure.message))


class ViewHandler(KeyedHandler, HtmlHandler):
    @property
    def content_security_policy(self) -> str:
        # Only a key allows any origin to frame the page. The login's cookie would be sent unasked.
        return page.SANDBOX if self.key_kind else f"{super().content_security_policy}; {page.SANDBOX}"

    @allow_unauthenticated
    async def get(self) -> None:
        if self.get_query_argument("key", "") and (snippet := await self._find()) and self.accept_key(snippet.id):
            self.set_default_headers()
            await self._serve(snippet)
        else:
            await self._get_with_login()

    @web.authenticated
    @authorized("execute")
    async def _get_with_login(self) -> None:
        self.refuse_foreign_origin()
        if snippet := await self._find():
            await self._serve(snippet)
        else:
            raise Failure.not_found("There is no snippet at this address. It may have been deleted.")

    def get_login_url(self) -> str:
        # Whoever held a key to a snippet that is now gone should hear that, not be asked to log in.
        if self.accept_key(self.get_query_argument("id", "")):
            raise Failure.not_found("This snippet has been deleted.")
        return super().get_login_url()

    async def _find(self) -> Snippet | None:
        store = (await self.extension.core()).store
        if id := self.get_query_argument("id", ""):
            return await store.get(id)
        return await store.by_slug(self.get_query_argument("slug", ""))

    async def _serve(self, snippet: Snippet) -> None:
        if self.redirect_without_token("view"):
            return
        # A short key is passed on as it is, so that it cannot be used to get a younger one.
        renew = self.key_kind in (None, "link")
        key = self.extension.keys.make("frame", snippet.id) if renew else self.get_query_argument("key")
        query = self.query_without(*page.OWN_ARGUMENTS)
        if snippet.status == "error" and not query:
            self.finish(_error_page(snippet, snippet.error_message, key))
            return
        in_browser = "text/html" in self.request.headers.get("Accept", "")
        try:
            async with asyncio.timeout(LOADING_AFTER if in_browser else None):
                run = await viewing.run_for(await self.extension.core(), snippet, query)
        except TimeoutError:
            ready = "view/ready?" + urlencode({"id": snippet.id, "key": key, "query": query})
            self.finish(page.notice(snippet.name, snippet.name or "Loading", text="Running the code…", loading=ready))
        except Failure as failure:
            self.finish(_error_page(snippet, str(failure), key))
        else:
            self.finish(page.live(run.html, snippet.name, snippet.id, run.id, key))


class RerunPageHandler(KeyedHandler):
    @allow_unauthenticated
    async def post(self) -> None:
        snippet = await library.rerun(await self.extension.core(), self.require_key())
        self.set_header("Access-Control-Allow-Origin", "null")
        self.reply({"status": snippet.status})


class ReadyHandler(KeyedHandler):
    """What the loading page waits on: nothing once the code has run, or the page that says why it failed."""

    @property
    def content_security_policy(self) -> str:
        return page.SANDBOX

    @allow_unauthenticated
    async def get(self) -> None:
        snippet_id = self.require_key()
        core = await self.extension.core()
        snippet = await core.snippet(snippet_id)
        self.set_header("Access-Control-Allow-Origin", "null")
        try:
            await viewing.prepare(core, snippet, self.get_query_argument("query", ""))
        except Failure as failure:
            self.finish(_error_page(snippet, str(failure), self.get_query_argument("key")))
        else:
            self.set_status(204)


def _error_page(snippet: Snippet, error: str, key: str) -> str:
    rerun = "view/rerun?" + urlencode({"id": snippet.id, "key": key})
    heading = f"“{snippet.name}” failed to run" if snippet.name else "This snippet failed to run"
    return page.notice(snippet.name, heading, error=error, rerun=rerun)
