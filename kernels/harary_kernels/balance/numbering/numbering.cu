// Gives each vertex the edge to its smallest neighbour, and its end of that edge, as one sortable key.
#include "../../runtime/common.cuh"

extern "C" __global__ void find_nearest(i64 edges, const int* source, const int* target, int* nearest) {
  const i64 edge = thread_index();
  if (edge >= edges) return;
  atomicMin(nearest + source[edge], target[edge]);
  atomicMin(nearest + target[edge], source[edge]);
}

extern "C" __global__ void make_keys(int vertices, const int* nearest, i64* keys) {
  const i64 vertex = thread_index();
  if (vertex >= vertices) return;
  const i64 other = nearest[vertex];
  keys[vertex] = min(vertex, other) << 32 | max(vertex, other) << 1 | (vertex > other);
}
