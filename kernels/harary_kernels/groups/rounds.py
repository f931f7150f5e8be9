"""What the searches in rounds share: copies of a graph side by side, each with its own draws."""

import numpy as np

from ..graph.csr import Csr

ARCS_OF_ALL_COPIES = 2**21
MOST_COPIES = 64


def copies_for(csr: Csr) -> int:
    """It depends on the graph alone, so that every device finds the same."""
    copies = int(np.clip(ARCS_OF_ALL_COPIES // max(len(csr.heads), csr.vertices), 2, MOST_COPIES))
    return 1 if copies * csr.vertices >= 2**31 else copies
