"""The files of values that were copied from notebooks. They lie beside the database. These block."""

import contextlib
import json
import re
import secrets
import time
import zipfile
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from ..errors import Failure

FORMAT = 1
UNCLAIMED_LIFETIME = 3600


@dataclass(frozen=True)
class Contents:
    names: tuple[str, ...] = ()
    imports: tuple[str, ...] = ()


class Values:
    def __init__(self, database: Path) -> None:
        self.folder = database.with_name(f"{database.name}.values")

    def new_id(self) -> str:
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise Failure.unavailable(f"Notebook values cannot be stored: {error}") from None
        return secrets.token_hex(16)

    def path(self, id: str) -> Path:
        if not re.fullmatch(r"[0-9a-f]{32}", id):
            raise Failure("input", "`values` is not an id of stored values.")
        return self.folder / f"{id}.zip"

    def contents(self, id: str) -> Contents:
        if not id:
            return Contents()
        try:
            with zipfile.ZipFile(self.path(id)) as archive:
                contents = json.loads(archive.read("contents.json"))
        except (OSError, zipfile.BadZipFile, KeyError) as error:
            raise Failure(
                "notebook", f"The values that were copied from the notebook cannot be read: {error}"
            ) from None
        if contents["format"] > FORMAT:
            raise Failure("notebook", "These values were stored by a newer release. Upgrade to use them.")
        return Contents(tuple(contents["names"]), tuple(contents["imports"]))

    def remove(self, id: str) -> None:
        self.path(id).unlink(missing_ok=True)

    def sweep(self, in_use: Collection[str]) -> None:
        """A young file may belong to a call that is still running."""
        for path in self.folder.glob("*.zip"):
            with contextlib.suppress(OSError):
                if path.stem not in in_use and time.time() - path.stat().st_mtime > UNCLAIMED_LIFETIME:
                    path.unlink()
