"""Turn a live page into one HTML file, with its document and its library files inside."""

import base64
import posixpath
import re
from collections.abc import Mapping
from pathlib import Path

from . import assets, markup

NEEDS_PYTHON = "This is a saved copy. Widgets and other features that need Python will not respond."

_ASSET = r"\./assets/\w+/([^\"'?#\s]+)[^\"'\s]*"
_FONT = re.compile(r"""url\(["']?(?!data:|https?:|#)([^"'?#)]+\.(?:woff2|svg|png|gif))[^)]*\)""")


def page(live: str, document: str, folders: Mapping[str, str], title: str, note: str) -> str:
    def encoded(path: str) -> str:
        try:
            data = assets.locate(folders, path).read_bytes()
        except OSError:
            return ""
        if path.endswith(".css"):
            folder = posixpath.dirname(path)
            data = _FONT.sub(
                lambda url: f"url({inline(posixpath.normpath(f'{folder}/{url[1]}'))})", data.decode()
            ).encode()
        return base64.b64encode(data).decode()

    def inline(path: str) -> str:
        in_page.add(path)
        return f"data:{assets.media_type(path)};base64,{encoded(path)}"

    in_page: set[str] = set()
    attribute = re.compile(rf"""((?:src=|href=|from )["']){_ASSET}""")
    html = attribute.sub(lambda match: match[1] + inline(match[2]), live)
    # The document names a file once for each component that uses it, so these are put in as it loads.
    files = {
        match[1]: {"type": assets.media_type(match[2]), "data": encoded(match[2])}
        for match in re.finditer(f'"({_ASSET})"', document)
        if match[2] not in in_page or match[2].endswith(".css")
    }
    source = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    html = markup.with_title(markup.with_source(html, "docid", "exported"), title)
    return markup.with_head(html, markup.script(source, {"document": document, "files": files, "note": note}))
