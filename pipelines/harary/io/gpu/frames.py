"""Reads cuDF frames where they are. Only a frame with something to report or convert goes to the host."""

import cudf

from ...core.options.reading import ReadOptions
from ..edge_list import EdgeList
from ..objects.frames import read_pandas
from ..table.columns import choose_columns
from ..table.typed import SAMPLE_ROWS, read_columns, sample_of
from .columns import read_segments


def read_frame(name: str, frame: cudf.DataFrame, options: ReadOptions) -> EdgeList:
    if options.format == "matrix":
        return read_pandas(name, frame.to_pandas(), options)
    header = [str(label) for label in frame.columns]
    series = [frame[label].reset_index(drop=True) for label in frame.columns]
    sample = [sample_of(each.head(SAMPLE_ROWS).to_arrow()) for each in series]
    is_numbered = list(frame.columns) == list(range(len(header)))
    columns = choose_columns(name, None if is_numbered else header, sample, options)
    if all(series[index].dtype.kind in "iuO" for index in columns.extra):  # libcudf has no zones, for one
        segment = {index: _plain(series[index]).to_pylibcudf()[0] for index in columns.fetched}
        if (listed := read_segments(name, header, [segment], columns, options)) is not None:
            return listed
    return read_columns(name, header, lambda index: series[index].to_arrow(), columns, options)


def _plain(series: cudf.Series) -> cudf.Series:
    is_categorical = isinstance(series.dtype, cudf.CategoricalDtype)
    return series.astype(series.dtype.categories.dtype) if is_categorical else series
