"""Kernighan-Lin for multicut (Keuper et al., ICCV 2015), in short sequences that each start at one vertex.

A vertex with a disagreeing edge moves to the cluster that attracts it most, or to a new one. Then the vertex
next to those moved that gains most follows, even at a loss; one of the target cluster goes the other way. The
best prefix of the sequence is kept. So groups shift, split off and are exchanged between two clusters.

The heap holds optimistic gains, and a vertex's arcs are scanned only when it comes to the top. It is
sequential, and runs on the host for both devices.
"""

from typing import Any, NamedTuple

import numpy as np

from ..runtime.jit import in_place
from .heap import ITEM, KEY, pop, push
from .level import UNBOUNDED, Level

MOST_PASSES, MOST_STRETCH = 8, 64
MOVED = -UNBOUNDED


class _State(NamedTuple):
    labels: np.ndarray
    awake: np.ndarray  # per vertex: whether a sequence is yet to start there
    hope: np.ndarray  # per vertex: about the most that a move of it gains
    seen: np.ndarray  # per vertex: the last sequence that reached it
    gain: np.ndarray  # per vertex of this sequence: its key in the heap, or MOVED
    mover: np.ndarray  # per step of this sequence
    origin: np.ndarray  # per step: the label that its mover had
    tally: np.ndarray  # per label; zero between vertices
    heap: np.ndarray


def kernighan_lin(level: Level, labels: np.ndarray, patience: int) -> None:
    """Improve `labels`, which are below the number of vertices. If they stay, no single move gains.

    A sequence ends once it has scanned the arcs of `patience` average vertices since its best prefix. Every
    second one gets twice as long, every fourth four times, and so on (Luby, Sinclair and Zuckerman, 1993).
    """
    hope, seen, gain, mover, origin = np.zeros((5, level.vertices), np.int64)
    state = _State(
        labels,
        np.ones(level.vertices, bool),
        *(hope, seen, gain, mover, origin),
        np.zeros(2 * level.vertices, np.int64),
        np.empty((2 * level.arcs + 1, 2), np.int64),
    )
    touched = int(np.count_nonzero(level.offsets[1:] != level.offsets[:-1]))
    unsigned = level._replace(heads=level.heads.view(np.uint32))  # spares Numba's test for a negative index
    _improve(unsigned, state, patience * level.arcs // max(touched, 1))


@in_place
def _improve(level: Level, state: _State, least_budget: int) -> None:
    labels, tally, heads, weights = state.labels, state.tally, level.heads, level.weights
    unused, tried = np.int64(level.vertices), np.int64(0)
    for _ in range(MOST_PASSES):
        for vertex in range(level.vertices):
            if state.awake[vertex]:
                hope = 0
                for arc in range(level.offsets[vertex], level.offsets[vertex + 1]):
                    hope += -weights[arc] if labels[heads[arc]] == labels[vertex] else max(weights[arc], 0)
                state.hope[vertex] = hope
        for vertex in range(level.vertices):
            if not state.awake[vertex]:
                continue
            state.awake[vertex] = False
            arcs, own = range(level.offsets[vertex], level.offsets[vertex + 1]), np.int64(labels[vertex])
            target, most, has_enemy = own, -UNBOUNDED, False
            for arc in arcs:
                tally[labels[heads[arc]]] += weights[arc]
            for arc in arcs:
                label = labels[heads[arc]]
                if label == own:
                    has_enemy |= weights[arc] < 0
                elif weights[arc] > 0 and tally[label] > most:
                    target, most = label, tally[label]
            for arc in arcs:
                tally[labels[heads[arc]]] = 0
            tried += (target != own) | has_enemy
            budget = least_budget * min(tried & -tried, MOST_STRETCH)
            if target != own and _try_sequence(level, state, vertex, target, 2 * tried, budget):
                continue
            if has_enemy and unused < len(tally):
                unused += _try_sequence(level, state, vertex, unused, 2 * tried + 1, budget)


@in_place
def _try_sequence(level: Level, state: _State, start: int, target: Any, sequence: Any, budget: Any) -> bool:
    """Move `start` to `target` and let others follow. Keep the best prefix, and return whether it gains."""
    labels, gain, heap, heads, weights = state.labels, state.gain, state.heap, level.heads, level.weights
    source = labels[start]
    state.seen[start], gain[start] = sequence, 0
    size = push(heap, np.int64(0), gain[start], start)
    steps = total = best_steps = best = spent = 0
    while size and spent <= budget:
        key, vertex = heap[0, KEY], heap[0, ITEM]
        size = pop(heap, size)
        if key != gain[vertex]:
            continue
        arcs = range(np.uint32(level.offsets[vertex]), np.uint32(level.offsets[vertex + 1]))
        old, exact = labels[vertex], 0
        new = source if old == target else target
        for arc in arcs:
            exact += weights[arc] * ((labels[heads[arc]] == new) - (labels[heads[arc]] == old))
        spent += len(arcs)
        if size and exact < min(key, heap[0, KEY]):
            gain[vertex], size = exact, push(heap, size, exact, vertex)
            continue
        state.mover[steps], state.origin[steps], labels[vertex], gain[vertex] = vertex, old, new, MOVED
        steps, total = steps + 1, total + exact
        if total > best:
            best_steps, best, spent = steps, total, 0
        elif spent > budget:
            break
        for arc in arcs:
            head = np.int64(heads[arc])
            here = labels[head]
            there = source if here == target else target
            change = weights[arc] * ((there == new) - (here == new) - (there == old) + (here == old))
            if state.seen[head] != sequence:
                if change <= 0:
                    continue
                state.seen[head], gain[head] = sequence, state.hope[head]
            if change and gain[head] != MOVED:
                gain[head] += change
                size = push(heap, size, gain[head], head)
    for step in range(best_steps, steps):
        labels[state.mover[step]] = state.origin[step]
    for step in range(best_steps):
        vertex = state.mover[step]
        state.awake[vertex] = True
        for arc in range(level.offsets[vertex], level.offsets[vertex + 1]):
            state.awake[heads[arc]] = True
    return best > 0
