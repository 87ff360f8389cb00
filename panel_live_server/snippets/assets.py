"""The library files that a page refers to."""

import mimetypes
from collections.abc import Mapping
from pathlib import Path


def locate(folders: Mapping[str, str], path: str) -> Path:
    """The file for a path under `assets/<environment>/`. `folders` maps URL prefixes to folders."""
    if path == "favicon.ico":
        path = "static/extensions/panel/images/favicon.ico"
    prefix = max((each for each in folders if path.startswith(each)), key=len, default="")
    name = Path(path.removeprefix(prefix))
    # Judged by the name and not by where links lead, since installers link files in from their caches.
    if not prefix or name.anchor or ".." in name.parts or "\0" in path:
        raise FileNotFoundError(path)
    return Path(folders[prefix], name)


def media_type(path: str) -> str:
    """Some bundles are named only by their version, as `vega@6.1.2` is."""
    suffix = Path(path).suffix
    if suffix in (".js", ".mjs") or suffix[1:].isdigit():
        return "text/javascript"
    return "text/css" if suffix == ".css" else mimetypes.guess_type(path)[0] or "application/octet-stream"
