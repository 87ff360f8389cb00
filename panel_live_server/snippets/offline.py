"""Turn a live page into one HTML file, with its document and its library files inside."""

import base64
import posixpath
import re
from collections.abc import Mapping
from pathlib import Path

from . import assets, markup

NEEDS_PYTHON = "This is a saved copy. Widgets and other features that need Python will not respond."

_ASSET = r"\./assets/\w+/([^\"'?#\s]+)[^\"'\s]*"
_IN_TAG = re.compile(rf"""((?:src=|href=|from )["']){_ASSET}""")
_FONT = re.compile(r"""url\(["']?(?!data:|https?:|#)([^"'?#)]+\.(?:woff2|svg|png|gif))[^)]*\)""")


def page(live: str, document: str, folders: Mapping[str, str], title: str, note: str) -> str:
    html, scripts = with_files_inside(live, folders)
    # The document names a file once for each component that uses it, so these are put in as it loads.
    named = {url: path for url, path in re.findall(f'"({_ASSET})"', document) if path not in scripts}
    files = {url: {"type": assets.media_type(path), "data": _encoded(folders, path)} for url, path in named.items()}
    source = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    html = markup.with_title(markup.with_source(html, "docid", "exported"), title)
    return markup.with_head(html, markup.script(source, {"document": document, "files": files, "note": note}))


def with_files_inside(html: str, folders: Mapping[str, str]) -> tuple[str, set[str]]:
    """The page with data URLs in its tags, and the scripts that it therefore need not load again."""
    scripts = {path for _, path in _IN_TAG.findall(html) if not path.endswith(".css")}
    return _IN_TAG.sub(lambda match: match[1] + _data_url(folders, match[2]), html), scripts


def _data_url(folders: Mapping[str, str], path: str) -> str:
    return f"data:{assets.media_type(path)};base64,{_encoded(folders, path)}"


def _encoded(folders: Mapping[str, str], path: str) -> str:
    def inside(url: re.Match[str]) -> str:
        return f"url({_data_url(folders, posixpath.normpath(posixpath.join(path, '..', url[1])))})"

    try:
        data = assets.locate(folders, path).read_bytes()
    except OSError:
        return ""
    return base64.b64encode(_FONT.sub(inside, data.decode()).encode() if path.endswith(".css") else data).decode()
