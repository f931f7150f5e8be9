"""Turns a file's bytes into blocks of whole lines in UTF-8, each line ended by one line feed."""

import codecs
import copy
import json
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ....core.errors import InputError
from ....core.options.reading import ReadOptions
from ...limits import MAX_LINE_BYTES
from ...open import InputFile

SMALL_BLOCK = 64 << 10
BYTE_ORDER_MARK = "\ufeff"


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

    def pieces(self, size: int) -> Iterator["Block"]:
        """This block as blocks of about `size` bytes."""
        start, line = 0, self.lines.start
        while start < len(self.data):
            end = self.data.index(b"\n", min(start + size, len(self.data)) - 1) + 1
            yield (piece := _block(self.data[start:end], line))
            start, line = end, piece.lines.stop


class TextFile:
    """A file as text. Without an option or a wide encoding, its first line that is not ASCII decides."""

    def __init__(self, file: InputFile, options: ReadOptions) -> None:
        self.file, self.name = file, file.name
        width = json.detect_encoding(file.head)
        self.encoding: str | None = options.encoding or (None if width.startswith("utf-8") else width)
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
        decoder, line = codecs.getincrementaldecoder(str(self.encoding))(), 1
        try:
            for chunk in self.file.chunks(size):
                yield (data := decoder.decode(chunk).encode(errors="surrogatepass"))
                line += data.count(b"\n")
            yield decoder.decode(b"", final=True).encode(errors="surrogatepass")
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):
                line += error.object[: error.start].decode(str(self.encoding), "replace").count("\n")
            raise InputError(self.name, f"is not {self.encoding} text; see --encoding", line) from None

    def _in_utf8(self, block: Block) -> Block:
        if self.encoding is None:
            from bs4 import UnicodeDammit

            first = next(line for line in block.data.split(b"\n") if not line.isascii())
            self.encoding = UnicodeDammit(first, ["utf-8", "cp1252", "latin-1"]).original_encoding
        if self.encoding == "utf-8":
            return block
        if not _is_only_cp1252(block.data):
            lines = zip(block.lines, block.data.split(b"\n"), strict=False)
            line = next(number for number, data in lines if not _is_only_cp1252(data))
            raise InputError(self.name, "is neither all UTF-8 nor all Windows-1252; give --encoding", line)
        return Block(block.data.decode("cp1252").encode(), block.lines)


def is_utf8(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True


def _is_only_cp1252(data: bytes) -> bool:
    """Whether `data` is Windows-1252, and has no letter that would be garbled because it is UTF-8."""
    return "\ufffd" not in data.decode("cp1252", "replace") and data.decode(errors="ignore").isascii()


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
