import numpy as np
import pytest

from graphs import make_graph, random_rows
from harary_kernels.frustration.annealing import HUB_DEGREE, arrange, sweep
from harary_kernels.runtime.device import CPU, GPU, to_host


def spin_glass(seed, vertices, rows, hubs=()):
    """Random edges with random couplings, and a further vertex for each degree in `hubs`."""
    spokes = [(vertices + hub, leaf, 1) for hub, degree in enumerate(hubs) for leaf in range(degree)]
    graph = make_graph([*random_rows(seed, vertices, rows), *spokes], vertices + len(hubs))
    random = np.random.default_rng(seed)
    coupling = random.integers(1, 9, graph.edge_count) * random.choice([-1, 1], graph.edge_count)
    return graph.csr, graph.edges.source, graph.edges.target, coupling.astype(np.int32)


def random_states(vertices, words):
    return np.random.default_rng(1).integers(0, 2**32, (vertices, words), np.uint32)


def swept(glass, device, states, temperatures, key=5):
    spins, order = arrange(*glass, device)
    moving, result = device.put(states[order]), np.empty_like(states)
    sweep(spins, moving, np.asarray(temperatures), key)
    result[order] = to_host(moving)
    return result


def camps_of(states):
    return np.unpackbits(states.view(np.uint8), axis=1, bitorder="little").astype(bool)


def test_no_edge_lies_within_a_colour_and_hubs_come_first():
    spins, order = arrange(*spin_glass(0, 300, 2000, hubs=[HUB_DEGREE - 1, HUB_DEGREE, 300]), CPU)
    colour, degree = np.repeat(np.arange(spins.colours), np.diff(spins.starts)), np.diff(spins.offsets)
    assert sorted(order) == list(range(303))
    assert (np.repeat(colour, degree) != colour[spins.heads]).all()
    assert ((np.arange(303) - spins.starts[colour] < spins.hubs[colour]) == (degree >= HUB_DEGREE)).all()


def test_a_cold_sweep_takes_each_move_that_costs_nothing(device):
    glass = _, source, target, coupling = spin_glass(1, 300, 700, hubs=[31, 32, 33, HUB_DEGREE, 257])
    states = random_states(305, 3)
    matrix = np.zeros((305, 305), int)
    matrix[source, target] = matrix[target, source] = coupling
    spin = np.where(camps_of(states), -1, 1)
    for vertex in arrange(*glass, CPU)[1]:
        spin[vertex] *= np.where(spin[vertex] * (matrix[vertex] @ spin) <= 0, -1, 1)
    assert (camps_of(swept(glass, device, states, [0])) == (spin < 0)).all()


def test_states_follow_the_boltzmann_distribution():
    """On separate edges, the odds that one is frustrated are about 2^(-cost / temperature)."""
    source = np.arange(0, 2000, 2, dtype=np.int32)
    csr = make_graph(np.c_[source, source + 1, np.ones(1000)]).csr
    glass = csr, source, source + 1, np.full(1000, 20, np.int32)
    camps = camps_of(swept(glass, CPU, random_states(2000, 2), np.full(30, 10)))
    frustrated = camps[source] != camps[source + 1]
    assert frustrated.mean() == pytest.approx(0.2, abs=0.01)
    assert np.abs(np.corrcoef(frustrated.T) - np.eye(64)).max() < 0.15


@pytest.mark.gpu
@pytest.mark.parametrize(
    ("vertices", "rows", "hubs"), [(2, 9, []), (33, 400, []), (600, 1500, [128, 256, 513])]
)
def test_both_devices_give_the_same_bits(vertices, rows, hubs):
    glass, states = spin_glass(2, vertices, rows, hubs), random_states(vertices + len(hubs), 2)
    on_cpu, on_gpu = (swept(glass, device, states, [40, 9.7, 3.3, 0], 2**63 - 1) for device in (CPU, GPU))
    assert (on_cpu != states).any()
    assert (on_cpu == on_gpu).all()
