"""The REST routes, as the person who opened the page."""

from typing import Any

from ..client import Server

Record = dict[str, Any]


class Api:
    def __init__(self, url: str, deputy: str) -> None:
        self._server = Server(url, "", deputy)

    async def __call__(self, method: str, route: str, body: Record | None = None, **query: str | int) -> Record:
        answer: Record = (await self._server.arequest(method, f"api/{route}", params=query, json=body)).json()
        return answer

    async def frame(self, id: str) -> str:
        """The address of a snippet's live page. Its key is short-lived."""
        return str((await self("POST", "snippet/frame", id=id))["path"])
