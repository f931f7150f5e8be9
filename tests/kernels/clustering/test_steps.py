"""Each clustering kernel against dense matrices."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphs import make_graph
from harary_kernels.clustering import (
    Level,
    connected_parts,
    contract,
    disagreement,
    distort,
    fuse,
    group_vertices,
    move_vertices,
)
from harary_kernels.clustering.agglomeration import agglomerate
from harary_kernels.clustering.kernighan_lin import kernighan_lin
from harary_kernels.runtime.device import CPU, GPU, to_host

SEEDS = st.integers(0, 2**32)
ONE_COLD_SWEEP = np.zeros(1, np.int64)


def random_case(seed, device, vertices=None):
    """A level with hubs, its matrix, and random labels."""
    rng = np.random.default_rng(seed)
    vertices = vertices or int(rng.integers(2, 40))
    ends = (vertices * rng.random((4 * vertices, 2)) ** 2).astype(int)
    graph = make_graph(np.c_[ends, 100 * rng.integers(-2, 4, len(ends))], vertices, device)
    level = Level.of(graph.csr, *graph.edges[:2], graph.edges.weight.astype(np.int64))
    return level, dense(level), device.put(rng.integers(0, 1 + vertices // 4, vertices), np.int32)


def dense(level):
    matrix = np.zeros((level.vertices, level.vertices), np.int64)
    matrix[to_host(level.tails), to_host(level.heads)] = to_host(level.weights)
    return matrix


def weight_inside(matrix, labels):
    labels = to_host(labels)
    return matrix[labels[:, None] == labels].sum()


@given(SEEDS)
def test_disagreement(device, seed):
    level, matrix, labels = random_case(seed, device)
    assert 2 * disagreement(level, labels) == matrix[matrix > 0].sum() - weight_inside(matrix, labels)


@given(SEEDS)
def test_contraction_sums_parallel_edges_and_drops_loops(device, seed):
    level, matrix, labels = random_case(seed, device)
    used, group = np.unique(to_host(labels), return_inverse=True)
    coarse = contract(level, device.put(group, np.int32), len(used))
    member = np.eye(len(used), dtype=np.int64)[group]
    expected = member.T @ matrix @ member
    np.fill_diagonal(expected, 0)
    assert np.array_equal(dense(coarse), expected)
    assert (np.diff(to_host(coarse.tails) * len(used) + to_host(coarse.heads)) > 0).all()
    assert np.array_equal(
        np.repeat(np.arange(len(used)), np.diff(to_host(coarse.offsets))), to_host(coarse.tails)
    )


@given(SEEDS)
def test_groups_stay_inside_clusters_and_leave_nobody_out(device, seed):
    level, matrix, labels = random_case(seed, device)
    leader, labels = to_host(group_vertices(level, labels, seed)), to_host(labels)
    has_friend = ((matrix > 0) & (labels[:, None] == labels)).any(axis=1)
    assert np.array_equal(leader[leader], leader)
    assert np.array_equal(labels[leader], labels)
    assert np.array_equal(np.bincount(leader)[leader] > 1, has_friend)


@given(SEEDS)
def test_cold_sweeps_gain_until_no_move_does(device, seed):
    level, matrix, labels = random_case(seed, device)
    for sweep in range(200):
        before, weight_before = to_host(labels).copy(), weight_inside(matrix, labels)
        if move_vertices(level, labels, ONE_COLD_SWEEP, seed, sweep):
            break
        assert weight_inside(matrix, labels) > weight_before or np.array_equal(before, to_host(labels))
    to_label = matrix @ np.eye(2 * level.vertices, dtype=np.int64)[to_host(labels)]
    assert np.array_equal(to_label.max(axis=1), to_label[np.arange(level.vertices), to_host(labels)])


@given(SEEDS)
def test_cutting_a_run_into_calls_changes_nothing(device, seed):
    """Each call wakes every vertex, so this also shows that sleeping ones miss no move."""
    level, _, labels = random_case(seed, device)
    temperatures, stepwise = np.arange(120, 0, -15), labels.copy()
    move_vertices(level, labels, temperatures, seed, 0)
    for sweep in range(len(temperatures)):
        move_vertices(level, stepwise, temperatures[sweep : sweep + 1], seed, sweep)
    assert np.array_equal(to_host(labels), to_host(stepwise))


@given(SEEDS)
def test_fusion_is_as_good_as_both(device, seed):
    level, matrix, labels = random_case(seed, device)
    old = connected_parts(level, labels)
    move_vertices(level, labels, np.array([300]), seed, 0)
    new = connected_parts(level, labels)
    best = max(weight_inside(matrix, old), weight_inside(matrix, new))
    assert weight_inside(matrix, fuse(level, old, new)) >= best


def test_fusion_takes_the_better_half_of_each(device):
    graph = make_graph([(1, 2, 5), (2, 3, 5), (1, 3, 5), (0, 1, 1), (3, 4, 1)], device=device)
    level = Level.of(graph.csr, *graph.edges[:2], graph.edges.weight.astype(np.int64))
    old, new = device.put([0, 1, 1, 1, 1], np.int32), device.put([0, 0, 0, 0, 4], np.int32)
    assert len(set(to_host(fuse(level, old, new)).tolist())) == 1


@pytest.mark.gpu
@pytest.mark.parametrize("vertices", [33, 257, 1500])
def test_the_devices_move_alike(vertices):
    moved = []
    for device in (CPU, GPU):
        level, _, labels = random_case(vertices, device, vertices)
        move_vertices(level, labels, np.arange(200, -1, -25), 5, 0)
        moved.append(to_host(labels))
    assert np.array_equal(*moved)


def test_threads_do_not_change_the_moves(monkeypatch):
    level, _, labels = random_case(0, CPU, 1500)
    temperatures, threaded = np.arange(200, -1, -25), labels.copy()
    move_vertices(level, labels, temperatures, 5, 0)
    monkeypatch.setattr("harary_kernels.clustering.cpu_moves.ARCS_PER_THREAD", 1)
    monkeypatch.setattr("harary_kernels.clustering.cpu_moves.thread_count", lambda: 3)
    move_vertices(level, threaded, temperatures, 5, 0)
    assert np.array_equal(labels, threaded)


@given(SEEDS)
def test_distortion_is_symmetric_within_its_range_and_alike_on_both_devices(device, seed):
    level, matrix, _ = random_case(seed, device)
    hostile = np.where(matrix < 0, 4 * matrix, matrix)
    assert np.array_equal(dense(distort(level, 4, 0, seed)), hostile)
    noisy = dense(distort(level, 4, 0.5, seed))
    assert np.array_equal(noisy, noisy.T) and (abs(noisy - hostile) <= abs(hostile) / 2).all()
    assert np.array_equal(noisy, dense(distort(level.to(CPU), 4, 0.5, seed)))


@given(SEEDS, st.booleans())
def test_agglomeration_equals_contracting_the_first_entry_of_a_matrix(seed, balanced):
    level, _, _ = random_case(seed, CPU)
    spread = np.random.default_rng(seed).integers(-(2**30), 2**31, (level.vertices,) * 2)
    level = level._replace(weights=(spread + spread.T)[level.tails, level.heads])
    matrix, expected = dense(level), np.arange(level.vertices)
    while True:
        member = np.eye(level.vertices, dtype=np.int64)[expected]
        sums, counts = (np.triu(member.T @ each @ member, 1) for each in (matrix, matrix != 0))
        urge = sums / np.sqrt(counts.clip(1)) if balanced else sums
        if urge.max() <= 0:
            break
        kept, gone = np.unravel_index(urge.argmax(), urge.shape)
        expected[expected == gone] = kept
    found = agglomerate(level, balanced)
    assert np.array_equal(found[:, None] == found, expected[:, None] == expected)
    assert np.array_equal(found[found], found)


@given(SEEDS, st.integers(0, 20))
def test_kernighan_lin_gains_until_no_move_does(seed, patience):
    level, matrix, labels = random_case(seed, CPU)
    while True:
        before = connected_parts(level, labels)
        labels = before.copy()
        kernighan_lin(level, labels, patience)
        if np.array_equal(labels, before):
            break
        assert weight_inside(matrix, labels) > weight_inside(matrix, before)
    to_label = matrix @ np.eye(2 * level.vertices, dtype=np.int64)[labels]
    assert np.array_equal(to_label.max(axis=1), to_label[np.arange(level.vertices), labels])


@pytest.mark.parametrize(
    ("rows", "start", "expected"),
    [
        ([(0, 1, 9), (2, 3, 9), (1, 2, 1), (0, 3, -2)], [0, 0, 0, 0], [0, 0, 2, 2]),
        ([(0, 1, 9), (2, 3, 9), (1, 2, 2), (0, 3, -1)], [0, 0, 2, 2], [0, 0, 0, 0]),
        ([(0, 1, 1), (2, 3, 1), (0, 3, 2), (1, 2, 2), (0, 2, -9), (1, 3, -9)], [0, 0, 2, 2], [0, 1, 1, 0]),
    ],
    ids=["split", "join", "exchange"],
)
def test_kernighan_lin_passes_through_losses(rows, start, expected):
    graph, labels = make_graph(rows), np.int32(start)
    level = Level.of(graph.csr, *graph.edges[:2], graph.edges.weight.astype(np.int64))
    kernighan_lin(level, labels, 8)
    assert connected_parts(level, labels).tolist() == expected
