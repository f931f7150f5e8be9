"""The twin of `annealing.cu`. A thread takes one word, and SIMD lanes take its 32 states."""

from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.extending import intrinsic

from ...runtime.hashing import draw
from ...runtime.jit import in_threads, serial
from ...runtime.noise import exponential
from ...runtime.stopping import Stop, until
from . import STATES_PER_WORD, Spins


@intrinsic
def _add_where(typing_context: Any, sums: Any, mask: Any, amount: Any) -> Any:
    """_add_where(sums, mask, amount): add to each of 32 int32 `sums` whose bit is set in `mask`.

    Numba unrolls the same loop into scalar code, which is ten times slower.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def lanes(value: Any) -> Any:
            return ir.Constant(ir.VectorType(ir.IntType(32), STATES_PER_WORD), value)

        def broadcast(scalar: Any) -> Any:
            first = builder.insert_element(lanes(0), scalar, ir.Constant(ir.IntType(32), 0))
            return builder.shuffle_vector(first, lanes(0), lanes(0))

        bits = builder.and_(broadcast(arguments[1]), lanes([1 << lane for lane in range(STATES_PER_WORD)]))
        added = builder.select(builder.icmp_unsigned("==", bits, lanes(0)), lanes(0), broadcast(arguments[2]))
        data = context.make_array(sums)(context, builder, arguments[0]).data
        vector = builder.bitcast(data, added.type.as_pointer())
        builder.store(builder.add(builder.load(vector, align=4), added), vector, align=4)

    return numba.void(sums, numba.uint32, numba.int32), generate


@serial
def _sweep_once(
    spins: Spins,
    camps: np.ndarray,
    flips: np.ndarray | None,
    apart: np.ndarray,
    temperature: float,
    key: np.uint64,
) -> None:
    """`apart` is zeros, and room for a vertex's couplings to the other camp in each state."""
    for vertex in range(len(camps)):
        own, total = camps[vertex], 0
        # Unsigned indices spare Numba's test for negative ones.
        for arc in range(np.uint64(spins.offsets[vertex]), np.uint64(spins.offsets[vertex + 1])):
            total += spins.couplings[arc]
            differs = own ^ camps[np.uint32(spins.heads[arc])]
            if flips is not None:
                differs ^= flips[arc]
            _add_where(apart, differs, spins.couplings[arc])
        word, moves = draw(key, vertex), np.uint32(0)
        for lane in range(len(apart)):
            cost = np.float32(np.int32(total - 2 * apart[lane]))
            taken = cost <= temperature * exponential(word, lane)
            moves = np.uint32(moves | np.uint32(taken) << np.uint32(lane))
            apart[lane] = 0
        camps[vertex] = own ^ moves


def sweep(
    spins: Spins,
    states: np.ndarray,
    temperatures: np.ndarray,
    key: np.uint64,
    flips: np.ndarray | None,
    first_word: int,
    stop: Stop,
) -> None:
    def sweep_word(word: int) -> None:
        camps = states[:, word].copy()
        own = None if flips is None else flips[word]
        for steps in until(stop, len(temperatures), len(spins.heads)):
            _sweep_word(spins, camps, own, first_word + word, temperatures, key, steps)
        states[:, word] = camps

    in_threads(sweep_word, range(states.shape[1]), work=len(spins.heads) * len(temperatures))


@serial
def _sweep_word(
    spins: Spins,
    camps: np.ndarray,
    flips: np.ndarray | None,
    word: int,
    temperatures: np.ndarray,
    key: np.uint64,
    steps: tuple[int, int],
) -> None:
    apart = np.empty(STATES_PER_WORD, np.int32)
    for lane in range(STATES_PER_WORD):
        apart[lane] = 0
    for step in range(*steps):
        _sweep_once(spins, camps, flips, apart, temperatures[step], draw(draw(key, step), word))
