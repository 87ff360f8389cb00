"""The snippet record."""

import re
import secrets
import unicodedata
import uuid
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Literal

Method = Literal["inline", "server"]
Status = Literal["pending", "success", "error"]

METHODS: dict[str, Method] = {
    "inline": "inline",
    "jupyter": "inline",
    "server": "server",
    "panel": "server",
    "pyodide": "server",
}


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


def new_id() -> str:
    return str(uuid.uuid4())


def new_seed() -> int:
    return secrets.randbits(32)


def slugify(name: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", name).lower()))[:80].rstrip("-")


@dataclass(frozen=True, kw_only=True)
class Snippet:
    code: str
    method: Method
    id: str = field(default_factory=new_id)
    slug: str = ""
    name: str = ""
    description: str = ""
    status: Status = "pending"
    error_message: str = ""
    execution_time: float | None = None
    requirements: tuple[str, ...] = ()
    extensions: tuple[str, ...] = ()
    draft: bool = False
    parent: str = ""
    cwd: str = ""
    kernel: str = ""
    values_id: str = ""
    """Names the values that it copied from a notebook, if any."""
    seed: int = field(default_factory=new_seed)
    created_at: str = field(default_factory=now)
    updated_at: str = field(default_factory=now)

    @property
    def version(self) -> tuple[object, ...]:
        """What a run must have been made from to stand for this snippet."""
        return (self.id, self.code, self.method, self.seed)
