"""The twin of `moves.cu`, which states the rule. Here a thread takes whole vertices."""

from functools import partial
from typing import NamedTuple

import numpy as np

from ..runtime.hashing import below, draw, mix64
from ..runtime.jit import atomic_add, in_place, lowest_bit, thread_map
from ..runtime.threads import thread_count
from .level import UNBOUNDED, Level

# Threads meet three times a sweep. With less work than this, a busy host makes them slower than one thread.
ARCS_PER_THREAD = 1_000_000
VERTICES_PER_BATCH = 256
WISH, JUDGE, MOVE = range(3)


class _State(NamedTuple):
    labels: np.ndarray
    bound: np.ndarray  # per vertex: no move of it gains more
    urge: np.ndarray  # per vertex: the gain of its wish plus its noise, or 0 if it has no wish
    wish: np.ndarray  # per vertex: the label that it would take
    noise: np.ndarray  # per vertex with a wish
    # The rest has a row for each thread.
    tally: np.ndarray  # per label: the weight of one vertex's arcs to it; zero between vertices
    queue: np.ndarray  # the vertices with a wish, and then those whose wish is granted
    queued: np.ndarray
    granted: np.ndarray


def move_vertices(
    level: Level, labels: np.ndarray, temperatures: np.ndarray, seed: int, first_sweep: int
) -> bool:
    threads = min(thread_count(), level.arcs // ARCS_PER_THREAD) if level.arcs > ARCS_PER_THREAD else 1
    bound, urge, noise = np.empty((3, level.vertices), np.int64)
    bound[:] = UNBOUNDED
    state = _State(
        labels,
        bound,
        urge,
        np.empty(level.vertices, np.int32),
        noise,
        np.zeros((threads, 2 * level.vertices), np.int64),
        np.empty((threads, level.vertices // threads + VERTICES_PER_BATCH), np.int32),
        np.empty(threads, np.int64),
        np.empty(threads, np.int64),
    )
    take, steps = partial(_take_steps, level, state, temperatures, seed, first_sweep), 3 * len(temperatures)
    if threads == 1:
        return take(0, steps, 0)
    with thread_map(threads, ARCS_PER_THREAD) as mapped:
        return any(all(list(mapped(partial(take, step, step + 1), range(threads)))) for step in range(steps))


@in_place
def gain_alone(old: int, new: int, other: int) -> int:
    """What a move at one end of an edge gains if the other end stays, per unit weight."""
    return (new == other) - (old == other)


@in_place
def interaction(old: int, new: int, other_old: int, other_new: int) -> int:
    """What two moves at the ends of an edge gain together beyond what each gains alone, per unit weight."""
    return gain_alone(old, new, other_new) - gain_alone(old, new, other_old)


@in_place
def _take_steps(
    level: Level,
    state: _State,
    temperatures: np.ndarray,
    seed: int,
    first_sweep: int,
    begin: int,
    end: int,
    thread: int,
) -> bool:
    """A sweep is three steps. Returns True if one at temperature 0 has found no wish."""
    queue = state.queue[thread]
    for step in range(begin, end):
        temperature = temperatures[step // 3]
        if step % 3 == WISH:
            key = draw(seed, first_sweep + step // 3)
            state.queued[thread] = _make_wishes(level, state, temperature, key, thread)
        elif step % 3 == JUDGE:
            wishes = 0
            for each in state.queued:
                wishes += each
            if temperature == 0 and wishes == 0:
                return True
            state.granted[thread] = _keep_granted(level, state, queue[: state.queued[thread]])
        else:
            _move(level, state, queue[: state.granted[thread]])
    return False


@in_place
def _make_wishes(level: Level, state: _State, temperature: int, key: np.uint64, thread: int) -> int:
    """Queue those of the thread's vertices that wish to move, and count them."""
    tally, queue, queued = state.tally[thread], state.queue[thread], 0
    bound, urge = state.bound, state.urge
    for first in range(thread * VERTICES_PER_BATCH, level.vertices, len(state.queued) * VERTICES_PER_BATCH):
        for vertex in range(first, min(first + VERTICES_PER_BATCH, level.vertices)):
            luck = mix64(key ^ np.uint64(vertex))
            noise = _noise(luck, temperature)
            urge[vertex] = 0
            if bound[vertex] + noise <= 0:
                continue
            arcs = slice(level.offsets[vertex], level.offsets[vertex + 1])
            own, best, label, accompanied = _best_label(
                level.heads[arcs], level.weights[arcs], state.labels, state.labels[vertex], tally, luck
            )
            bound[vertex] = max(best, 0) - own
            if best < 0 and accompanied:
                best, label = 0, level.vertices + int(below(luck, level.vertices))
            if best - own + noise > 0:
                urge[vertex], state.wish[vertex], state.noise[vertex] = best - own + noise, label, noise
                queue[queued] = vertex
                queued += 1
    return queued


@in_place
def _noise(luck: np.uint64, temperature: int) -> int:
    whole = lowest_bit(luck | np.uint64(1 << 15)) - 1
    return temperature * (whole * 256 + np.int64(luck >> np.uint64(16) & np.uint64(255))) >> 8


@in_place
def _best_label(
    heads: np.ndarray,
    weights: np.ndarray,
    labels: np.ndarray,
    own_label: int,
    tally: np.ndarray,
    luck: np.uint64,
) -> tuple[int, int, int, bool]:
    """For one vertex: its weight to its own label, that to the best other one, and that label.

    Last comes whether a neighbour shares its own label.
    """
    own, shared = 0, 0
    for arc in range(len(heads)):
        label = labels[heads[arc]]
        if label == own_label:
            own += weights[arc]
            shared += 1
        else:
            tally[label] += weights[arc]
    best, best_label = -UNBOUNDED, 0
    if shared < len(heads):
        shuffle = np.int64(luck >> np.uint64(33))
        for arc in range(len(heads)):
            label = labels[heads[arc]]
            if weights[arc] <= 0 or label == own_label:
                continue
            if tally[label] > best or (tally[label] == best and label ^ shuffle > best_label ^ shuffle):
                best, best_label = tally[label], label
        for head in heads:
            tally[labels[head]] = 0
    return own, best, best_label, shared > 0


@in_place
def _keep_granted(level: Level, state: _State, queue: np.ndarray) -> int:
    """Keep in `queue` the vertices whose urge outlasts all that more urgent neighbours could take from it."""
    labels, wish, urge = state.labels, state.wish, state.urge
    granted = 0
    for vertex in queue:
        old, new, slack = labels[vertex], wish[vertex], state.noise[vertex]
        for arc in range(level.offsets[vertex], level.offsets[vertex + 1]):
            head, weight = level.heads[arc], level.weights[arc]
            slack += weight * gain_alone(old, new, labels[head])
            if urge[head] > urge[vertex] or (urge[head] == urge[vertex] and head < vertex):
                slack += min(0, weight * interaction(old, new, labels[head], wish[head]))
        if slack > 0:
            state.bound[vertex] = UNBOUNDED
            queue[granted] = vertex
            granted += 1
    return granted


@in_place
def _move(level: Level, state: _State, movers: np.ndarray) -> None:
    for vertex in movers:
        state.labels[vertex] = state.wish[vertex]
        for arc in range(level.offsets[vertex], level.offsets[vertex + 1]):
            atomic_add(state.bound, level.heads[arc], 2 * abs(level.weights[arc]))
