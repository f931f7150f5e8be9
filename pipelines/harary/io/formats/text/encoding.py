"""Tells the encoding of text that does not name one."""

import json
import re
from itertools import islice

WESTERN = "cp1252"
OF_WINDOWS = (WESTERN, "cp1251", "gb18030", "cp932")
LINES_SAMPLED = 1000

# Three letters of another alphabet, or two of Shift JIS. Accents do not stand so close.
_NOT_LATIN = re.compile(rb"[\x80-\xff]{3}|[\x81-\x9f].[\x81-\x9f]")


def wide_encoding(head: bytes) -> str | None:
    """The kind of UTF-16 or UTF-32 that a file's first bytes show, if any."""
    found = json.detect_encoding(head)
    return None if found.startswith("utf-8") else found


def narrow_encoding(data: bytes) -> str:
    """UTF-8 if the first line that is not ASCII is so, or else a code page of Windows.

    chardet knows prose. It gets the distinct words without the digits and separators between them, and it is
    not asked about a few accents, which it often takes for Cyrillic.
    """
    lines = list(islice((line for line in data.splitlines() if not line.isascii()), LINES_SAMPLED))
    if not lines or is_utf8(lines[0]):
        return "utf-8"
    words = (word for line in lines for word in re.split(rb"[\0-/]+", line) if not word.isascii())
    sample = b" ".join(dict.fromkeys(words))
    if not _NOT_LATIN.search(sample):
        return WESTERN
    import chardet

    return str(chardet.detect(sample, include_encodings=OF_WINDOWS, compat_names=False)["encoding"])


def is_utf8(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True
