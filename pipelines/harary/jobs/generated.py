"""`Generated`: what `harary generate` gives, and its files."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from ..core.errors import UsageError
from ..core.paths import user_path
from ..storage.export import write_csv
from ..storage.files import replacing
from ..storage.parquet import write_parquet

WRITERS: dict[str, Callable[[pa.Table, Path], None]] = {".csv": write_csv, ".parquet": write_parquet}


@dataclass(frozen=True)
class Generated:
    """A generated graph, and the faction that each of its vertices was planted in."""

    edges: pa.Table
    truth: pa.Table

    def write(self, path: str | os.PathLike[str], overwrite: bool = False) -> list[Path]:
        """Write the edges to `path` and the truth beside them, and return both paths."""
        paths = output_paths(path, overwrite)
        try:
            paths[0].parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise UsageError(f"cannot make the folder {paths[0].parent}: {error.strerror}") from None
        for table, file in zip((self.edges, self.truth), paths, strict=True):
            with replacing(file) as draft:
                WRITERS[file.suffix.lower()](table, draft)
        return paths


def output_paths(path: str | os.PathLike[str], overwrite: bool) -> list[Path]:
    """The files for the edges and the truth, or a `UsageError` if they may not be written."""
    edges = user_path(path)
    if edges.suffix.lower() not in WRITERS:
        raise UsageError(f"{edges}: the name must end in .csv or .parquet")
    paths = [edges, edges.with_suffix(f".truth{edges.suffix}")]
    for file in paths:
        if file.exists() and not file.is_file():
            raise UsageError(f"{file} is a folder or a device. Choose another name.")
        if os.path.lexists(file) and not overwrite:
            raise UsageError(f"{file} exists. Give --overwrite to replace it.")
    return paths
