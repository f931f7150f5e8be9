"""Turns a file's bytes into blocks of whole lines in UTF-8, each line ended by one line feed."""

import codecs
import copy
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ....core.errors import InputError
from ....core.options.reading import ReadOptions
from ...limits import MAX_LINE_BYTES
from ...open import InputFile
from .encoding import WESTERN, narrow_encoding, wide_encoding

SMALL_BLOCK = 64 << 10
BYTE_ORDER_MARK = "\ufeff"

# What cannot be decoded goes on as a byte that is not UTF-8, so that its line is reported like any bad row.
codecs.register_error("harary.mark", lambda error: ("\udcff", getattr(error, "end", 0)))


class Block(NamedTuple):
    data: bytes
    lines: range  # their numbers, from 1

    def text_lines(self) -> list[str]:
        """The lines without their ends. A byte that is not UTF-8 becomes a lone surrogate."""
        text = self.data.decode(errors="surrogateescape")
        lines = text.split("\n")[:-1]
        return [line.lstrip(BYTE_ORDER_MARK) for line in lines] if BYTE_ORDER_MARK in text else lines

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
    """A file as text. Unless it is named or wide, the first block that is not ASCII shows the encoding."""

    def __init__(self, file: InputFile, options: ReadOptions) -> None:
        self.file, self.name = file, file.name
        self.encoding = options.encoding or wide_encoding(file.head)
        self._is_guessed = self.encoding is None
        self._skipped_lines = options.skip_lines or 0

    def blocks(self, size: int) -> Iterator[Block]:
        """Blocks of about `size` bytes, after the lines that the options skip. The first one is small."""
        line, rest = 1, b""
        chunks = self._chunks(size)
        while (chunk := next(chunks, None)) is not None or rest:
            data, rest = _whole_lines(rest, chunk)
            if len(rest) > MAX_LINE_BYTES:
                cause = f"the line is longer than the limit of {MAX_LINE_BYTES >> 20} MiB"
                raise InputError(self.name, cause, _block(data, line).lines.stop)
            block = _block(data, line)
            line = block.lines.stop
            if block.lines.start <= self._skipped_lines:
                _, block = block.cut(min(len(block.lines), self._skipped_lines + 1 - block.lines.start))
            if block.data:
                yield self._in_utf8(block) if self._is_guessed and not block.data.isascii() else block

    @cached_property
    def start(self) -> str:
        """The first lines, even if one of them is too long to be a row."""
        decoder = codecs.getincrementaldecoder(self.encoding or "utf-8")("replace")
        with suppress(UnicodeError):
            return decoder.decode(self.file.head).lstrip(BYTE_ORDER_MARK)
        return ""

    @cached_property
    def first_line(self) -> str:
        """The first line that is not blank, without the blanks around it."""
        return next((line.strip() for _, line in self.lines() if line.strip()), "")

    def after(self, line: int) -> "TextFile":
        """This file from the line after `line`."""
        rest = copy.copy(self)
        rest._skipped_lines = line
        return rest

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each line's number and text. Long runs of blank lines are left out."""
        for block in self.blocks(SMALL_BLOCK):
            if not block.data.isspace():
                yield from zip(block.lines, block.text_lines(), strict=True)

    def _chunks(self, size: int) -> Iterator[bytes]:
        if self._is_guessed or self.encoding == "utf-8":
            yield from self.file.chunks(size)
            return
        try:
            for text in codecs.iterdecode(self.file.chunks(size), str(self.encoding), "harary.mark"):
                yield text.encode(errors="surrogateescape")
        except UnicodeError:
            raise InputError(self.name, f"is not {self.encoding} text; see --encoding") from None

    def _in_utf8(self, block: Block) -> Block:
        self.encoding = self.encoding or narrow_encoding(block.data)
        if self.encoding == "utf-8":
            return block
        if self.encoding == WESTERN and _has_utf8(block.data):
            line = block.lines.start + list(map(_has_utf8, block.data.split(b"\n"))).index(True)
            raise InputError(self.name, "is neither all UTF-8 nor all Windows-1252; give --encoding", line)
        text = block.data.decode(self.encoding, "harary.mark")
        return Block(text.encode(errors="surrogateescape"), block.lines)


def _has_utf8(data: bytes) -> bool:
    return not data.decode(errors="ignore").isascii()


def _block(data: bytes, first_line: int) -> Block:
    line_count = int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n")))
    return Block(data, range(first_line, first_line + line_count))


def _whole_lines(rest: bytes, chunk: bytes | None) -> tuple[bytes, bytes]:
    """The whole lines of `rest` + `chunk`, and what is left over. No chunk means the end of the file."""
    if chunk is None:
        data, rest = rest + b"\n", b""
    else:
        # A return at the chunk's end is no place to cut: its feed may come with the next chunk.
        end = chunk.rfind(b"\n") + 1 or chunk.rfind(b"\r", 0, -2) + 1
        if end == 0:
            return b"", rest + chunk
        data, rest = b"".join((rest, memoryview(chunk)[:end])), chunk[end:]
    if b"\r" in data:
        # Two returns before a feed are what writing CRLF through a Windows text stream leaves.
        data = data.replace(b"\r\n", b"\n")
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data
    return data, rest
