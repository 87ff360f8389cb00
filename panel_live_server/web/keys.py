"""View keys. Each is unguessable and opens one snippet's live page, and nothing else."""

import hmac
import time
from typing import Literal

Kind = Literal["link", "frame", "camera"]
"""A link key lasts until the token changes and works on loopback only. The others expire soon.
Share keys are not of this make: see `snippets/shares.py`."""

SHORT_LIFETIME = 600
_KINDS: dict[str, Kind] = {"l": "link", "f": "frame", "c": "camera"}


class Keys:
    def __init__(self, secret: str, token: str) -> None:
        # The token alone would do, but a key would then let its holder test guesses at a weak one.
        self._secret = hmac.digest(secret.encode(), token.encode(), "sha256")

    def make(self, kind: Kind, snippet_id: str) -> str:
        expiry = "" if kind == "link" else f"{int(time.time()) + SHORT_LIFETIME:x}"
        return self._signed(kind[0] + expiry, snippet_id)

    def kind_of(self, key: str, snippet_id: str) -> Kind | None:
        """None unless the key was made for this snippet and still holds."""
        claim = key.partition(".")[0]
        if not hmac.compare_digest(key.encode(), self._signed(claim, snippet_id).encode()):
            return None
        return None if claim[1:] and int(claim[1:], 16) < time.time() else _KINDS[claim[0]]

    def _signed(self, claim: str, snippet_id: str) -> str:
        return f"{claim}.{hmac.digest(self._secret, f'{claim}.{snippet_id}'.encode(), 'sha256')[:16].hex()}"
