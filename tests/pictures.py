"""Ask simple questions of a PNG."""

import base64
import io

import numpy as np
from PIL import Image


def pixels(png):
    data = base64.b64decode(png) if isinstance(png, str) else png
    return np.asarray(Image.open(io.BytesIO(data)).convert("RGB")).astype(int)


def count(png, colour=(255, 0, 0)):
    return int((np.abs(pixels(png) - colour).sum(axis=2) < 60).sum())


def difference(first, second):
    """How many pixels visibly differ."""
    return int((np.abs(pixels(first) - pixels(second)).sum(axis=2) > 30).sum())
