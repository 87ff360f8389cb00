"""What the magics leave in a notebook. It is saved and passed around, so it never holds a key or token."""

import base64
import html
from typing import Any

MIME_TYPE = "application/vnd.panel-live-server+json"


def view(snippet: dict[str, Any], png: bytes | None, height: int | None) -> dict[str, Any]:
    """JupyterLab draws the first form, live. Other front ends take the picture and the link."""
    name = snippet["name"] or "Visualization"
    link = snippet["url"]
    anchor = f'<a href="{html.escape(link)}" target="_blank">Open “{_text(name)}” live</a>'
    bundle: dict[str, Any] = {
        MIME_TYPE: {"id": snippet["id"], "name": snippet["name"], "height": height},
        "text/html": f'<div class="mathjax_ignore tex2jax_ignore">{anchor}</div>',
        "text/plain": f"{name}: {link}",
    }
    if png:
        bundle["image/png"] = base64.b64encode(png).decode()
        picture = (
            f'<img src="data:image/png;base64,{bundle["image/png"]}" alt="{html.escape(name)}" style="max-width: 100%">'
        )
        bundle["text/html"] = picture + bundle["text/html"]
    return bundle


def table(snippets: list[dict[str, Any]]) -> dict[str, Any]:
    if not snippets:
        return {"text/plain": "No snippets."}
    rows = [
        (each["id"][:8], each["created_at"][:16].replace("T", " "), each["status"], each["name"]) for each in snippets
    ]
    cells = "".join(
        f"<tr><td><code>{_text(id)}</code></td><td>{_text(when)}</td><td>{_text(status)}</td>"
        f'<td style="text-align: left"><a href="{html.escape(link)}" target="_blank">{_text(name or "Untitled")}</a>'
        "</td></tr>"
        for (id, when, status, name), link in zip(rows, (each["url"] for each in snippets), strict=True)
    )
    heading = '<tr><th>id</th><th>created (UTC)</th><th>status</th><th style="text-align: left">name</th></tr>'
    return {
        "text/html": f'<table class="mathjax_ignore tex2jax_ignore">{heading}{cells}</table>',
        "text/plain": "\n".join("  ".join(row) for row in rows),
    }


def _text(text: str) -> str:
    """A dollar in an element of its own starts no formula, also where the class above is not honoured."""
    return html.escape(text).replace("$", "<span>$</span>")
