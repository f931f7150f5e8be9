"""The memory of the search for a canonical leaf."""

from typing import NamedTuple

import numpy as np

from ..search.backtracking import UNLIMITED, Search
from ..search.colouring import empty_colouring, records
from ..search.orbits import empty_orbits
from ..search.path import Path, empty_path
from .generators import Generators

DONE, STOPPED, FULL, COLLIDED = range(4)

FRAME_FIELDS = (
    "newest_open",  # the newest cell with several vertices
    "first_entry",  # of the generators found in this level's subtree
    "own_entries",  # where they end; those of a rival's subtree are dropped
    "base",  # where its part of the stack starts: tied children, or else rivals and then the best path
    "next",  # the next rival on the stack, or NONE while the first child is searched
    "end",  # of the tied children or the rivals; NONE if the tied children are not known
    "next_trace",  # the hash of the best path's trace two levels down,
    "whole",  # and that of the whole path; 0 if the present rival's own trace is better
)


class State(NamedTuple):
    search: Search  # its orbits stay trivial
    path: Path  # the best so far
    frames: np.ndarray  # one for each level
    orbits: np.ndarray  # under the generators of the deepest frame
    generators: Generators
    stack: np.ndarray  # int64
    listed: np.ndarray  # scratch: vertices of a cell
    image: np.ndarray  # scratch: the identity
    origin: np.ndarray  # likewise
    counts: np.void


def empty_state(size: int, capacity: int, stop: np.ndarray) -> State:
    """For components of up to `size` vertices, with `capacity` entries for generators and for the stack."""
    return State(
        Search(empty_colouring(size), empty_orbits(size), np.array([UNLIMITED]), stop),
        empty_path(size),
        records(size + 1, *FRAME_FIELDS),
        empty_orbits(size),
        Generators(np.empty(capacity, np.int64), np.empty(capacity, np.int32), np.empty(capacity, np.int32)),
        np.empty(capacity, np.int64),
        np.empty(size, np.int64),
        np.arange(size),
        np.arange(size),
        records(1, "entries", "generators", "top", "stamp", "status")[0],
    )
