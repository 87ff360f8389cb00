"""Secrets that are made once and kept in a file that only their owner can read."""

import contextlib
import os
import secrets
import tempfile
from pathlib import Path


def secret(path: Path) -> str:
    if not path.exists():
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            draft = Path(folder, "secret")
            draft.touch(mode=0o600)
            draft.write_text(secrets.token_hex(24))
            # A link appears whole or not at all, so of two processes that race, both get the winner's.
            with contextlib.suppress(FileExistsError):
                os.link(draft, path)
    if text := path.read_text().strip():
        return text
    raise OSError(f"{path} is empty. Delete it, and a new secret will be made.")
