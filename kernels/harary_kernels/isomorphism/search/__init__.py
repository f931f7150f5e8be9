"""Decides exactly whether components are isomorphic, by backtracking on the host for both devices."""

import functools
from typing import NamedTuple

import numpy as np

from ...runtime.jit import in_place
from ..refinement import Components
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
from .colouring import Component, empty_colouring, start_from_colours
from .orbits import empty_orbits, separate
from .path import NONE, Path, empty_path, record_path, refines_in_step

__all__ = ["EXHAUSTED", "MATCHED", "REFINEMENT_DIFFERS", "STOPPED", "Matches", "load", "match_components"]

PATIENCE = 4
"""A match may take this many times the work spent on its model before more automorphisms are sought."""


class Matches(NamedTuple):
    """Pairs of components to compare, and arrays for the answers."""

    model: np.ndarray  # int64 per pair; pairs with one model are best kept together
    component: np.ndarray  # int64 per pair
    outcome: np.ndarray  # int64 per pair: STOPPED until it is decided
    image: np.ndarray  # int64 per vertex of all components: for a component that matched, the model's vertex


def match_components(components: Components, matches: Matches, stop: np.ndarray) -> None:
    """Fill in `matches`. It releases the GIL, and returns soon after `stop`, one int64, is set."""
    size = int(np.diff(components.first)[matches.model].max(initial=1))
    search = Search(empty_colouring(size), empty_orbits(size), np.zeros(1, np.int64), stop)
    _match_all(components, matches, search, empty_path(size), empty_path(size))


@functools.cache
def load() -> None:
    """Compile the search, or load it from the cache, on the calling thread, where Ctrl-C can reach it."""
    match_components(no_components(), Matches(*np.zeros((4, 0), np.int64)), np.zeros(1, np.int64))


def no_components() -> Components:
    offsets = np.zeros(1, np.int64)
    return Components(offsets, np.zeros(0, np.uint64), offsets, np.zeros(0, np.int32), np.zeros(0, np.uint32))


@in_place
def _match_all(
    components: Components, matches: Matches, search: Search, path: Path, spare_path: Path
) -> None:
    """Most pairs match on the first way down. Automorphisms are sought only for those that do not."""
    totals, recorded = search.colouring.totals, NONE
    model_work, knows_orbits = 0, False
    for pair in range(len(matches.component)):
        model, component = (
            component_of(components, matches.model[pair]),
            component_of(components, matches.component[pair]),
        )
        if matches.model[pair] != recorded:
            totals["work"] = 0
            record_path(path, search.colouring, model)
            recorded, model_work, knows_orbits = matches.model[pair], totals["work"], False
        outcome = _match_quickly(search, path, model, component, model_work)
        if outcome == STOPPED and not knows_orbits:
            totals["work"] = 0
            find_automorphisms(search, path, model)
            model_work, knows_orbits = totals["work"], True
            outcome = _match_quickly(search, path, model, component, model_work)
        if outcome == STOPPED and not is_stopped(search):
            find_automorphisms(search, spare_path, component)
            outcome = _match(search, path, model, component)
        if outcome == STOPPED:
            return
        matches.outcome[pair] = outcome
        if outcome == MATCHED:
            model_first, first = (
                components.first[matches.model[pair]],
                components.first[matches.component[pair]],
            )
            for position in range(len(component.colour)):
                vertex = first + search.colouring.order[position]
                matches.image[vertex] = model_first + path.leaf[position]["vertex"]


@in_place
def _match_quickly(
    search: Search, path: Path, model: Component, component: Component, model_work: int
) -> int:
    separate(search.orbits, len(model.colour))
    search.work_limit[0] = search.colouring.totals["work"] + PATIENCE * model_work
    outcome = _match(search, path, model, component)
    search.work_limit[0] = UNLIMITED
    return outcome


@in_place
def _match(search: Search, path: Path, model: Component, component: Component) -> int:
    if len(model.colour) != len(component.colour):
        return REFINEMENT_DIFFERS
    start_from_colours(search.colouring, component)
    if not refines_in_step(path, model, search.colouring, component, 0):
        return REFINEMENT_DIFFERS
    return descend(search, path, model, component, 0, path.totals["depth"])


@in_place
def component_of(components: Components, component: int) -> Component:
    first, end = components.first[component], components.first[component + 1]
    return Component(
        components.colour[first:end],
        components.offsets[first : end + 1],
        components.heads,
        components.weights,
    )
