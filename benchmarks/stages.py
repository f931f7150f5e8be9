"""Times each stage of one batch of 1,024 trees, beside its floor: the bytes it must move over the bandwidth.

python benchmarks/stages.py --device gpu FILE...
"""

import argparse
from pathlib import Path

import harary
from harary.analyses.balance import compute as balance
from harary.analyses.balance.engine import Balancer
from harary.analyses.balance.spec import BalanceOptions
from harary_kernels.balance.components import largest_component_sides, side_sizes
from harary_kernels.balance.cycles import balance_cycles
from harary_kernels.runtime.bitsets import MAX_BATCH
from harary_kernels.runtime.device import CPU, GPU, Device
from measure import median_seconds, print_header, print_row

ROW_BYTES = MAX_BATCH // 8


def bandwidth(device: Device) -> float:
    """Bytes read and written in a second, when copying an array far larger than any cache."""
    source, target = device.xp.ones(2**30, "u1"), device.xp.ones(2**30, "u1")
    return 2 * source.nbytes / median_seconds(lambda: device.xp.copyto(target, source), 5, device)


def least_bytes(vertices: int, edges: int) -> list[int]:
    """What trees, cycles and components must move, if each arc fetches its neighbour's rows just once.

    A tree needs a neighbour's `seen` and a parent's side; cycles need one end's side, as the other is at
    hand; a flood needs a neighbour's side and flood for each arc of a spanning tree.
    """
    trees = 2 * edges * (ROW_BYTES + 4) + 3 * vertices * ROW_BYTES + 8 * edges
    cycles = edges * (ROW_BYTES + 9 + 8)
    return [trees, cycles, 4 * vertices * ROW_BYTES]


def stage_seconds(graph: harary.SignedGraph, repeats: int) -> tuple[list[float], list[int]]:
    options, device = BalanceOptions(trees=MAX_BATCH), graph.device
    engine = Balancer(balance.build_problem(balance.balanced_scope(graph, options), options)[0])
    signed = engine.graph
    counts = device.xp.zeros(len(signed.source), "i4")
    side = engine.sampler.grow(0, MAX_BATCH, counts).side
    stages = [
        lambda: engine.sampler.grow(0, MAX_BATCH, counts),
        lambda: balance_cycles(signed, side, MAX_BATCH, counts),
        lambda: largest_component_sides(signed, side, side_sizes(side, MAX_BATCH)),
        lambda: engine.run(range(MAX_BATCH)),
    ]
    return [median_seconds(stage, repeats, device) for stage in stages], least_bytes(
        signed.vertices, len(counts)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--device", choices=["cpu", "gpu"], default="gpu")
    parser.add_argument("--repeats", type=int, default=5)
    arguments = parser.parse_args()

    device = GPU if arguments.device == "gpu" else CPU
    speed = bandwidth(device)
    print(f"Bandwidth: {speed / 1e9:,.0f} GB/s. Milliseconds, with the floor in brackets.\n")
    print_header("Graph", "Trees", "Cycles", "Components", "Loop", "Device memory, GB")
    for file in arguments.files:
        # Importing cuDF would turn off the pool by which memory is measured here.
        graph = harary.read(file, device=device.name, duplicates="first", zeros="positive", reader="arrow")
        if device == GPU:
            device.xp.get_default_memory_pool().free_all_blocks()
        seconds, least = stage_seconds(graph, arguments.repeats)
        floors = [amount / speed for amount in [*least, sum(least)]]
        cells = [
            f"{1e3 * time:,.2f} ({1e3 * floor:,.3f})" for time, floor in zip(seconds, floors, strict=True)
        ]
        held = f"{device.xp.get_default_memory_pool().total_bytes() / 1e9:.1f}" if device == GPU else "-"
        print_row([file.name, *cells, held])


if __name__ == "__main__":
    main()
