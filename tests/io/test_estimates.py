"""The size by which a device is chosen counts the entries of a matrix, and not its rows."""

import numpy as np
import pandas as pd
import pytest

from harary.io import Source


@pytest.mark.parametrize(("shape", "density"), [((600, 600), 1), ((600, 600), 0.1), ((90_000, 3), 1)])
def test_arrays_frames_and_files(tmp_path, shape, density):
    np.save(tmp_path / "cells.npy", cells := 0.5 * (np.random.default_rng(0).random(shape) < density))
    rows = np.count_nonzero(cells) if shape[0] == shape[1] else len(cells)
    for given in (cells, pd.DataFrame(cells), tmp_path / "cells.npy"):
        with Source(given) as source:
            assert source.estimate_rows() == pytest.approx(rows, rel=0.15)
