"""Reads a delimited file by its `Dialect`: regular blocks on many threads, and what is left with care."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from itertools import islice

import pyarrow as pa

from harary_kernels.runtime.device import GPU

from ....core.messages import progress
from ....core.options.reading import ReadOptions
from ...edge_list import EdgeList, Schema
from ...table.collecting import Collector, RowBatch
from .block_parser import Parser, parse_with_arrow
from .blocks import SMALL_BLOCK, Block, CutShort, TextFile
from .count_line import with_counts
from .dialect import Dialect
from .records import Record, RecordSplitter
from .row_parser import read_records

ARROW_BLOCK = 8 << 20
CUDF_BLOCK = 128 << 20
MAX_THREADS = 8  # more would only wait for the one that reads the file

# An irregular block is cut up again and again, so that a rare odd line costs little.
SPLIT_INTO = 16
SMALLEST_BLOCK = 4 << 10


def read_delimited(text: TextFile, options: ReadOptions, dialect: Dialect) -> EdgeList:
    reader = _Reader(text, dialect, options)
    if options.reader == "cudf":
        reader.read_with_cudf()
    else:
        reader.read_blocks(parse_with_arrow, text.blocks(ARROW_BLOCK), arrow_threads())
    if not dialect.counts:
        return reader.finish()
    listed = with_counts(
        text.name, reader.finish(), dialect.counts, dialect.counts[0].line not in dialect.title_lines
    )
    return replace(listed, vertices=None) if options.bipartite else listed


def arrow_threads() -> int:
    return int(min(pa.cpu_count(), MAX_THREADS))


class _Reader:
    def __init__(self, text: TextFile, dialect: Dialect, options: ReadOptions) -> None:
        self._text, self._described = text, dialect.described()
        self._dialect = dialect if text.starts_file else dialect.without_heading()
        self._collector = Collector(text.name, options, Schema(dialect.names, dialect.columns))
        self._splitter = RecordSplitter(dialect.syntax)

    def read_blocks(self, parse: Parser, blocks: Iterable[Block], threads: int) -> None:
        dialect, values = self._dialect, self._collector.values
        blocks = _heading_apart(blocks, dialect.last_heading_line)
        with progress(f"Reading {self._text.name}", None, "lines") as advance:
            for block, batch in _in_order(lambda block: parse(block, dialect, values), blocks, threads):
                self._add(block, batch)
                advance(block.lines.stop - 1)

    def read_with_cudf(self) -> None:
        from ...gpu.plain_file import parse_plain_file
        from ...gpu.text import parse_block

        parse, blocks = GPU.bound(parse_block), self._text.blocks(CUDF_BLOCK)
        first = list(islice(blocks, 1))
        self.read_blocks(parse, first, threads=1)
        batches = None
        lines_read = first[0].lines.stop - 1 if first else 0
        if first and lines_read >= self._dialect.last_heading_line and not self._splitter.inside_quotes:
            batches = parse_plain_file(self._text, lines_read, self._dialect, self._collector.values)
        if batches is None:
            self.read_blocks(parse, blocks, threads=1)
        for batch in batches or ():
            self._collector.add_batch(batch)

    def finish(self) -> EdgeList:
        if self._splitter.inside_quotes and not self._text.ends_file:
            raise CutShort
        self._add_records(self._splitter.split([], final=True))
        self._collector.is_whole = self._text.starts_file and self._text.ends_file
        listed = self._collector.finish(**self._described)
        listed.positions = self._dialect.columns.used
        listed.warnings[:0] = self._dialect.warnings
        return listed

    def _add(self, block: Block, batch: RowBatch | None) -> None:
        # A block that starts inside a quoted field only seems regular.
        if batch is not None and not self._splitter.inside_quotes:
            self._collector.add_batch(batch)
        elif not block.data.strip(b" \t\n") and not self._splitter.inside_quotes:
            self._collector.counts["empty_rows"] += len(block.lines)
        elif len(smaller := list(block.split(max(len(block.data) // SPLIT_INTO, SMALLEST_BLOCK)))) > 1:
            for each in smaller:
                self._add(each, parse_with_arrow(each, self._dialect, self._collector.values))
        else:
            self._add_records(self._splitter.split(block.numbered_lines(), final=False))

    def _add_records(self, records: Iterable[Record]) -> None:
        read_records(self._text.name, records, self._dialect, self._collector)


def _heading_apart(blocks: Iterable[Block], last_heading_line: int) -> Iterator[Block]:
    """`blocks`, cut after the heading so that the rows below it can take the fast path."""
    for block in blocks:
        if last_heading_line in block.lines[:-1]:
            yield from block.cut(last_heading_line + 1 - block.lines.start)
        else:
            yield block


def _in_order(
    parse: Callable[[Block], RowBatch | None], blocks: Iterable[Block], threads: int
) -> Iterator[tuple[Block, RowBatch | None]]:
    """Each block with its result. Only a few blocks are in memory at once."""
    waiting: deque[tuple[Block, Future[RowBatch | None]]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for block in blocks:
            if not waiting and len(block.data) <= SMALL_BLOCK:  # sooner parsed than a thread is started
                yield block, parse(block)
                continue
            waiting.append((block, pool.submit(parse, block)))
            while waiting and (len(waiting) > 2 * threads or waiting[0][1].done()):
                oldest, result = waiting.popleft()
                yield oldest, result.result()
        for block, result in waiting:
            yield block, result.result()
