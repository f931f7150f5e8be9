"""The null models, and the analyses that compare with them."""

from itertools import combinations, product

import numpy as np
import pytest
from scipy import stats

import harary
from commands import harary as command
from commands import summary_of, table_of
from graphs import make_graph, random_rows
from harary.analyses.frustration.null import SampleAnnealer
from harary.analyses.triangles.compute import SampleCounter
from harary_kernels.nulls import CHANCE_BITS, Shuffles, Tosses
from harary_kernels.nulls.entropy import TOLERANCE, fit_chances
from harary_kernels.runtime.device import CPU, to_host

pytestmark = pytest.mark.filterwarnings("ignore::harary.HararyWarning")


def drawn(model, samples, seed=0):
    """Of shape (samples, edges), true where negative."""
    batches = [samples[start : start + 1024] for start in range(0, len(samples), 1024)]
    rows = [
        np.unpackbits(to_host(model.draw(seed, each)).view(np.uint8), axis=1, bitorder="little")
        for each in batches
    ]
    assert not any(bits[:, len(each) :].any() for bits, each in zip(rows, batches, strict=True))
    return np.hstack(rows)[:, : len(samples)].T == 1


@pytest.mark.parametrize("edges, negative", [(1, 1), (2, 1), (7, 0), (58, 29), (1500, 100), (66_000, 9000)])
def test_a_shuffle_keeps_the_count_and_depends_only_on_its_seed_and_number(device, edges, negative):
    signs = drawn(Shuffles(device, edges, negative), range(70))
    assert (signs.sum(axis=1) == negative).all()
    assert (signs[33:] == drawn(Shuffles(CPU, edges, negative), range(33, 70))).all()
    assert edges < 50 or (signs != drawn(Shuffles(CPU, edges, negative), range(70), seed=1)).any()


def test_every_choice_of_few_edges_is_as_likely():
    counts = np.unique(drawn(Shuffles(CPU, 7, 3), range(20_000)), axis=0, return_counts=True)[1]
    assert len(counts) == 35 and stats.chisquare(counts).pvalue > 1e-3


@pytest.mark.parametrize("vertices, rows", [(16, 90), (70, 2000), (1200, 75_000)])
def test_the_mean_is_hypergeometric_and_the_spread_that_of_numpys_permutations(vertices, rows):
    graph, random = make_graph(np.unique(random_rows(0, vertices, rows), axis=0)), np.random.default_rng(0)
    null, (a, b, _, sign) = harary.triangles(graph, null=4096).summary["null"], graph.edges[:4]
    exact = stats.hypergeom(len(sign), (sign < 0).sum(), 3).pmf([0, 2]).sum()
    assert null["mean"] == pytest.approx(exact, abs=4 * null["sd"] / 64)
    number = np.full((vertices, vertices), -1)
    number[np.minimum(a, b), np.maximum(a, b)] = np.arange(len(a))
    edge, third = np.nonzero((number[a] >= 0) & (number[b] >= 0))
    sides = np.stack([edge, number[a[edge], third], number[b[edge], third]])
    shares = [(random.permutation(sign)[sides].prod(axis=0, dtype=np.int8) > 0).mean() for _ in range(500)]
    assert null["sd"] == pytest.approx(np.std(shares), rel=0.12)


def test_the_degree_model_keeps_each_vertexs_expected_negative_edges(device):
    graph = make_graph(random_rows(1, 60, 250))
    a, b, negative = *graph.edges[:2], graph.edges.sign < 0
    fit = fit_chances(60, *map(device.put, (a, b, negative)))
    chances = to_host(fit.chances) / 2**CHANCE_BITS
    assert (to_host(fit.chances) == fit_chances(60, a, b, negative).chances).all() and fit.error <= TOLERANCE
    assert abs(np.bincount(np.r_[a, b], np.tile(chances - negative, 2))).max() < 2 * TOLERANCE

    free = (chances > 0.001) & (
        chances < 0.999
    )  # by maximum entropy, their log-odds are sums over their ends
    ends, odds = (np.eye(60)[a] + np.eye(60)[b])[free], np.log(chances[free] / (1 - chances[free]))
    assert abs(ends @ np.linalg.lstsq(ends, odds)[0] - odds).max() < 1e-4
    signs = drawn(Tosses(fit.chances), range(2000))
    assert (signs == drawn(Tosses(to_host(fit.chances)), range(2000))).all()
    assert abs(signs.mean(axis=0) - chances).max() < 0.05
    assert signs.sum(axis=1).var() == pytest.approx((chances * (1 - chances)).sum(), rel=0.12)


