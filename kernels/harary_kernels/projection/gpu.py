"""Launches `projection.cu`."""

from ..runtime.device import Array
from ..runtime.launch import BLOCK, CudaModule
from . import Incidence, Rule, Ties

_KERNELS = CudaModule(__file__, "projection.cu")


def project(
    incidence: Incidence, rule: Rule, members: Array, totals: Array, firsts: Array, ties: Ties
) -> None:
    cursors, firsts = incidence.places + 1, firsts if len(firsts) else None
    _KERNELS.launch("project", BLOCK * len(members), incidence, rule, members, cursors, totals, firsts, ties)
