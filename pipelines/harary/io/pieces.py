"""Cuts an input into pieces that can be read apart: whole files, row groups, or byte ranges of text.

A range of text is read as if it began with a row, and in the encoding that its own bytes show. `mended` then
checks that against the ranges before it, so the rows are always those of one pass through the file.
"""

import io
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from typing import Any, NamedTuple

import pyarrow as pa

from harary_kernels.runtime.device import CPU

from ..core.devices import worker_device
from ..core.errors import InputError
from ..core.options.reading import ReadOptions
from .edge_list import EdgeList, Place, Schema
from .formats import TABLES, Detection, detect, parquet, parse
from .formats.text.blocks import CutShort, TextFile
from .formats.text.dialect import Dialect
from .open import FileName, StoredFile, unpacked
from .open.ranges import FileRange, lines_within
from .packing import Facts, edge_list_of, facts_of, packed, with_facts
from .source import ROWS_TO_GO_BY, Source
from .table.folders import from_inside, with_folder_keys
from .table.joining import edge_tables, is_about_vertices, join_files
from .table.values import Mark, decimal_mark

BYTES_PER_ROW = 32  # for the size of a range of text
LEAST_BYTES_FOR_CUDF = 1 << 20


class Piece(NamedTuple):
    file: FileName
    span: range | None = None  # of the row groups, or of the bytes in which its lines start. None is all
    encoding: str | None = None  # that an earlier range has shown
    takes_sign: bool = False  # other row groups have shown that the weights do not stand for the signs


def first_detection(files: Sequence[FileName], options: ReadOptions) -> Detection | None:
    """How to parse the first of `files` that has enough rows to go by."""
    for name in (each for each in files if not is_about_vertices(each.name)):
        with suppress(InputError), Source.of(name) as source:  # the piece that holds a mistake reports it
            if source.estimate_rows() > ROWS_TO_GO_BY:
                file = next(unpacked(source.files[0]))
                return detect(TextFile(file, own := from_inside(file, options)), own)
    return None


def own_detection(name: FileName, options: ReadOptions, earlier: Detection | None) -> Detection | None:
    """How to parse all ranges of a file, or None if it has to be read from its start to its end."""
    with suppress(InputError), Source.of(name) as source:
        if (file := next(unpacked(source.files[0]))) is not source.files[0]:
            return None
        found = detect(text := TextFile(file, own := from_inside(file, options)), own, earlier)
        has_line_feeds = (
            b"\n" in file.head and b"\0" not in file.head and not getattr(found.schema, "counts", ())
        )
        is_text = has_line_feeds and "a\n".encode(text.encoding or "ascii").endswith(b"a\n")
        return (
            found
            if found.format in TABLES and found.schema and (is_text or found.format == "parquet")
            else None
        )
    return None


