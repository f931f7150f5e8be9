// What the searches in rounds share. All vertices choose a move at once, and one is carried out if no
// neighbour with a move outranks it (Luby, SIAM J. Computing 15, 1986). So no two moves of a round touch one
// edge.
//
// The kernels are resident, and other blocks write between barriers, so what changes is read past the L1
// cache.
#pragma once
#include "../runtime/noise.cuh"

__device__ inline bool outranks(u64 key, int vertex, int other) {
  return mix64(~key ^ vertex) > mix64(~key ^ other);
}

// Calls `visit(vertex, real)` in whole warps. A warp's vertices lie far apart, since hubs often lie together.
template <class Visit>
__device__ inline void for_vertices(int vertices, Visit visit) {
  const i64 stride = ((i64)vertices + WARP - 1) / WARP;
  for (i64 first = warp_index(); first < stride; first += warp_count()) {
    const i64 vertex = first + stride * lane_index();
    visit(vertex < vertices ? (int)vertex : 0, vertex < vertices);
  }
}

template <int COUNT>
struct Sums {
  i64 of[COUNT];
};

// For each `active` lane, what `add(sums, vertex, arc)` makes of its vertex's arcs. A lane takes a short list
// by itself, and the warp takes the long ones together. All lanes must call it.
template <int COUNT, class Add>
__device__ inline Sums<COUNT> over_arcs(const Csr& csr, int vertex, bool active, Add add) {
  constexpr int SHORT = 12;
  const i64 begin = active ? csr.offsets[vertex] : 0, end = active ? csr.offsets[vertex + 1] : 0;
  Sums<COUNT> own = {};
  if (end - begin <= SHORT)
    for (i64 arc = begin; arc < end; ++arc) add(own.of, vertex, arc);
  for (u32 waiting = __ballot_sync(ALL_LANES, end - begin > SHORT); waiting;) {
    const int lane = pop_lowest(waiting), hub = __shfl_sync(ALL_LANES, vertex, lane);
    const i64 stop = __shfl_sync(ALL_LANES, end, lane);
    Sums<COUNT> shared = {};
    for (i64 arc = __shfl_sync(ALL_LANES, begin, lane) + lane_index(); arc < stop; arc += WARP)
      add(shared.of, hub, arc);
#pragma unroll
    for (int at = 0; at < COUNT; ++at) {
      for (int distance = WARP / 2; distance; distance /= 2)
        shared.of[at] += __shfl_xor_sync(ALL_LANES, shared.of[at], distance);
      if (lane == lane_index()) own.of[at] = shared.of[at];
    }
  }
  return own;
}

// Whether this lane's vertex has a move, which is any value but `none`, and outranks its neighbours that have
// one.
__device__ inline bool wins(const Csr& csr, const int* moves, int none, u64 key, int vertex, bool real) {
  const bool moving = real && __ldcg(moves + vertex) != none;
  const auto rivals = over_arcs<1>(csr, vertex, moving, [&](i64* sums, int own, i64 arc) {
    sums[0] += __ldcg(moves + csr.heads[arc]) != none && outranks(key, csr.heads[arc], own);
  });
  return moving && !rivals.of[0];
}
