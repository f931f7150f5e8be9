// Visits cycles as if one after another, so that floats round as in a serial loop.
//
// A warp takes a cycle, and waits only for the cycles that came last before it on each of its edges. Cycles
// that share no edge proceed together. All warps are resident and each takes its cycles in rising order, so
// the first unfinished cycle never waits. What cycles share must be read and written as volatile.
#pragma once
#include "../../../runtime/common.cuh"

struct Turns {
  i64 cycles;
  const i64* starts;
  const int* edges;
  const int* before;  // per step: the last earlier cycle on its edge, or -1
  int* finished;      // per cycle: the last pass that visited it
  int passes;         // so far, with this one
};

// Calls visit(cycle, first step, end of its steps) with a full warp.
template <typename Visit>
__device__ inline void in_turn(const Turns& turns, Visit visit) {
  volatile int* finished = turns.finished;
  for (i64 cycle = warp_index(); cycle < turns.cycles; cycle += warp_count()) {
    const i64 first = turns.starts[cycle], end = turns.starts[cycle + 1];
    for (i64 step = first + lane_index(); step < end; step += WARP)
      if (const int before = turns.before[step]; before >= 0)
        while (finished[before] != turns.passes) __nanosleep(20);
    __threadfence();
    __syncwarp();
    visit(cycle, first, end);
    __threadfence();
    __syncwarp();
    if (lane_index() == 0) finished[cycle] = turns.passes;
  }
}

// The least over a full warp, in every lane.
__device__ inline double warp_least(double value) {
  for (int distance = WARP / 2; distance; distance /= 2)
    value = min(value, __shfl_xor_sync(ALL_LANES, value, distance));
  return value;
}

constexpr double UNBOUNDED = 1.7976931348623157e308;
