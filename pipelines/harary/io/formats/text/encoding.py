"""Tells the encoding of text that does not name one."""

import re
from itertools import groupby, islice

ENCODINGS = "utf-8 utf-16 utf-16-le utf-16-be utf-32 utf-32-le utf-32-be cp1252 cp1251 gb18030 cp932"
LINES_SAMPLED = 1000
LATIN_START = b"source target sign "  # without a few plain words, chardet takes a lone accent for Cyrillic


def detect_encoding(data: bytes) -> str:
    if data.isascii() and b"\0" not in data:
        return "utf-8"  # without the time that chardet takes to load
    import chardet

    sample = data if b"\0" in data else _words(data)  # zero bytes are what shows UTF-16 and UTF-32
    found = chardet.detect(sample, include_encodings=ENCODINGS.split(), compat_names=False)
    return found["encoding"] or "utf-8"


def _words(data: bytes) -> bytes:
    """The distinct words of the first lines that are not ASCII. chardet knows prose, and not tables.

    The sample ends where UTF-8 does, so that one damaged line is reported and does not garble the others.
    """
    lines = (line for line in data.splitlines() if not line.isascii())
    _, alike = next(groupby(lines, is_utf8), (True, ()))
    words = re.split(rb"[\0-/:-?]+", b" ".join(islice(alike, LINES_SAMPLED)))
    return LATIN_START + b",".join(word for word in dict.fromkeys(words) if not word.isdigit())


def is_utf8(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True
