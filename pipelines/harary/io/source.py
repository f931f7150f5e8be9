"""`Source`: one input, which is opened once for its size, its format, its rows and its checksum."""

import hashlib
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Self, TypeVar

from harary_kernels.runtime.device import CPU, GPU, Device

from ..core.devices import INSTALL_HINT, import_problem
from ..core.errors import InputError, UsageError
from ..core.graph import SignedGraph
from ..core.options.reading import ReadOptions
from ..core.paths import is_location, name_of
from .edge_list import EdgeList
from .formats import Detection, arrays, check_file, detect, parquet, parse
from .formats.text.blocks import TextFile
from .formats.text.reader import arrow_threads
from .limits import MAX_DECLARED_ISOLATED_VERTICES, MAX_ROWS
from .objects.importing import count_rows, kind_of, read_object
from .open import FileName, InputFile, StoredFile, natural_order, stored_files, unpacked
from .table.folders import from_inside, with_folder_keys
from .table.joining import edge_tables, is_about_vertices, join_files
from .table.keys import checked

# Arrow parses about this many rows, on each of its threads, while libcudf starts and does so.
ROWS_PER_THREAD_FOR_CUDF = 1_000_000
# The peak memory of reading, for each row: at least, and if any row is dropped or merged.
LEAST_BYTES_PER_ROW = 29
LIKELY_BYTES_PER_ROW = 46
BYTES_PER_STORED_ROW = 8
ESTIMATE_ERROR = 3  # times. A text file's first rows may be much shorter than the rest
SAMPLED = 8  # files of an input, or inputs of a comparison, that stand for all
ROWS_TO_GO_BY = 3  # in a file whose detection is to serve the next
SAMPLED_BYTES = 1 << 20
ALWAYS_SMALL_BYTES = 16 << 20  # an input this short is read sooner than its size is judged

Item = TypeVar("Item")


