"""Make pictures fit where they are going. These block, so call them on a thread."""

import io
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_SIDE = 2000
MAX_BYTES = 700_000
"""For all tiles together. With base64 and the text, a result stays under the 1 MB that chat hosts take."""
THUMBNAIL = (480, 320)
MIN_TRIMMED = (320, 120)
MARGIN = 12


def fit(pngs: list[bytes]) -> list[bytes]:
    """First give up colours, which a plot hardly shows, and only then pixels."""
    pictures = [_open(png) for png in pngs]
    scale = min(1, MAX_SIDE / max(pictures[0].size))
    if scale == 1 and sum(map(len, pngs)) <= MAX_BYTES:
        return pngs
    while True:
        pngs = [_save(_scaled(picture.convert("RGB"), scale).quantize(256, method=2)) for picture in pictures]
        if (size := sum(map(len, pngs))) <= MAX_BYTES:
            return pngs
        scale *= 0.95 * (MAX_BYTES / size) ** 0.5


def is_blank(png: bytes) -> bool:
    return _open(png).getcolors(1) is not None


def trim(png: bytes) -> bytes:
    return _save(_trimmed(png))


def thumbnail(png: bytes) -> bytes:
    picture = _trimmed(png)
    picture.thumbnail(THUMBNAIL)
    return _save(picture)


def _trimmed(png: bytes) -> "Image":
    """Without the empty page to the right of the content and below it."""
    from PIL import ImageChops

    picture = _open(png).convert("RGB")
    corner = picture.crop((picture.width - 1, picture.height - 1, *picture.size)).resize(picture.size)
    if content := ImageChops.difference(picture, corner).getbbox():
        right = min(picture.width, max(MIN_TRIMMED[0], content[2] + MARGIN))
        bottom = min(picture.height, max(MIN_TRIMMED[1], content[3] + MARGIN))
        picture = picture.crop((0, 0, right, bottom))
    return picture


def _scaled(picture: "Image", scale: float) -> "Image":
    return picture.resize((max(1, int(picture.width * scale)), max(1, int(picture.height * scale))))


def _open(png: bytes) -> "Image":
    from PIL import Image

    return Image.open(io.BytesIO(png))


def _save(picture: "Image") -> bytes:
    buffer = io.BytesIO()
    picture.save(buffer, "PNG")
    return buffer.getvalue()
