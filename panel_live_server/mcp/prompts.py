"""What the assistant is told, and how an operator changes it."""

import json
from collections.abc import Mapping
from pathlib import Path

from ..errors import Failure

SERVER_NAME = "Panel Live Server"
HEADER = "X-PLS-Screenshot-Prompt"
"""Carries a `pls mcp` client's own `screenshot` section, percent-encoded, to the server."""

INSTRUCTIONS = ("intro", "workflow", "file_policy", "library_selection", "rendering", "output", "errors")
SECTIONS = (*INSTRUCTIONS, "screenshot")


def text(name: str) -> str:
    return (Path(__file__).with_name("text") / f"{name}.md").read_text(encoding="utf-8").strip()


def load(path: str) -> dict[str, str]:
    """Every section, with the changes in the file, if one is given."""
    sections = {name: text(name) for name in SECTIONS}
    for name, change in _read(path).items() if path else ():
        if name not in sections:
            raise Failure("input", f"{path} has the unknown section {name!r}. Known: {', '.join(SECTIONS)}.")
        if isinstance(change, str):
            sections[name] = f"{change.strip()}\n{sections[name]}".strip()
        elif isinstance(change, dict) and change.keys() == {"replace"} and isinstance(change["replace"], str):
            sections[name] = change["replace"].strip()
        else:
            raise Failure("input", f'In {path}, {name!r} must be a string or {{"replace": text}}.')
    return sections


def instructions(sections: Mapping[str, str]) -> str:
    return "\n\n".join(filter(None, (sections[name] for name in INSTRUCTIONS)))


def _read(path: str) -> dict[str, object]:
    try:
        changes = json.loads(Path(path).expanduser().read_bytes())
    except (OSError, ValueError) as error:
        raise Failure("input", f"The prompts file {path} cannot be read: {error}") from None
    if not isinstance(changes, dict):
        raise Failure("input", f"The prompts file {path} must hold a JSON object of sections.")
    return changes
