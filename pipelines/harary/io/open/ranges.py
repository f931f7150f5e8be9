"""`FileRange`: some of a stored file, which a reader takes for a whole one."""

from typing import IO, cast

from .streams import InputFile, StoredFile


class FileRange(InputFile):
    """The `size` bytes of `stream`, or all of `whole`, under the name of `whole` and without a checksum."""

    def __init__(self, whole: StoredFile, stream: IO[bytes], size: int | None = None) -> None:
        super().__init__(whole.name, lambda: stream, cast(StoredFile, self))
        self.path, self.size = whole.path, whole.size if size is None else size


def lines_within(stream: IO[bytes], span: range) -> tuple[bytes, int]:
    """The lines of `stream` that start in `span`, and their number."""
    start, stop = (_line_start(stream, each) for each in (span.start, span.stop))
    stream.seek(start)
    data = stream.read(stop - start)
    returns = data.count(b"\r") - data.count(b"\r\n") - data.count(b"\r\r\n") if b"\r" in data else 0
    return data, data.count(b"\n") + returns


def _line_start(stream: IO[bytes], offset: int) -> int:
    """Where the first line from `offset` on starts."""
    stream.seek(max(offset - 1, 0))
    while offset and (chunk := stream.read(1 << 16)):
        if b"\n" in chunk:
            return stream.tell() - len(chunk) + chunk.index(b"\n") + 1
    return stream.tell()
