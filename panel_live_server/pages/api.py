"""The REST routes, as the person who opened the page."""

from http import HTTPStatus
from typing import Any

from ..client import Server
from ..errors import Failure

Record = dict[str, Any]


class Api:
    def __init__(self, url: str, deputy: str) -> None:
        self._server = Server(url, "", deputy)

    async def __call__(self, method: str, route: str, body: Record | None = None, **query: str | int) -> Record:
        answer: Record = (await self._server.arequest(method, f"api/{route}", params=query, json=body)).json()
        return answer

    async def stored(self, id: str) -> Record:
        """A snippet, with its code exactly as it was given."""
        try:
            return await self("GET", "snippet", id=id, raw=1)
        except Failure as failure:
            if failure.status == HTTPStatus.NOT_FOUND:  # The route's own advice is meant for an assistant.
                raise Failure.not_found("There is no such snippet. It may have been deleted.") from None
            raise

    async def frame(self, id: str) -> str:
        """The address of a snippet's live page. Its key is short-lived."""
        return str((await self("POST", "snippet/frame", id=id))["path"])
