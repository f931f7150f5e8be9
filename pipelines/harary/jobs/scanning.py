"""`Scan`: an input that an executor has read in pieces. The rows stay where they were parsed."""

import hashlib
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate, groupby
from typing import Any

import numpy as np
import pyarrow as pa

from harary_kernels import __version__
from harary_kernels.runtime.device import GPU, Device

from ..core.devices import import_problem
from ..core.errors import InputError
from ..core.messages import progress
from ..core.options.reading import ReadOptions
from ..core.options.splitting import SplitOptions
from ..execution.executor import Executor
from ..execution.lazy import Lazy, itself
from ..graphs.building import build_sample
from ..graphs.logs import Log
from ..graphs.routing import Start
from ..graphs.surveying import Reading, outline_of, survey_of
from ..io import Source, pieces
from ..io.edge_list import EdgeList
from ..io.limits import MAX_BAD_ROWS
from ..io.objects import dask_frames
from ..io.packing import facts_of
from ..io.pieces import Piece, Read
from ..io.source import SAMPLED, joint_digest
from ..io.table.times import read_times
from ..storage.memo import Memo

LEAST_BYTES_PER_ROW = 2  # a shorter file than this allows has too few rows to be cut


class Scan:
    """Making this reads every piece that the `memo` does not know, and raises the input's first error."""

    def __init__(
        self,
        source: Source,
        options: ReadOptions,
        piece_rows: int,
        device: str,
        executor: Executor,
        memo: Memo,
    ) -> None:
        self.name, self.options, self.piece_rows, self.device = source.name, options, piece_rows, device
        self.executor, self.memo, self._settings = (
            executor,
            memo,
            repr((__version__, options, options.extra_columns)),
        )
        self._is_frame, self._warnings = not source.files, list[str]()
        read = self._read_frame(source.given) if self._is_frame else self._read_files(source)
        names, tables, outlines, marks = zip(*read, strict=True)
        every = list[Read]()
        for name, group in groupby(zip(names, map(facts_of, outlines), strict=True), lambda each: each[0]):
            facts = [each for _, each in group]
            every += map(
                Read,
                [name] * len(facts),
                facts,
                accumulate((each.get("lines", 0) for each in facts), initial=0),
            )
        kept, warnings = pieces.without_vertex_tables(every)
        self._warnings += warnings
        self.pieces = [every[at] for at in kept]
        self.tables, self.outlines, self.marks = (
            [each[at] for at in kept] for each in (tables, outlines, marks)
        )
        self.options = options.model_copy(update={"reader": "arrow"})  # the rows are on the host from here on
        self.reader = self.pieces[0].facts.get("reader", "arrow")

    @property
    def declares_vertices(self) -> bool:
        return any(each.facts["declares"] for each in self.pieces)

    def reading(self, split: SplitOptions) -> Reading:
        """How to understand every piece. Raises if the files differ, or times could mean two things."""
        listed, options = self.joined(self.outlines), self.options
        if not (options.time and len(listed)) or options.time_format:
            return Reading(options, split)
        column = listed.extra[options.extra_columns.index(options.time)]
        return Reading(options, split, read_times(column, None, listed.places(self.name)).form)

    def surveyed(self, reading: Reading, samples: list[pa.Table]) -> Iterator[pa.Table]:
        """The cells or the pairs of each piece, whose sample is added to `samples`."""
        calls = [
            (
                self._key("survey", mark, reading.split, reading.time_form, piece.lines_before),
                Lazy(survey_of, self.name, reading, piece.lines_before, inputs=[table]),
            )
            for piece, table, mark in zip(self.pieces, self.tables, self.marks, strict=True)
        ]
        for sample, found in self.ask("Surveying", calls):
            samples.append(sample)
            yield found

    def sample_log(self, samples: Sequence[pa.Table]) -> tuple[Log, list[Start], list[tuple[str, str]]]:
        """A log of the `samples` with the whole input's origin, where each piece starts, and the files."""
        facts, listed = list(map(facts_of, samples)), self.joined(samples, are_shifted=True)
        positions = [0, *accumulate(each["rows"] + len(each["skipped"]) for each in facts)]
        files = accumulate((len(each["files"]) for each in facts), initial=0)
        for place, cause, _ in listed.bad_rows[MAX_BAD_ROWS:][:1]:
            raise place.error(f"{cause}. That is past the limit of {MAX_BAD_ROWS:,} skipped rows")
        lacks_time = [at >= each["unparsed"] for each in facts for at in range(len(each["bad_rows"]))]
        listed.bad_rows = [
            listed.bad_rows[at] for at in np.argsort(lacks_time, kind="stable")
        ]  # as in one pass
        rows, unmapped = (sum(each[key] for each in facts) for key in ("rows", "unmapped"))
        log = build_sample(
            self.name, replace(listed, skipped=np.empty(0, np.int64)), self.options, rows, unmapped
        )
        origin = replace(
            log.origin, checksum=self.checksum, detected=log.origin.detected | {"reader": self.reader}
        )
        starts = list(map(Start, (each.lines_before for each in self.pieces), positions, files))
        return replace(log, origin=origin), starts, [tuple(file) for each in facts for file in each["files"]]

    def ask(self, task: str, calls: Sequence[tuple[str, Lazy]]) -> Iterator[Sequence[pa.Table]]:
        """The tables of each call in turn: from the memo if it has the key, or else from the executor."""
        found = self.executor.evaluate(lazy for key, lazy in calls if key not in self.memo)

        def in_turn() -> Iterator[Sequence[pa.Table]]:
            with progress(f"{task} {self.name}", len(calls), "pieces") as advance:
                for done, (key, _) in enumerate(calls, 1):
                    self.memo[key] = tables = self.memo[key] if key in self.memo else next(found)
                    advance(done)
                    yield tables

        return in_turn()

    def _key(self, *causes: object) -> str:
        return hashlib.sha256(repr((self._settings, causes)).encode(errors="backslashreplace")).hexdigest()[
            :32
        ]

    def joined(self, tables: Iterable[pa.Table], are_shifted: bool = False) -> EdgeList:
        """The pieces' `tables` as one input. Lines count from a piece's start, unless `are_shifted`."""
        read = [each._replace(lines_before=0) for each in self.pieces] if are_shifted else self.pieces
        listed = pieces.joined(read, tables, self.options)
        if self._is_frame:
            listed.detected.pop("files", None)
        return replace(listed, warnings=[*listed.warnings, *self._warnings])

    def _read_files(self, source: Source) -> list[tuple[str, Lazy, pa.Table, str]]:
        """For each piece: its file's name, its rows, its outline, and a mark that changes with its bytes."""
        files, options = [each.reference() for each in source.files], self.options
        unread = [each for each in files if self._key("seen", each) not in self.memo] or files
        first = Lazy(pieces.first_detection, unread[:SAMPLED], options)
        large = [each for each in files if each.size > LEAST_BYTES_PER_ROW * self.piece_rows]
        detections = {each: Lazy(pieces.own_detection, each, options, inputs=[first]) for each in large}
        calls = [
            (
                self._key("bounds", file, self.piece_rows),
                Lazy(pieces.bounds_of, file, self.piece_rows, inputs=[each]),
            )
            for file, each in detections.items()
        ]
        bounds = {
            file: facts_of(*found)["bounds"]
            for file, found in zip(large, self.ask("Cutting", calls), strict=True)
        }
        bounds = {file: each for file, each in bounds.items() if len(each) > 2}
        digests = self.ask(
            "Hashing", [(self._key("digest", each), Lazy(pieces.digest_of, each)) for each in bounds]
        )
        wanted = [
            Piece(file, span)
            for file in files
            for span in (map(range, bounds[file], bounds[file][1:]) if file in bounds else [None])
        ]
        tables, outlines, read = dict[Piece, Lazy](), dict[Piece, pa.Table](), list[Piece]()
        while read != wanted:
            new, read = [each for each in wanted if each not in tables], wanted
            for each in new:
                detection = detections[each.file] if each.span else first
                tables[each] = Lazy(pieces.read_piece, each, options, self.device, inputs=[detection])
            found = self.ask(
                "Reading",
                [(self._key(each), Lazy(outline_of, options, inputs=[tables[each]])) for each in new],
            )
            wanted = pieces.mended(
                (
                    each,
                    facts_of(outlines[each] if each in outlines else outlines.setdefault(each, *next(found))),
                )
                for each in read
            )
            deque(found, 0)
        for file in files:
            self.memo[self._key("seen", file)] = []
        own = {each.file: outlines[each] for each in read} | {
            file: each for file, (each,) in zip(bounds, digests, strict=True)
        }
        self.checksum = joint_digest([bytes.fromhex(facts_of(each)["digest"]) for each in own.values()])
        return [(each.file.name, tables[each], outlines[each], self._key(each)) for each in read]

    def _read_frame(self, given: Any) -> list[tuple[str, Lazy, pa.Table, str]]:
        """As `_read_files`, for the partitions of a Dask frame."""
        frame, executor, options = dask_frames.with_index(given), self.executor, self.options
        starts = (
            executor.of_partitions(each, partial(dask_frames.schema_of, options)) for each in frame.partitions
        )
        schema = next(
            filter(None, (next(executor.evaluate([Lazy(itself, inputs=each)])) for each in starts)), None
        )
        if schema is None:
            raise InputError(self.name, "has no edges")
        for columns in (schema.columns, schema.columns._replace(unused_weight=None)):
            read = partial(dask_frames.read_partition, options, schema._replace(columns=columns))
            tables = executor.of_partitions(frame, read)
            outlines = [
                each
                for (each,) in self.ask(
                    "Reading", [("", Lazy(outline_of, options, inputs=[each])) for each in tables]
                )
            ]
            facts = list(map(facts_of, outlines))
            if len({str(each["detected"]["columns"]) for each in facts if each.get("rows")}) < 2:
                break
            self._warnings += schema.warnings()  # the weights stand for the signs in some partitions only
        self.checksum = joint_digest([bytes.fromhex(each["digest"]) for each in facts])
        return [
            (dask_frames.name_of(at), *each, "") for at, each in enumerate(zip(tables, outlines, strict=True))
        ]


class Collected(Source):
    """The rows of a `Scan`, brought together in this process."""

    has_checksum, is_on_gpu = True, False

    def __init__(self, scan: Scan) -> None:
        super().__init__([], scan.name)
        self._scan = scan

    def checksum(self) -> str:
        return self._scan.checksum

    def with_reader(
        self, options: ReadOptions, by: Sequence[str], device: Device, is_piece: bool = False
    ) -> ReadOptions:
        """cuDF, where it has parsed the pieces, also numbers their rows."""
        is_cudf = device == GPU and self._scan.reader == "cudf" and not import_problem("pylibcudf")
        return self._scan.options.model_copy(update={"reader": "cudf" if is_cudf else "arrow"})

    def read(self, options: ReadOptions) -> EdgeList:
        scan = self._scan
        tables, scan.tables = (
            scan.executor.evaluate([Lazy(itself, inputs=[each]) for each in scan.tables]),
            [],
        )
        return scan.joined(tables)
