"""Make, list and revoke secret MCP URLs, and let their holders in at the MCP endpoint alone."""

from dataclasses import asdict

from jupyter_server.auth.decorator import authorized
from jupyter_server.auth.identity import IdentityProvider, User
from tornado.web import authenticated

from ..errors import Failure
from ..service import requests
from .base import ApiHandler
from .deputies import Vouched
from .mcp import McpHandler


class ConnectorsHandler(ApiHandler):
    @authenticated
    @authorized
    async def get(self) -> None:
        self.reply({"connectors": [asdict(each) for each in await (await self.extension.core()).connectors.find()]})

    @authenticated
    @authorized("execute")
    async def post(self) -> None:
        name = self.body(requests.Describe).name or ""
        made, secret = await (await self.extension.core()).connectors.add(name, self.current_user.username)
        # In the query and under this name, Jupyter's and the hub's logs leave it out.
        self.reply({**asdict(made), "url": f"{self.public_url}mcp?key={secret}"})

    @authenticated
    @authorized
    async def delete(self) -> None:
        if not await (await self.extension.core()).connectors.remove(self.argument("id")):
            raise Failure.not_found("There is no connector with that id.")
        self.reply({"id": self.argument("id"), "revoked": True})


class ConnectorMcpHandler(McpHandler):
    _maker: IdentityProvider | None = None

    @property
    def identity_provider(self) -> IdentityProvider:
        return self._maker or super().identity_provider

    async def prepare(self) -> None:  # type: ignore[override]
        if secret := self.get_query_argument("key", ""):
            for connector in await (await self.extension.core()).connectors.find(secret):
                self._maker = Vouched(user=User(connector.username))
        await super().prepare()
