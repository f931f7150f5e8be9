"""Turns a file's bytes into blocks of whole lines in UTF-8, each line ended by one line feed."""

import codecs
import copy
from collections.abc import Iterator
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from ....core.errors import InputError
from ....core.options.reading import ReadOptions
from ...limits import MAX_LINE_BYTES
from ...open import InputFile
from .encoding import detect_encoding, is_utf8

SMALL_BLOCK = 64 << 10
BYTE_ORDER_MARK = "\ufeff"

# What cannot be decoded goes on as a byte that is not UTF-8, so that its line is reported like any bad row.
codecs.register_error("harary.mark", lambda error: ("\udcff", getattr(error, "end", 0)))


class CutShort(Exception):
    """A range of a file ends within a row or the heading, and so has to be read with the next."""


class Block(NamedTuple):
    data: bytes
    lines: range  # their numbers, from 1

    def numbered_lines(self) -> Iterator[tuple[int, str]]:
        """Each line's number, and its text without the end. A byte that is not UTF-8 becomes a surrogate."""
        lines = self.data.decode(errors="surrogateescape").split("\n")[:-1]
        return zip(self.lines, (line.lstrip(BYTE_ORDER_MARK) for line in lines), strict=True)

    def cut(self, line_count: int) -> tuple["Block", "Block"]:
        """The first `line_count` lines, and the others."""
        rest = self.data.split(b"\n", line_count)[-1]
        first = self.data[: len(self.data) - len(rest)]
        return Block(first, self.lines[:line_count]), Block(rest, self.lines[line_count:])

    def split(self, size: int) -> Iterator["Block"]:
        """This block as blocks of about `size` bytes."""
        start, line = 0, self.lines.start
        while start < len(self.data):
            end = self.data.index(b"\n", min(start + size, len(self.data)) - 1) + 1
            yield (block := _block(self.data[start:end], line))
            start, line = end, block.lines.stop


class TextFile:
    """A file as text. Unless the options name its encoding, the first chunk that is not ASCII shows it."""

    def __init__(self, file: InputFile, options: ReadOptions) -> None:
        self.file, self.name, self.encoding = file, file.name, options.encoding
        self._skipped_lines, self._is_guessed = options.skip_lines or 0, options.encoding is None
        self.starts_file = self.ends_file = True
        self.groups: range | None = None  # if it is Parquet after all: the row groups to read, or all

    def within_file(self, starts: bool, ends: bool, encoding: str | None) -> None:
        """Take it for a range of a longer file, whose earlier ranges may have shown the `encoding`."""
        self.starts_file, self.ends_file, self.encoding = starts, ends, self.encoding or encoding
        self._skipped_lines *= starts

    def blocks(self, size: int) -> Iterator[Block]:
        """Blocks of about `size` bytes, after the lines that the options skip. The first one is small."""
        line, rest = 1, b""
        for chunk in chain(self._with_line_feeds(size), [None]):
            if chunk is None:
                chunk = b"\n" if rest else b""
            end = chunk.rfind(b"\n") + 1
            block = _block(b"".join((rest, memoryview(chunk)[:end])) if end else b"", line)
            line, rest = block.lines.stop, chunk[end:] if end else rest + chunk
            if len(rest) > MAX_LINE_BYTES:
                cause = f"the line is longer than the limit of {MAX_LINE_BYTES >> 20} MiB"
                raise InputError(self.name, cause, line)
            if block.lines.start <= self._skipped_lines:
                _, block = block.cut(min(len(block.lines), self._skipped_lines + 1 - block.lines.start))
            if self._is_guessed and self.encoding in ("cp1252", "cp1251"):
                self._refuse_utf8(block)
            if block.data:
                yield block

    @cached_property
    def start(self) -> str:
        """The first lines, even if one of them is too long to be a row."""
        return next(self._with_line_feeds(SMALL_BLOCK), b"").decode(errors="replace").lstrip(BYTE_ORDER_MARK)

    @cached_property
    def first_line(self) -> str:
        return next(self.filled_lines(), (0, ""))[1]

    def after(self, line: int) -> "TextFile":
        """This file from the line after `line`."""
        rest = copy.copy(self)
        rest._skipped_lines = line
        return rest

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each line's number and text. Long runs of blank lines are left out."""
        for block in self.blocks(SMALL_BLOCK):
            if not block.data.isspace():
                yield from block.numbered_lines()

    def filled_lines(self, comments: str = "") -> Iterator[tuple[int, str]]:
        """The lines that are not blank and start with none of `comments`, without the blanks around them."""
        return ((number, line.strip()) for number, line in self.lines() if line.strip()[:1] not in comments)

    def _refuse_utf8(self, block: Block) -> None:
        """A code page of single bytes decodes anything, so lines of UTF-8 would turn into other ids."""
        for number, line in () if block.data.isascii() else block.numbered_lines():
            stored = b"" if line.isascii() else line.encode(str(self.encoding), "replace")
            if not stored.isascii() and is_utf8(stored):
                raise InputError(
                    self.name, f"is neither all UTF-8 nor all {self.encoding}; give --encoding", number
                )

    def _with_line_feeds(self, size: int) -> Iterator[bytes]:
        held = b""  # returns whose feed may come with the next chunk
        for chunk in self._in_utf8(size):
            if held or b"\r" in chunk:
                chunk = held + chunk
                held = chunk[-2:][len(chunk[-2:].rstrip(b"\r")) :]
                chunk = chunk.removesuffix(held)
                for end in (b"\r\r\n", b"\r\n", b"\r"):  # a Windows text stream doubles the return of CRLF
                    chunk = chunk.replace(end, b"\n")
            yield chunk

    def _in_utf8(self, size: int) -> Iterator[bytes]:
        chunks = self.file.chunks(size)
        for chunk in chunks:
            if self.encoding is None and (
                not chunk.isascii() or (self.starts_file and b"\0" in self.file.head)
            ):
                chunk += next(chunks, b"")  # it may have ended within its first such word
                self.encoding = detect_encoding(chunk)
            if self.encoding is None or self.encoding == "utf-8":
                yield chunk
                continue
            try:
                for text in codecs.iterdecode(chain([chunk], chunks), self.encoding, "harary.mark"):
                    yield text.encode(errors="surrogateescape")
            except UnicodeError:
                raise InputError(self.name, f"is not {self.encoding} text; see --encoding") from None


def _block(data: bytes, first_line: int) -> Block:
    line_count = int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n")))
    return Block(data, range(first_line, first_line + line_count))