class Source:
    """A path, a glob, a folder, an object in memory, or a graph that is already read. It is read once."""

    def __init__(self, given: Any, name: str | None = None) -> None:
        self.given, self._name, self._hasher = given, name, ThreadPoolExecutor(1)
        self._rows: int | None = None
        self._isolated, self._stays_closed = 0, False
        self._detection: Detection | None = None  # of an earlier file
        self.files = stored_files(given, self._hasher) if is_location(given) else []

    @classmethod
    def of(cls, file: FileName, earlier: Detection | None = None) -> "Source":
        """One file of an input that another process has listed. `earlier` is another file's detection."""
        source = cls([])
        source.given, source.files, source._detection = file.name, [file.open(source._hasher)], earlier
        return source

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        for file in self.files:
            file.close()
        self._hasher.shutdown(cancel_futures=True)

    @property
    def name(self) -> str:
        return name_of(self.given) if self.files else self._name or kind_of(self.given)

    @property
    def has_checksum(self) -> bool:
        return bool(self.files)

    @property
    def is_on_gpu(self) -> bool:
        if isinstance(self.given, SignedGraph):
            return self.given.device == GPU
        return not self.files and kind_of(self.given) in ("cuDF frame", "cuGraph graph")

    def estimate_rows(self) -> int:
        """About how many rows there are, judging by the starts of a few files."""
        if not self.files:
            return self.given.edge_count if isinstance(self.given, SignedGraph) else count_rows(self.given)
        if self._rows is None:
            sampled = sample_of(self.files)
            all_bytes, sampled_bytes = (sum(file.size for file in each) for each in (self.files, sampled))
            self._rows = sum(map(_estimate_rows_of, sampled)) * all_bytes // max(sampled_bytes, 1)
        return self._rows

    def judge_by_size(self) -> None:
        """Have `estimate_rows` go by the files' sizes alone, and open none."""
        self._rows, self._stays_closed = sum(file.size for file in self.files) // BYTES_PER_STORED_ROW, True

    def least_bytes(self) -> int:
        """Memory without which it surely cannot be read."""
        if self._stays_closed or sum(file.size for file in self.files) < ALWAYS_SMALL_BYTES:
            return 0
        is_counted = len(self.files) <= SAMPLED and all(map(parquet.is_parquet, self.files))
        return (
            LEAST_BYTES_PER_ROW * min(self.estimate_rows(), MAX_ROWS) // (1 if is_counted else ESTIMATE_ERROR)
        )

    def likely_bytes(self) -> int:
        """About the peak memory of reading it, or 0 if its size has not been judged."""
        return LIKELY_BYTES_PER_ROW * (self._rows or 0)

    def read_ahead(self) -> None:
        """Go on with the first file in the background until `read` is called, as while a GPU starts."""
        for file in self.files[:1]:
            file.read_ahead()

    def check(self, options: ReadOptions, by: Sequence[str] = ()) -> dict[str, Any]:
        """What the start shows, without reading the rest."""
        if not self.files:
            return {"format": kind_of(self.given)}
        tables = (file for stored in self.files for file in unpacked(stored))
        file = next((each for each in tables if not is_about_vertices(each.name)), None)
        file = file or next(unpacked(self.files[0]))
        return check_file(file, from_inside(file, with_keys(options, by)))

    def checksum(self) -> str:
        """The SHA-256 of one file, or of several files' digests in their order."""
        return joint_digest([file.digest.result() for file in self.files])

    def each(self, read: Callable[[InputFile], Item]) -> list[tuple[str, Item]]:
        """The name of each file and archive member, in natural order, and what `read` makes of it."""
        items = []
        for stored in self.files:
            found = {file.name: read(file) for file in unpacked(stored)}
            items += [(name, found[name]) for name in sorted(found, key=natural_order)]
            stored.digest  # noqa: B018  # goes on in the background
        return items

    def read(self, options: ReadOptions) -> EdgeList:
        """All rows, given the options that `with_reader` has chosen."""
        if not self.files:
            return checked(self.name, read_object(self.given, options), options)

        def read_part(file: InputFile) -> EdgeList | InputError:
            try:
                return self._read_file(file, options)
            except InputError as error:
                if is_about_vertices(file.name):  # the names of the other files will tell
                    return error
                raise

        return join_files(edge_tables(self.each(read_part)))

    def read_each(
        self, options: ReadOptions, build: Callable[[str, EdgeList, ReadOptions], Item]
    ) -> list[Item]:
        """What `build` makes of the rows of each file and archive member, which may hold several graphs."""
        chosen = with_keys(options, ())
        built = self.each(lambda file: build(file.name, self._read_file(file, chosen, several=True), chosen))
        return [item for _, item in built]

    def _read_file(self, file: InputFile, options: ReadOptions, several: bool = False) -> EdgeList:
        listed = with_folder_keys(file, options, lambda own: self._parse(TextFile(file, own), own, several))
        declared = max(
            len(each) for each in (listed.vertices, listed.target_vertices, ()) if each is not None
        )
        self._isolated += max(declared - 2 * len(listed), 0)
        if self._isolated > MAX_DECLARED_ISOLATED_VERTICES and self._isolated > sum(
            each.size for each in self.files
        ):
            cause = f"declares more isolated vertices than the limit of {MAX_DECLARED_ISOLATED_VERTICES:,}"
            raise InputError(file.name, f"with the files before it, {cause}")
        return listed

    def _parse(self, text: TextFile, options: ReadOptions, several: bool) -> EdgeList:
        """The parts of one graph share a detection. Files that are graphs of their own do not."""
        detection = detect(text, options, self._detection)
        listed = parse(text, detection, several)
        if not several and len(listed) >= ROWS_TO_GO_BY:
            self._detection = detection
        return listed

    def with_reader(
        self, options: ReadOptions, by: Sequence[str], device: Device, is_piece: bool = False
    ) -> ReadOptions:
        """`options` with the library that is to parse, and the extra columns for the keys `by`.

        A worker reads many pieces, so it starts cuDF for any.
        """
        options = with_keys(options, by)
        reader = "cudf" if self.is_on_gpu else options.reader
        if reader == "cudf" and not self.is_on_gpu:
            if device == CPU:
                raise UsageError("reader cudf needs a GPU: give --device gpu, or --reader arrow")
            if problem := import_problem("pylibcudf"):
                raise UsageError(f"reader cudf was asked for, but {problem}. {INSTALL_HINT}")
        if reader == "auto":
            reader = (
                "cudf"
                if device == GPU and (is_piece or self._cudf_pays()) and not import_problem("pylibcudf")
                else "arrow"
            )
        return options.model_copy(update={"reader": reader})

    def _cudf_pays(self) -> bool:
        least = ROWS_PER_THREAD_FOR_CUDF * arrow_threads()
        return "cudf" in sys.modules or (
            bool(self.files) and least < self.estimate_rows() and not arrays.is_npy(self.files[0].head)
        )


def joint_digest(digests: Sequence[bytes]) -> str:
    return "sha256:" + (digests[0] if len(digests) == 1 else hashlib.sha256(b"".join(digests)).digest()).hex()


def with_keys(options: ReadOptions, by: Sequence[str]) -> ReadOptions:
    return options.with_extra_columns([*by, *filter(None, [options.time])])


def sample_of(items: Sequence[Item]) -> Sequence[Item]:
    return items[:: -(-len(items) // SAMPLED)]


def _estimate_rows_of(stored: StoredFile) -> int:
    rows = seen = 0
    for file in unpacked(stored):
        if parquet.is_parquet(file):
            rows, seen = rows + parquet.count_rows(file), SAMPLED_BYTES
        else:
            start = file.read_at(0, SAMPLED_BYTES)
            found = arrays.rows_in(start) if arrays.is_npy(start) else max(map(start.count, b"\n\r"))
            rows, seen = rows + max(found, 1), seen + len(start)
        if seen >= SAMPLED_BYTES:
            return rows * stored.size // stored.reached
    return rows
