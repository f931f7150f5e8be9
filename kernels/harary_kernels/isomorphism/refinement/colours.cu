// One round of colour refinement (Weisfeiler and Leman, 1968) over labelled edges.
//
// Each arc hashes its label, its direction and the colour that it leads to, and a vertex adds the hashes of
// its arcs modulo 2^64. The sum stands for their multiset, and does not depend on the order of the additions.
// One thread takes one edge, so hubs need no load balancing and the graph needs no CSR.
#include "../../runtime/common.cuh"

struct ColouredGraph {
  const u64* colour;
  const int* source;
  const int* target;
  const int* label;
  bool directed;
};

// No role is 0: a lone term mix64(colour) would cancel against the same term inside draw().
enum Role { FORWARD = 1, BACKWARD, LOOP, ROLES };

__device__ inline u64 arc_term(u64 colour, i64 label, int role) {
  return mix64(colour + ROLES * label + role);
}

extern "C" __global__ void sum_neighbours(ColouredGraph graph, i64 edges, u64* sums) {
  const i64 edge = thread_index();
  if (edge >= edges) return;
  const int source = graph.source[edge], target = graph.target[edge], label = graph.label[edge];
  if (source == target) {
    atomicAdd(sums + source, arc_term(graph.colour[source], label, LOOP));
  } else {
    atomicAdd(sums + source, arc_term(graph.colour[target], label, FORWARD));
    atomicAdd(sums + target, arc_term(graph.colour[source], label, graph.directed ? BACKWARD : FORWARD));
  }
}

extern "C" __global__ void combine(i64 count, const u64* keys, const u64* values, u64* hashes) {
  const i64 index = thread_index();
  if (index < count) hashes[index] = draw(keys[index], values[index]);
}
