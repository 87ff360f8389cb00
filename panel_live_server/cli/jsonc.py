"""Set one entry in a JSON file that may have comments and trailing commas, and keep every other character."""

import json
import re
from typing import Any

_TOKEN = re.compile(r'(?P<skip>\s+|//[^\n]*|/\*.*?\*/)|"(?:\\.|[^"\\])*"|[^\s{}\[\]:,"/]+|.', re.S)


def loads(text: str) -> Any:
    """Raises `ValueError` for anything but JSON with comments and trailing commas."""
    tokens = _tokens(text)
    plain = list(re.sub(r"[^\n]", " ", text))  # Blanks keep an error's line and column right.
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        if not (token[0] == "," and following and following[0] in "]}"):
            plain[token.start() : token.end()] = token[0]
    return json.loads("".join(plain)) if tokens else {}


def with_entry(text: str, section: str, name: str, value: object) -> str:
    """`text` with `value` at `[section][name]`."""
    content = loads(text)
    if not isinstance(content, dict) or not isinstance(content.get(section, {}), dict):
        raise ValueError(f"it must be an object, and so must its {section!r}")
    if not _tokens(text):
        text += "{\n}\n" if not text.strip() else "\n{\n}\n"
    tokens = _tokens(text)
    if section not in content:
        return _with_member(text, tokens, 0, section, {name: value}, depth=1)
    return _with_member(text, tokens, _members(tokens, 0)[section][0], name, value, depth=2)


def _tokens(text: str) -> list[re.Match[str]]:
    return [token for token in _TOKEN.finditer(text) if not token["skip"]]


def _members(tokens: list[re.Match[str]], opening: int) -> dict[str, tuple[int, int]]:
    """The first and last token of each value in the object that starts at `opening`."""
    members, at = {}, opening + 1
    while tokens[at][0] != "}":
        end, depth = at + 2, 0
        while depth := depth + (tokens[end][0] in ("{", "[")) - (tokens[end][0] in ("}", "]")):
            end += 1
        members[json.loads(tokens[at][0])] = (at + 2, end)
        at = end + 1 + (tokens[end + 1][0] == ",")
    return members


def _with_member(text: str, tokens: list[re.Match[str]], opening: int, name: str, value: object, depth: int) -> str:
    indent = found[1] if (found := re.search(r'\n([ \t]+)"', text)) else "  "
    line_break = "\r\n" if "\r\n" in text else "\n"
    written = json.dumps(value, indent=indent, ensure_ascii=False).replace("\n", line_break + indent * depth)
    members = _members(tokens, opening)
    if name in members:
        first, last = members[name]
        return text[: tokens[first].start()] + written + text[tokens[last].end() :]
    # In front, where no comment or comma of the user's has to move.
    at = tokens[opening].end()
    ending = "," if members else line_break + indent * (depth - 1) if text[at] == "}" else ""
    return f"{text[:at]}{line_break}{indent * depth}{json.dumps(name)}: {written}{ending}{text[at:]}"