@pytest.mark.parametrize("samples", [1, 70, 1030])
def test_each_samples_triangles_and_p(device, samples):
    graph = make_graph(random_rows(2, 25, 900))
    result = harary.triangles(graph, null=samples, seed=5, device=device.name, verify=True)
    number = {
        frozenset(pair): at
        for at, pair in enumerate(zip(*(each.tolist() for each in graph.edges[:2]), strict=True))
    }
    sides = [
        [number.get(frozenset(pair)) for pair in combinations(each, 2)] for each in combinations(range(25), 3)
    ]
    signs = drawn(Shuffles(CPU, graph.edge_count, graph.negative_edge_count), range(samples), 5)
    negatives = signs[:, [each for each in sides if None not in each]].sum(axis=2)
    for count in range(4):
        assert (
            result.triangles_null[f"with_{count}_negative"].to_pylist()
            == (negatives == count).sum(axis=1).tolist()
        )
    extreme = (negatives % 2 == 0).mean(axis=1) >= result.summary["balanced_share"]
    assert result.summary["null"]["p"] == (1 + extreme.sum()) / (1 + samples)


@pytest.mark.parametrize("weighted", [False, True])
def test_the_anneals_find_each_small_samples_frustration(device, weighted):
    rows = random_rows(3, 8, 24) * np.c_[np.ones((24, 2)), np.arange(1, 25) / 4]
    graph = make_graph(rows)
    result = harary.frustration(graph, null=40, weighted=weighted, device=device.name, verify=True)
    camps, (a, b, weight, _) = np.array(list(product([0, 1], repeat=8))), graph.edges[:4]
    signs = drawn(Shuffles(CPU, graph.edge_count, graph.negative_edge_count), range(40))
    least = [
        ((camps[:, a] ^ camps[:, b] ^ each) * (abs(weight) if weighted else 1)).sum(axis=1).min()
        for each in signs
    ]
    assert result.frustration_null["upper"].to_pylist() == least
    assert (result.summary["null"]["observed"], result.summary["null"]["proved"]) == (
        result.summary["upper"],
        False,
    )


def test_the_tribes_are_balanced_beyond_chance(shared):
    summary = harary.frustration(shared / "data" / "signed" / "highland_tribes_edges.csv", null=2000).summary
    assert (summary["upper"], round(summary["null"]["mean"], 1), round(summary["null"]["sd"], 1)) == (
        7,
        14.6,
        1.4,
    )


@pytest.mark.parametrize("name, engine", [("triangles", SampleCounter), ("frustration", SampleAnnealer)])
def test_samples_resume_and_spread_with_the_same_values(name, engine, tmp_path, monkeypatch):
    pytest.importorskip("distributed")
    (tmp_path / "in.csv").write_text("".join(f"{a},{b},{sign}\n" for a, b, sign in random_rows(4, 30, 90)))
    (config := tmp_path / "job.yaml").write_text(
        f"input: in.csv\noutput: out\nnull: 150\nnull_model: degree\ndevice: cpu\nanalyses: [balance, {name}]"
    )
    alone, run = harary.run(config, {"output": tmp_path / "alone"}).results["input"], engine.run
    spread = harary.run(config, {"output": tmp_path / "spread", "workers": 2}).results["input"]

    def stop_at_the_second_batch(own, samples):
        if samples.start:
            raise KeyboardInterrupt
        return run(own, samples[:50])

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(engine, "run", stop_at_the_second_batch)
        patch.setattr(engine, "batch", property(lambda _: 50, lambda *_: None), raising=False)
        harary.run(config)
    assert "Resuming with 50 samples" in command("run", config).stderr and not list(
        tmp_path.glob("out/*.checkpoint")
    )
    assert (
        table_of(tmp_path / "out", f"{name}_null")
        == alone.table(f"{name}_null")
        == spread.table(f"{name}_null")
    )
    assert summary_of(tmp_path / "out")[name] == alone.summary[name]
