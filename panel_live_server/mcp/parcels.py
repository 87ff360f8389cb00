"""Answers that are too large for one tool result, held while the App fetches the rest."""

import asyncio
import base64
import secrets

from ..errors import Failure

CHUNK_BYTES = 105_000
"""As base64 this stays under the 150,000 characters beyond which hosts cut a result or divert it to a file."""
LIFETIME = 120


def encoded(data: bytes) -> str:
    return base64.b64encode(data).decode()


class Parcels:
    def __init__(self) -> None:
        self._held: dict[str, bytes] = {}

    def first(self, data: bytes) -> dict[str, object]:
        answer: dict[str, object] = {"data": encoded(data[:CHUNK_BYTES]), "size": len(data)}
        if len(data) > CHUNK_BYTES:
            answer["parcel"] = name = secrets.token_hex(16)
            self._held[name] = data
            asyncio.get_running_loop().call_later(LIFETIME, self._held.pop, name)
        return answer

    def more(self, name: str, offset: int) -> dict[str, object]:
        if name not in self._held:
            raise Failure.not_found("That answer has expired. Ask for it again.")
        return {"data": encoded(self._held[name][offset : offset + CHUNK_BYTES])}
