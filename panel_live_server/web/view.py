"""A snippet's live page, opened by the login or by a view key."""

import asyncio
from urllib.parse import urlencode

from jupyter_server.auth.decorator import allow_unauthenticated, authorized
from tornado import web

from ..errors import Failure
from ..service import library, viewing
from ..service.viewing import Visit
from ..snippets import shares
from ..snippets.model import Snippet
from . import page
from .html import HtmlHandler
from .keyed import KeyedHandler

LOADING_AFTER = 0.6
"""Seconds that a request waits for the code to run, before a loading page is sent instead."""


class ViewHandler(KeyedHandler, HtmlHandler):
    _is_relay = False

    @property
    def _relay(self) -> str:
        """Set by a page that finds itself behind a proxy's login. See `static/relay.js`."""
        return self.request.query_arguments.get(page.RELAY, [b""])[-1].decode(errors="replace")

    @property
    def content_security_policy(self) -> str:
        # Only a key allows any origin to frame the page. The login's cookie would be sent unasked.
        framing = "" if self.keyed else super().content_security_policy
        return "; ".join(filter(None, [framing, "" if self._is_relay else page.SANDBOX]))

    @allow_unauthenticated
    async def get(self) -> None:
        key = self.get_query_argument("key", "")
        snippet = await self._find() if key else None
        if await self.accept_key(snippet.id if snippet else self.get_query_argument("id", "")):
            self.set_default_headers()
            await self._serve(snippet)
        elif key.startswith(shares.PREFIX):
            raise web.HTTPError(403, "This link has expired, or has been revoked.")
        else:
            await self._get_with_login()  # type: ignore[misc]

    @web.authenticated
    @authorized("execute")
    async def _get_with_login(self) -> None:
        await self._serve(await self._find())

    async def _find(self) -> Snippet | None:
        store = (await self.extension.core()).store
        if id := self.get_query_argument("id", ""):
            return await store.get(id)
        return await store.by_slug(self.get_query_argument("slug", ""))

    async def _serve(self, snippet: Snippet | None) -> None:
        if snippet is None:
            raise Failure.not_found("There is no snippet at this address. It may have been deleted.")
        if self.redirect_without_token("view"):
            return
        # A short key or a share's is passed on as it is, so that it cannot be used to get a better one.
        renew = self.key_kind == "link" or not self.keyed
        key = self.extension.keys.make("frame", snippet.id) if renew else self.get_query_argument("key")
        if self._relay not in ("", "page"):
            self._is_relay = True
            self.set_default_headers()
            inner = urlencode({"key": key, page.RELAY: "page"})
            self.finish(page.relay(snippet.name, f"view?{self.query_without('key', page.RELAY)}&{inner}"))
            return
        tracking = [name for name in self.request.query_arguments if name.startswith("utm_")]  # Chats add these.
        visit = Visit(snippet, self.query_without(*page.OWN_ARGUMENTS, *tracking), self.share)
        if snippet.status == "error" and not visit.separate:
            self.finish(_error_page(visit, snippet.error_message, key))
            return
        in_browser = "text/html" in self.request.headers.get("Accept", "") and not self._relay
        try:
            async with asyncio.timeout(LOADING_AFTER if in_browser else None):
                run = await viewing.run_for(await self.extension.core(), visit)
        except TimeoutError:
            ready = "view/ready?" + urlencode({"id": snippet.id, "key": key, "query": visit.query})
            self.finish(page.notice(snippet.name, snippet.name or "Loading", text="Running the code…", loading=ready))
        except Failure as failure:
            self.set_status(failure.status if failure.layer == "server" else 200)
            self.finish(_error_page(visit, str(failure), key))
        else:
            html = page.live(run.html, snippet.name, snippet.id, run.id, key)
            self.finish(await asyncio.to_thread(page.relayed, html, run.kernel.assets) if self._relay else html)


class ReadyHandler(KeyedHandler):
    """What the loading page waits on: nothing once the code has run, or the page that says why it failed."""

    @property
    def content_security_policy(self) -> str:
        return page.SANDBOX

    @allow_unauthenticated
    async def get(self) -> None:
        snippet_id = await self.require_key()
        core = await self.extension.core()
        visit = Visit(await core.snippet(snippet_id), self.get_query_argument("query", ""), self.share)
        self.set_header("Access-Control-Allow-Origin", "null")
        try:
            await viewing.prepare(core, visit)
        except Failure as failure:
            self.finish(_error_page(visit, str(failure), self.get_query_argument("key")))
        else:
            self.set_status(204)


class RerunPageHandler(KeyedHandler):
    def check_xsrf_cookie(self) -> None:
        """Only a key counts here, and nobody can be made to send a key that they do not have."""

    @allow_unauthenticated
    async def post(self) -> None:
        snippet_id = await self.require_key()
        if self.share:
            raise web.HTTPError(403, "A visitor cannot run the snippet again.")
        snippet = await library.rerun(await self.extension.core(), snippet_id)
        self.set_header("Access-Control-Allow-Origin", "null")
        self.reply({"status": snippet.status})


def _error_page(visit: Visit, error: str, key: str) -> str:
    name = visit.snippet.name
    if visit.share:  # An error would give away the code.
        busy = error.startswith("[server]")
        text = "Too many people are looking at it. Try again in a while." if busy else "Its code failed to run."
        return page.notice(name, "This page cannot be shown", text=text)
    rerun = "view/rerun?" + urlencode({"id": visit.snippet.id, "key": key})
    return page.notice(
        name, f"“{name}” failed to run" if name else "This snippet failed to run", error=error, rerun=rerun
    )
