"""Tells the encoding of text that does not name one."""

import re
from itertools import islice

ENCODINGS = "utf-8 utf-16 utf-16-le utf-16-be utf-32 utf-32-le utf-32-be cp1252 cp1251 gb18030 cp932"
LINES_SAMPLED = 1000
LATIN_START = b"source target sign "  # without a few plain words, chardet takes a lone accent for Cyrillic


def detect_encoding(data: bytes) -> str:
    """Text that starts as UTF-8 is taken as it is, so one damaged line is reported and garbles no other."""
    lines = list(islice((line for line in data.splitlines() if not line.isascii()), LINES_SAMPLED))
    if b"\0" not in data and all(map(is_utf8, lines[:1])):
        return "utf-8"
    import chardet

    # chardet knows prose, not tables, so it gets the distinct words. Only zero bytes show UTF-16 and UTF-32.
    words = (word for word in dict.fromkeys(re.split(rb"[\0-/:-?]+", b" ".join(lines))) if not word.isdigit())
    sample = data if b"\0" in data else LATIN_START + b",".join(words)
    found = chardet.detect(sample, include_encodings=ENCODINGS.split(), compat_names=False)
    return found["encoding"] or "utf-8"


def is_utf8(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True
