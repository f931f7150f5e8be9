"""Simulated annealing of many two-camp states at once (Kirkpatrick, Gelatt and Vecchi, Science 220, 1983).

States are a uint32 array of (vertices, words): state `s` is bit `s % 32` of word `s // 32`.
A sweep offers each vertex a change of camp, one colour class after another. No edge lies within a class,
so a GPU may move all of its vertices at once and still match the CPU, which moves them in turn, bit for bit.
"""

from typing import NamedTuple

import numpy as np

from ...graph.csr import Csr, build_csr
from ...graph.layout import starts_of
from ...runtime.arrays import gather, positions_in, sorted_order
from ...runtime.device import Array, Device, device_of, to_host
from ...runtime.stopping import Stop, never
from .colouring import colour_greedily

STATES_PER_WORD = 32
MAX_STRENGTH = 2**30  # the most that the couplings at one vertex may add up to, in absolute value
HUB_DEGREE = 128  # from here on, a GPU gives a vertex a whole block rather than a warp


class Spins(NamedTuple):
    """A graph renumbered by colour, and within a colour by falling degree."""

    colours: int
    starts: Array  # int32, one more than the colours: the first vertex of each
    hubs: Array  # int32 per colour: how many of its vertices are hubs
    offsets: Array  # int64, as in a CSR
    heads: Array  # int32 per arc
    couplings: Array  # int32 per arc: the cost of its edge, negative if it wants its ends apart


def arrange(csr: Csr, source: Array, target: Array, coupling: Array, device: Device) -> tuple[Spins, Array]:
    """A graph with int32 couplings as `Spins` on `device`, and beside `csr` each vertex's old number."""
    by_degree = sorted_order(-csr.degrees)
    offsets = to_host(csr.offsets)
    colour = colour_greedily(offsets, to_host(csr.heads), to_host(by_degree))
    order = gather(by_degree, sorted_order(gather(csr.device.put(colour, np.int64), by_degree)))
    number, sizes = positions_in(order, csr.vertices), np.bincount(colour)
    starts = device.put(starts_of(sizes), np.int32)
    hubs = device.put(np.bincount(colour[np.diff(offsets) >= HUB_DEGREE], minlength=len(sizes)), np.int32)
    arranged = build_csr(csr.vertices, device.put(gather(number, source)), device.put(gather(number, target)))
    couplings = gather(device.put(coupling), arranged.edges)
    return Spins(len(sizes), starts, hubs, arranged.offsets, arranged.heads, couplings), order


def sweep(
    spins: Spins,
    states: Array,
    temperatures: np.ndarray,
    key: int,
    flips: Array | None = None,
    first_word: int = 0,
    stop: Stop = never,
) -> None:
    """One Metropolis sweep of `states`, in place, at each of the `temperatures`; `key` seeds the draws.

    A move that costs `c` is taken with a probability of about 2^(-c / temperature). `flips`, a uint32 array
    of (words, arcs), negates an arc's coupling in the states of its set bits. The draws of a word depend on
    its number, which counts from `first_word`.
    """
    device = device_of(states)
    temperatures = device.put(temperatures, np.float32)
    device.twin(__name__).sweep(spins, states, temperatures, np.uint64(key), flips, first_word, stop)
