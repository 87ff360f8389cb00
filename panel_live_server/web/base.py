"""What all of our handlers have in common: the way to the service, the Origin check, and errors."""

import asyncio
import json
from collections.abc import Awaitable
from http import HTTPStatus
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import quote, unquote, urlsplit

from jupyter_server.auth.identity import IdentityProvider
from jupyter_server.base.handlers import JupyterHandler
from tornado import web

from ..errors import Failure
from ..service import requests
from . import links

if TYPE_CHECKING:
    from ..extension import PanelLiveServer

T = TypeVar("T")
CWD_HEADER = "X-PLS-Cwd"
MAX_BODY_BYTES = 8_000_000
"""Room for 1 MB of code, however JSON escapes it."""


class Handler(JupyterHandler):
    auth_resource = "panel_live_server"

    def initialize(self, extension: "PanelLiveServer") -> None:
        self.extension = extension
        self._work: asyncio.Future[Any] | None = None

    @property
    def public_url(self) -> str:
        return self.extension.links.public_url(self.request)

    def plain_link(self, snippet_id: str) -> str:
        return f"{self.public_url}view?id={quote(snippet_id, safe='')}"

    def link(self, snippet_id: str) -> str:
        """A link for the caller to open or pass on. Only on loopback does it carry a key."""
        url = self.plain_link(snippet_id)
        if links.is_direct(self.request) and links.is_loopback(urlsplit(url).hostname):
            return f"{url}&key={self.extension.keys.make('link', snippet_id)}"
        return url

    def refuse_foreign_origin(self) -> None:
        """Jupyter skips this check for a request with a token, and MCP requires it."""
        origin = self.request.headers.get("Origin", "").lower()
        own = (
            links.origin_of(self.extension.links.configured or ""),
            *(f"{scheme}://{self.request.host}" for scheme in ("http", "https")),
        )
        # Jupyter's CORS headers say what the operator allows, unless they only echo a token's sender.
        allowed = (self.allow_origin or self.allow_origin_pat) and self._headers.get("Access-Control-Allow-Origin")
        if origin and origin not in own and (origin == "null" or allowed not in ("*", origin)):
            self.clear_header("Access-Control-Allow-Origin")
            raise web.HTTPError(403, "Requests from another origin are refused.")

    async def unless_abandoned(self, work: Awaitable[T]) -> T:
        """Await work that should stop if the client goes away."""
        self._work = asyncio.ensure_future(work)
        try:
            result: T = await self._work
        except asyncio.CancelledError:
            raise web.Finish from None
        return result

    def on_connection_close(self) -> None:
        super().on_connection_close()
        if self._work:
            self._work.cancel()

    def log_exception(self, typ: Any, value: BaseException | None, tb: Any) -> None:
        # Tornado would log the URL as it is, with its key or token. The request's own line is scrubbed.
        if not isinstance(value, Failure | web.HTTPError):
            self.log.error("Error in %s %s", self.request.method, self.request.path, exc_info=value)

    def write_error(self, status_code: int, **kwargs: Any) -> None:
        error = kwargs.get("exc_info", (None, None))[1]
        if not isinstance(error, Failure):
            status = HTTPStatus(status_code)
            message = error.get_message() if isinstance(error, web.HTTPError) else None
            error = Failure("server", message or status.description, kind=status.phrase.replace(" ", ""), status=status)
        self.set_status(error.status)
        self.write_failure(error)

    def write_failure(self, failure: Failure) -> None:
        if failure.draft_id:
            self.set_header("X-PLS-Draft-Id", failure.draft_id)
        self.reply({"error": failure.kind, "message": failure.message, "layer": failure.layer})

    def reply(self, answer: object) -> None:
        self.set_header("Content-Type", "application/json")
        self.finish(json.dumps(answer))


class ApiHandler(Handler):
    """For programs: it answers 403 where a page would lead to the login."""

    async def prepare(self) -> None:  # type: ignore[override]
        await super().prepare()
        self.refuse_foreign_origin()
        if self.current_user:
            self.extension.links.learn_from(self.request)
        self.set_header("Cache-Control", "no-store")
        if len(self.request.body) > MAX_BODY_BYTES and self.current_user:
            raise Failure("input", "The request is too large. Code may be up to 1 MB.", status=413)

    def check_xsrf_cookie(self) -> None:
        self.refuse_foreign_origin()
        # Whoever is not logged in is about to hear of that. JupyterHub asks before it has decided.
        if getattr(self, "_jupyter_current_user", True):
            super().check_xsrf_cookie()

    @property
    def identity_provider(self) -> IdentityProvider:
        return self.extension.deputies.provider_for(self.request) or super().identity_provider

    def get_login_url(self) -> str:
        raise web.HTTPError(403, "This needs Jupyter's login, or its token in an Authorization header.")

    def on_finish(self) -> None:
        if getattr(self, "_jupyter_current_user", None) and self.counts_as_activity:
            self.extension.note_activity()

    @property
    def counts_as_activity(self) -> bool:
        return True

    @property
    def cwd(self) -> str:
        return unquote(self.request.headers.get(CWD_HEADER, ""))

    def body(self, kind: type[T]) -> T:
        return requests.parse(kind, self.decode(self.request.body, "The request's body"))

    def decode(self, text: str | bytes, what: str) -> object:
        try:
            return json.loads(text)
        except (ValueError, RecursionError) as error:
            raise Failure("input", f"{what} is not valid JSON: {error}") from None

    def argument(self, name: str) -> str:
        if value := self.get_query_argument(name, ""):
            return value
        raise Failure("input", f"The query argument `{name}` is missing.")

    def flag(self, name: str) -> bool:
        return self.get_query_argument(name, "").lower() in ("1", "true", "yes")
