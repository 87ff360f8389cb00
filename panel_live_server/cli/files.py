"""Read code from a file, however its editor saved it."""

import re

from bs4 import UnicodeDammit


def read_code(data: bytes) -> str:
    """By its byte order mark, else as UTF-8, else as it declares, else as Windows saves it."""
    declared = [name.decode() for name in re.findall(rb"\A(?:.*\n)?[ \t]*#.*?coding[:=][ \t]*([-\w.]+)", data[:500])]
    return UnicodeDammit(data, user_encodings=["utf-8", *declared, "cp1252"]).unicode_markup or ""
