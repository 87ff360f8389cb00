"""Small changes to a page that Panel wrote."""

import html
import json
import re


def with_title(page: str, title: str) -> str:
    if not title:
        return page
    untitled = re.sub(r"<title>.*?</title>", "", page, count=1, flags=re.S)
    return with_head(untitled, f"<title>{html.escape(title)}</title>")


def with_head(page: str, addition: str) -> str:
    """Put something before all else that the page loads. A custom template may have no head."""
    start = re.search(r"<head\b[^>]*>", page, re.I) or re.search(r"<!doctype[^>]*>", page, re.I)
    at = start.end() if start else 0
    return f'{page[:at]}<meta charset="utf-8">{addition}{page[at:]}'


def with_source(page: str, field: str, value: str) -> str:
    """Replace the token by which BokehJS would fetch the document."""
    return re.sub(r'"token":"[\w.-]+"', f'"{field}":"{value}"', page)


def script(source: str, config: object) -> str:
    safe = json.dumps(config).replace("<", r"\u003c")
    return f"<script>((config) => {{\n{source}}})({safe})</script>"
