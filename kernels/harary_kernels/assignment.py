"""A matching of the greatest weight in a sparse bipartite graph, on the host.

Rows join one at a time, each by a shortest augmenting path (Jonker and Volgenant, Computing 1987). A search
touches only what it reaches, so the matching of a component does not depend on the other components. SciPy's
solver clears all columns for each row, which takes quadratic time.

Each row and column has a price of at least 0, which is 0 while it is unmatched. The prices of an edge's ends
add up to at least its weight, and to exactly that if it is matched. Such prices prove the matching optimal.
"""

import heapq

import numpy as np

from .runtime.jit import serial

_NONE = -1
_FAR = 2**62


@serial
def heaviest_matching(starts: np.ndarray, columns: np.ndarray, weights: np.ndarray, width: int) -> np.ndarray:
    """The column of each row, or -1, given int64 CSR arrays with `width` columns and positive weights.

    Of equally good paths a row takes the first that it finds, so earlier rows and columns are preferred.
    """
    height = len(starts) - 1
    column_of, row_of = np.full(height, _NONE), np.full(width, _NONE)
    row_price, column_price = np.zeros(height, np.int64), np.zeros(width, np.int64)
    distance, came_from = np.full(width, _FAR), np.full(width, _NONE)
    reached = np.full(width, _NONE)
    for root in range(height):
        # A path ends at a free column, or at a row that gives up its own. At worst that row is the root.
        length, last_row, last_column = 0, root, _NONE
        heap, row, base, count, turn = [(_FAR, 0)], root, 0, 0, 0
        while True:
            if base + row_price[row] < length:
                length, last_row, last_column = base + row_price[row], row, _NONE
            for edge in range(starts[row], starts[row + 1]):
                column = columns[edge]
                through = base + row_price[row] + column_price[column] - weights[edge]
                if through >= min(length, distance[column]):
                    continue
                if row_of[column] == _NONE:
                    length, last_row, last_column = through, row, column
                    continue
                if distance[column] == _FAR:
                    reached[count] = column
                    count += 1
                distance[column], came_from[column] = through, row
                turn += 1
                heapq.heappush(heap, (through, turn * width + column))  # ties go breadth first
            base, entry = heapq.heappop(heap)
            while base < length and base > distance[entry % width]:
                base, entry = heapq.heappop(heap)
            if base >= length:
                break
            row = row_of[entry % width]

        row_price[root] = -length
        for column in reached[:count]:
            rise = max(length - distance[column], 0)
            column_price[column] += rise
            row_price[row_of[column]] -= rise
            distance[column] = _FAR
        row, column = last_row, last_column
        while True:
            left, column_of[row] = column_of[row], column
            if column != _NONE:
                row_of[column] = row
            if row == root:
                break
            row, column = came_from[left], left
    return column_of