def bounds_of(name: FileName, rows: int, detection: Detection | None) -> tuple[pa.Table]:
    """The facts `bounds`: where to cut a file into pieces of about this many `rows`."""
    if detection and detection.format == "parquet":
        with Source.of(name) as source:
            return (with_facts(bounds=parquet.group_bounds(source.files[0], rows)),)
    count = round(name.size / (rows * BYTES_PER_ROW)) if detection else 0
    return (with_facts(bounds=[name.size * each // count for each in range(count + 1)] if count else []),)


def digest_of(name: FileName) -> tuple[pa.Table]:
    """The facts `digest` of a file that is read in ranges."""
    with Source.of(name) as source:
        return (with_facts(digest=source.files[0].digest.result().hex()),)


def read_piece(piece: Piece, options: ReadOptions, requested: str, detection: Detection | None) -> pa.Table:
    """The `packed` rows of `piece`, or the facts `error`. `detection` is its file's if it is a range."""
    is_large = piece.file.size >= LEAST_BYTES_FOR_CUDF or options.reader == "cudf"
    facts, device = Facts(), worker_device(requested) if is_large else CPU
    try:
        with Source.of(piece.file, detection) as source, device.pooled():
            (stored,), options = (
                source.files,
                source.with_reader(options, options.extra_columns, device, True),
            )
            facts["reader"] = options.reader
            if piece.span is None or detection is None:
                if is_about_vertices(stored.name):  # it counts in the checksum even if it has no edges
                    facts |= facts_of(*digest_of(piece.file))
                listed = source.read(options)
                facts["digest"] = stored.digest.result().hex()
            elif detection.format == "parquet":
                listed = _read_groups(piece, stored, options, detection.schema, facts)
            else:
                listed = _read_lines(piece, stored, options, detection, facts)
            return with_facts(packed(piece.file.name, listed), **facts)
    except CutShort:
        return with_facts(is_cut=True, **facts)
    except InputError as error:
        return with_facts(error=(error.source, error.cause, error.line), **facts)


def _read_groups(
    piece: Piece, stored: StoredFile, options: ReadOptions, schema: Schema, facts: Facts
) -> EdgeList:
    weight, given = schema.name_of(schema.columns.unused_weight), schema.columns
    schema = schema._replace(columns=given._replace(unused_weight=None) if piece.takes_sign else given)
    with stored.unhashed(piece.file.version) as stream:
        text = TextFile(FileRange(stored, stream), options)
        text.groups = piece.span
        listed = with_folder_keys(
            text.file, options, lambda own: parse(text, Detection("parquet", schema, own))
        )
    if weight and len(listed):
        facts["took_weights"] = listed.detected["columns"]["sign"] == weight
    return listed


def _read_lines(
    piece: Piece, stored: StoredFile, options: ReadOptions, detection: Detection, facts: Facts
) -> EdgeList:
    assert piece.span is not None
    with stored.unhashed(piece.file.version) as stream, stored.explaining(is_damage=False):
        data, facts["lines"] = lines_within(stream, piece.span)
    text = TextFile(FileRange(stored, io.BytesIO(data), len(data)), options)
    text.within_file(piece.span.start == 0, piece.span.stop == piece.file.size, piece.encoding)
    heading = detection.schema.last_heading_line if isinstance(detection.schema, Dialect) else 0
    if text.starts_file and not text.ends_file and facts["lines"] < max(heading, options.skip_lines or 0):
        raise CutShort
    try:
        return with_folder_keys(text.file, options, lambda own: parse(text, detection._replace(options=own)))
    finally:
        facts["encoding"] = text.encoding


def mended(read: Iterable[tuple[Piece, Facts]]) -> list[Piece]:
    """The pieces to read, given what was found in these. Raises the first error, if it is sure."""
    pieces, is_sure = list[Piece](), True
    for file, group in groupby(read, lambda each: each[0].file):
        lines, encoding, is_cut, took_weights, took_signs = 0, None, False, list[int](), False
        for piece, facts in group:
            if is_cut and piece.span and (before := pieces[-1].span):
                pieces[-1] = pieces[-1]._replace(span=range(before.start, piece.span.stop))
                is_cut = is_sure = False
                continue
            if encoding and facts.get("encoding") not in (None, encoding):
                piece, is_sure = piece._replace(encoding=encoding), False
            if "error" in facts and is_sure and not is_about_vertices(file.name):
                raise error_in(facts, lines)
            lines, encoding = lines + facts.get("lines", 0), encoding or facts.get("encoding")
            is_cut, took_signs = facts.get("is_cut", False), took_signs or facts.get("took_weights") is False
            took_weights += [len(pieces)] if facts.get("took_weights") else []
            pieces.append(piece)
        for at in took_weights if took_signs else ():
            pieces[at] = pieces[at]._replace(takes_sign=True)
    return pieces


def error_in(facts: Facts, lines_before: int = 0) -> InputError:
    source, cause, line = facts["error"]
    return InputError(source, cause, line and line + lines_before)


class Read(NamedTuple):
    """A piece that has been read."""

    name: str  # of its file
    facts: Facts
    lines_before: int  # in its file


def without_vertex_tables(pieces: Sequence[Read]) -> tuple[list[int], list[str]]:
    """Which `pieces` hold edges, and a warning for each table of vertices among the others."""
    found = EdgeList((), (), None)  # stands for the rows of each, and collects the warnings
    read = [error_in(each.facts, each.lines_before) if "error" in each.facts else found for each in pieces]
    names = dict(edge_tables([(piece.name, each) for piece, each in zip(pieces, read, strict=True)]))
    return [at for at, each in enumerate(pieces) if each.name in names], list(dict.fromkeys(found.warnings))


def joined(pieces: Sequence[Read], tables: Iterable[pa.Table], options: ReadOptions) -> EdgeList:
    """The rows of a `packed` table for each of the `pieces`, as one input."""
    files: list[tuple[str, EdgeList]] = []
    for name, group in groupby(zip(pieces, tables, strict=True), lambda each: each[0].name):
        read = [(piece.facts, edge_list_of(table, piece.lines_before)) for piece, table in group]
        listed = join_files([(name, each) for _, each in read])
        if len(read) > 1:
            marks: dict[str, Mark] = {
                kind: mark for _, each in reversed(read) for kind, mark in each.marks.items()
            }
            listed = replace(listed, detected=_of_all_ranges(name, listed.detected, marks, options))
            for encoding in [facts["encoding"] for facts, _ in read if facts.get("encoding")][:1]:
                listed.detected["encoding"] = encoding
        files.append((name, listed))
    listed = join_files(files)
    count = sum(each.detected.get("files", 1) for _, each in files)
    return replace(listed, detected=listed.detected | ({"files": count} if count > 1 else {}))


def _of_all_ranges(
    name: str, detected: dict[str, Any], marks: dict[str, Mark], options: ReadOptions
) -> dict[str, Any]:
    has_semicolons = detected.get("separator") == "semicolon"
    decimal = options.decimal or decimal_mark(marks, lambda line: Place(name, line), has_semicolons)
    return {key: each for key, each in detected.items() if key != "files"} | (
        {"decimal": decimal} if decimal else {}
    )
