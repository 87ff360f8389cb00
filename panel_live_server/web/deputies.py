"""Let the pages' kernel use the REST routes as the person who opened a page, without their token or cookies."""

import secrets
from typing import Any

from jupyter_server.auth.identity import IdentityProvider, User
from tornado.httputil import HTTPServerRequest
from traitlets import Instance

HEADER = "X-PLS-Deputy"
REMEMBERED = 500


class Vouched(IdentityProvider):
    """Stands in for Jupyter's login, for one request whose user is already known."""

    user = Instance(User)

    def get_user(self, handler: Any) -> User:
        return self.user

    def is_token_authenticated(self, handler: Any) -> bool:
        return True


class Deputies:
    """A deputy's key stays between the server and the kernel. The authorizer is still asked about each call."""

    def __init__(self) -> None:
        self._providers: dict[str, Vouched] = {}

    def appoint(self, user: User) -> str:
        key = next((key for key, each in self._providers.items() if each.user == user), secrets.token_hex(24))
        self._providers.pop(key, None)  # To the back of the queue.
        self._providers[key] = Vouched(user=user)
        if len(self._providers) > REMEMBERED:
            del self._providers[next(iter(self._providers))]
        return key

    def provider_for(self, request: HTTPServerRequest) -> IdentityProvider | None:
        return self._providers.get(request.headers.get(HEADER, ""))
