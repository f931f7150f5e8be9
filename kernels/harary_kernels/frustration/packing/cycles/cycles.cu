// Copies, merges and fits cycles. Unless a kernel says otherwise, a warp takes a cycle.
#include "turns.cuh"

struct Cycles {
  const i64* starts;
  int* edges;
  double* amounts;
};

extern "C" __global__ void name_owners(i64 cycles, const i64* starts, int* owner) {
  const i64 cycle = warp_index();
  if (cycle >= cycles) return;
  for (i64 step = starts[cycle] + lane_index(); step < starts[cycle + 1]; step += WARP) owner[step] = cycle;
}

// A thread takes a step. `order` sorts the steps by edge, and is stable.
extern "C" __global__ void link_steps(i64 steps, const i64* order, const int* edges, const int* owner,
                                      int* before) {
  const i64 at = thread_index();
  if (at < steps)
    before[order[at]] = at && edges[order[at - 1]] == edges[order[at]] ? owner[order[at - 1]] : -1;
}

extern "C" __global__ void copy_steps(i64 count, const int* edges, const i64* firsts, Cycles cycles) {
  const i64 cycle = warp_index();
  if (cycle >= count) return;
  const i64 first = cycles.starts[cycle], end = cycles.starts[cycle + 1];
  for (i64 step = first + lane_index(); step < end; step += WARP)
    cycles.edges[step] = edges[firsts[cycle] + step - first];
}

extern "C" __global__ void add_loads(Turns turns, const double* amounts, double* shared_loads) {
  volatile double* loads = shared_loads;
  in_turn(turns, [&](i64 cycle, i64 first, i64 end) {
    for (i64 step = first + lane_index(); step < end; step += WARP)
      loads[turns.edges[step]] = loads[turns.edges[step]] + amounts[cycle];
  });
}

extern "C" __global__ void hash_cycles(i64 count, Cycles cycles, u64* keys) {
  const i64 cycle = warp_index();
  if (cycle >= count) return;
  u64 key = 0;
  for (i64 step = cycles.starts[cycle] + lane_index(); step < cycles.starts[cycle + 1]; step += WARP)
    key += mix64(cycles.edges[step]);
  if (key) atomicAdd(keys + cycle, key);
}

// A thread takes a run of equal keys in their stable `order`.
extern "C" __global__ void merge_equal(i64 count, const i64* order, const u64* keys, double* amounts) {
  i64 at = thread_index();
  if (at >= count || (at && keys[order[at - 1]] == keys[order[at]])) return;
  for (const i64 first = order[at++]; at < count && keys[order[at]] == keys[first]; at++)
    amounts[first] += amounts[order[at]], amounts[order[at]] = 0;
}

extern "C" __global__ void shrink(i64 count, Cycles cycles, const double* loads, const double* capacity) {
  const i64 cycle = warp_index();
  if (cycle >= count) return;
  double share = 1;
  for (i64 step = cycles.starts[cycle] + lane_index(); step < cycles.starts[cycle + 1]; step += WARP)
    if (const int edge = cycles.edges[step]; loads[edge] > capacity[edge])
      share = min(share, capacity[edge] / loads[edge]);
  share = warp_least(share);
  if (lane_index() == 0) cycles.amounts[cycle] *= share;
}

extern "C" __global__ void fill(Turns turns, double* amounts, double* shared_residual) {
  volatile double* residual = shared_residual;
  in_turn(turns, [&](i64 cycle, i64 first, i64 end) {
    double least = UNBOUNDED;
    for (i64 step = first + lane_index(); step < end; step += WARP)
      least = min(least, (double)residual[turns.edges[step]]);
    least = warp_least(least);
    if (least <= 0) return;
    if (lane_index() == 0) amounts[cycle] += least;
    for (i64 step = first + lane_index(); step < end; step += WARP)
      residual[turns.edges[step]] = residual[turns.edges[step]] - least;
  });
}
