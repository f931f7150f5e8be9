// For each small component and tree, the signs that its balanced state flips and the size of its majority;
// for each vertex and edge, the states that put it in the majority or make it negative.
//
// A warp takes one word of one component, a tree in each lane, so its lanes walk the same arcs together. The
// largest component of same-side edges is found by union-find, in each tree's column of two arrays.
#include "../../runtime/bitsets.cuh"
#include "../samplers/batch.cuh"

// bulk.States
struct States {
  int* frustration;
  int* majority_size;
  i64* majority;
  i64* negative;
};

// No other thread touches the column, so this needs no atomics and stays in the first-level cache.
__device__ inline int root_of(Column<int> parent, int vertex) {
  for (int above; (above = parent[vertex]) != vertex;) {
    const int next = parent[above];
    parent[vertex] = next;
    vertex = next;
  }
  return vertex;
}

struct State {
  const DisjointUnion& graph;
  const u32* side;  // this warp's word of the first row
  const int words, first, stop;

  __device__ u32 sides(int vertex) const { return side[(i64)vertex * words]; }
  __device__ int side_of(int vertex) const { return sides(vertex) >> lane_index() & 1; }

  // Calls `action(edge, low end, high end)` for each edge of the component.
  template <class Action>
  __device__ void for_edges(Action action) const {
    for (int vertex = first; vertex < stop; ++vertex)
      for (i64 arc = graph.offsets[vertex]; arc < graph.offsets[vertex + 1]; ++arc)
        if (vertex < graph.heads[arc]) action(graph.edges[arc], vertex, graph.heads[arc]);
  }

  // A parent is smaller than its children, so going down completes each size before it is read. Of two
  // equally large components, it meets first the one whose smallest vertex is larger.
  __device__ int side_of_largest(Column<int> parent, Column<int> size) const {
    for (int vertex = first; vertex < stop; ++vertex) parent[vertex] = vertex, size[vertex] = 1;
    for_edges([&](int, int low, int high) {
      if (side_of(low) != side_of(high)) return;
      const int one = root_of(parent, low), other = root_of(parent, high);
      if (one != other) parent[max(one, other)] = min(one, other);
    });
    int largest = first, largest_size = 0;
    for (int vertex = stop - 1; vertex >= first; --vertex) {
      if (parent[vertex] != vertex) size[parent[vertex]] += size[vertex];
      else if (size[vertex] > largest_size) largest = vertex, largest_size = size[vertex];
    }
    return side_of(largest);
  }
};

__device__ inline void count_states(i64& count, u32 states) {
  if (lane_index() == 0 && states) atomicAdd((u64*)&count, (u64)__popc(states));
}

extern "C" __global__ void balance_in_bulk(DisjointUnion graph, const u32* side, int trees, bool larger_side,
                                           int* parent, int* size, States states) {
  const int words = words_for(trees), word = warp_index() % words;
  const i64 component = warp_index() / words, tree = WARP * word + lane_index();
  if (component >= graph.components) return;
  const State state{graph, side + word, words, graph.starts[component], graph.starts[component + 1]};

  int flips = 0, ones = 0;
  state.for_edges([&](int edge, int low, int high) {
    count_states(states.negative[edge], state.sides(low) ^ state.sides(high));
    flips += state.side_of(low) ^ state.side_of(high) ^ graph.negative[edge];
  });
  for (int vertex = state.first; vertex < state.stop; ++vertex) ones += state.side_of(vertex);

  const int zeros = state.stop - state.first - ones;
  bool winner = ones > zeros;
  if (tree < trees) {
    if (!larger_side) winner = state.side_of_largest({parent + tree, trees}, {size + tree, trees});
    states.frustration[tree * graph.components + component] = flips;
    states.majority_size[tree * graph.components + component] = winner ? ones : zeros;
  }
  const u32 winners = __ballot_sync(ALL_LANES, winner);
  const u32 decided = __ballot_sync(ALL_LANES, tree < trees && !(larger_side && ones == zeros));
  for (int vertex = state.first; vertex < state.stop; ++vertex)
    count_states(states.majority[vertex], ~(state.sides(vertex) ^ winners) & decided);
}
