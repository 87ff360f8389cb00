"""Read code from a file, however its editor saved it."""

from charset_normalizer import from_bytes

from ..errors import Failure


def read_code(data: bytes) -> str:
    text = from_bytes(data, threshold=1, cp_isolation=["utf_8", "utf_16", "utf_32", "cp1252"]).best()
    if text is None:
        raise Failure("input", "The file is not text. Save it as UTF-8.")
    return str(text)
