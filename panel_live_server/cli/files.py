"""Read code from a file, however its editor saved it."""

from bs4 import UnicodeDammit


def read_code(data: bytes) -> str:
    """By its byte order mark, else as UTF-8, else as Windows saves it."""
    return UnicodeDammit(data, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
