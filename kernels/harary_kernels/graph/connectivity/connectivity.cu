// Connected components of an edge list: each vertex gets the smallest vertex of its component.
#include "../../runtime/common.cuh"
#include "union_find.cuh"

extern "C" __global__ void unite_edges(i64 edges, const int* source, const int* target, int* parent) {
  const i64 edge = thread_index();
  if (edge < edges) unite(parent, source[edge], target[edge]);
}

extern "C" __global__ void point_at_roots(int vertices, int* parent) {
  const i64 vertex = thread_index();
  if (vertex < vertices) parent[vertex] = final_root(parent, vertex);
}
