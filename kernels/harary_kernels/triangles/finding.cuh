// Finds every triangle of an oriented graph once.
//
// A warp takes 32 arcs. For each, the heads of the end with fewer arcs are looked up among those of the
// other. The lookups of all 32 are dealt out evenly, so the lanes stay busy whether the lists are short or
// long.
#pragma once
#include "../runtime/common.cuh"

// triangles.Oriented
struct Oriented {
  int arcs;
  const i64* offsets;
  const int* tails;
  const int* heads;
  const int* edges;
};

// One lane's lookup: if `found`, the arcs u-v, u-w and v-w of a triangle.
struct Triangle {
  bool found;
  int uv, uw, vw;
  u32 of_own_arc;  // the lanes whose lookups, in this step, are for the arc that this lane brought
};

__device__ inline u32 lanes_below(int lane) { return lane <= 0 ? 0 : lane >= WARP ? ~0u : (1u << lane) - 1; }

// Calls `visit(triangle)` in all lanes for each step over the arcs from `first` on, one for each lane.
template <class Visit>
__device__ inline void find_triangles(const Oriented& graph, i64 first, Visit visit) {
  const int lane = lane_index();
  int few = 0, length = 0, many = 0, many_end = 0;
  if (first + lane < graph.arcs) {
    const int u = graph.tails[first + lane], v = graph.heads[first + lane] >> 1;
    const int u_begin = graph.offsets[u], u_end = graph.offsets[u + 1];
    const int v_begin = graph.offsets[v], v_end = graph.offsets[v + 1];
    const bool from_u = u_end - u_begin <= v_end - v_begin;
    few = from_u ? u_begin : v_begin, length = (from_u ? u_end : v_end) - few;
    many = from_u ? v_begin : u_begin, many_end = from_u ? v_end : u_end;
    if (u_end - u_begin == 1) length = 0;
  }
  int end = length;
  for (int distance = 1; distance < WARP; distance *= 2) {
    const int before = __shfl_up_sync(ALL_LANES, end, distance);
    if (lane >= distance) end += before;
  }
  const int total = __shfl_sync(ALL_LANES, end, WARP - 1);

  for (int step = 0; step < total; step += WARP) {
    const int item = step + lane;
    int owner = 0;
    for (int half = WARP / 2; half; half /= 2)
      if (__shfl_sync(ALL_LANES, end, owner + half - 1) <= item) owner += half;
    const int asked = item + __shfl_sync(ALL_LANES, few - (end - length), owner);
    int low = __shfl_sync(ALL_LANES, many, owner);
    const int stop = __shfl_sync(ALL_LANES, many_end, owner), uv = first + owner;
    const bool asked_of_v = low <= uv && uv < stop;
    bool found = false;
    if (item < total) {
      const int wanted = graph.heads[asked] >> 1;
      for (int high = stop; low < high;) {
        const int middle = low + (high - low) / 2, head = graph.heads[middle] >> 1;
        found |= head == wanted;
        if (head < wanted) low = middle + 1;
        else high = middle;
      }
    }
    const u32 of_own_arc = lanes_below(end - step) & ~lanes_below(end - length - step);
    visit(Triangle{found, uv, asked_of_v ? low : asked, asked_of_v ? asked : low, of_own_arc});
  }
}
