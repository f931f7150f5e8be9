"""Decides exactly whether pieces are isomorphic, by backtracking. It runs on the host for both devices."""

import functools
from typing import Any, NamedTuple

import numpy as np

from ...runtime.jit import in_place
from ..refinement import Pieces
from .backtracking import (
    EXHAUSTED,
    MATCHED,
    REFINEMENT_DIFFERS,
    STOPPED,
    UNLIMITED,
    Search,
    descend,
    find_automorphisms,
    is_stopped,
)
from .orbits import empty_orbits, separate
from .partition import Piece, empty_partition, start_from_colours
from .path import NONE, Path, empty_path, record_path, refines_in_step

__all__ = ["EXHAUSTED", "MATCHED", "REFINEMENT_DIFFERS", "STOPPED", "Matches", "load", "match_pieces"]

PATIENCE = 4
"""A match may take this many times the work spent on its model before more automorphisms are sought."""


class Matches(NamedTuple):
    """Pairs of pieces to compare, and the room for the answers."""

    model: np.ndarray  # int64 per pair; pairs with one model are best kept together
    piece: np.ndarray  # int64 per pair
    outcome: np.ndarray  # int64 per pair: STOPPED until it is decided
    image: np.ndarray  # int64 per vertex of all pieces: for a piece that matched, the model's vertex


def match_pieces(pieces: Pieces, matches: Matches, stop: np.ndarray) -> None:
    """Fill in `matches`. It releases the GIL, and returns soon after `stop`, one int64, is set."""
    size = int(np.diff(pieces.first)[matches.model].max(initial=1))
    search = Search(empty_partition(size), empty_orbits(size), np.zeros(1, np.int64), stop)
    _match_all(pieces, matches, search, empty_path(size), empty_path(size))


@functools.cache
def load() -> None:
    """Compile the search, or load it from the cache, on the calling thread, where Ctrl-C can reach it."""
    match_pieces(no_pieces(), Matches(*np.zeros((4, 0), np.int64)), np.zeros(1, np.int64))


def no_pieces() -> Pieces:
    offsets = np.zeros(1, np.int64)
    return Pieces(offsets, np.zeros(0, np.uint64), offsets, np.zeros(0, np.int32), np.zeros(0, np.uint32))


@in_place
def _match_all(pieces: Pieces, matches: Matches, search: Search, path: Path, spare_path: Path) -> None:
    """Most pairs match on the first way down. Automorphisms are sought only for those that do not."""
    totals, recorded = search.partition.totals, NONE
    model_work, knows_orbits = 0, False
    for pair in range(len(matches.piece)):
        model, piece = piece_of(pieces, matches.model[pair]), piece_of(pieces, matches.piece[pair])
        if matches.model[pair] != recorded:
            totals["work"] = 0
            record_path(path, search.partition, model)
            recorded, model_work, knows_orbits = matches.model[pair], totals["work"], False
        outcome = _match_quickly(search, path, model, piece, model_work)
        if outcome == STOPPED and not knows_orbits:
            totals["work"] = 0
            find_automorphisms(search, path, model)
            model_work, knows_orbits = totals["work"], True
            outcome = _match_quickly(search, path, model, piece, model_work)
        if outcome == STOPPED and not is_stopped(search):
            find_automorphisms(search, spare_path, piece)
            outcome = _match(search, path, model, piece)
        if outcome == STOPPED:
            return
        matches.outcome[pair] = outcome
        if outcome == MATCHED:
            model_first, first = pieces.first[matches.model[pair]], pieces.first[matches.piece[pair]]
            for position in range(len(piece.colour)):
                vertex = first + search.partition.order[position]
                matches.image[vertex] = model_first + path.leaf[position]["vertex"]


@in_place
def _match_quickly(search: Search, path: Path, model: Piece, piece: Piece, model_work: int) -> int:
    separate(search.orbits, len(model.colour))
    search.work_limit[0] = search.partition.totals["work"] + PATIENCE * model_work
    outcome = _match(search, path, model, piece)
    search.work_limit[0] = UNLIMITED
    return outcome


@in_place
def _match(search: Search, path: Path, model: Piece, piece: Piece) -> int:
    if len(model.colour) != len(piece.colour):
        return REFINEMENT_DIFFERS
    top: Any = np.int64(0)  # for a literal, Numba would compile each callee once more
    start_from_colours(search.partition, piece)
    if not refines_in_step(path, model, search.partition, piece, top):
        return REFINEMENT_DIFFERS
    return descend(search, path, model, piece, top, path.totals["depth"])


@in_place
def piece_of(pieces: Pieces, piece: int) -> Piece:
    first, end = pieces.first[piece], pieces.first[piece + 1]
    return Piece(pieces.colour[first:end], pieces.offsets[first : end + 1], pieces.heads, pieces.weights)
