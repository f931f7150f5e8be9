"""Kernels that shrink a frustration problem and join its states.

A coupling is an edge's cost with its sign: positive if the edge wants its ends in one camp. A GPU adds
couplings in any order, so there they must be whole numbers. A state gives each vertex a camp, as a boolean.
"""

from ...graph.csr import Csr
from ...runtime.device import Array


def dominant_edges(csr: Csr, coupling: Array) -> Array:
    """A mask of edges that some best state satisfies all at once.

    An edge that costs as much as all others at one of its ends can be satisfied by moving that end, at no
    loss. Ties go to the later edge, so the edges form a forest, which can be satisfied from the roots down.
    """
    dominant = csr.device.xp.zeros(len(coupling), bool)
    csr.device.twin(__name__).mark_dominant(csr, coupling, dominant)
    return dominant


def adopt_better_parts(csr: Csr, coupling: Array, camp: Array, differs: Array) -> None:
    """Flip in `camp` each connected part of the vertices in the mask `differs` whose flip costs nothing.

    No edge joins two parts, so each choice is independent, and the result is at least as good as both `camp`
    and `camp ^ differs` (partition crossover: Tinos, Whitley and Chicano, FOGA 2015).
    """
    csr.device.twin(__name__).adopt_better_parts(csr, coupling, camp, differs)
