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

// Most vertices are usually in one component, so the lanes that share one add to it together.
extern "C" __global__ void count_members(int vertices, const int* label, int* size) {
  const int root = thread_index() < vertices ? label[thread_index()] : -1;
  const u32 together = __match_any_sync(ALL_LANES, root);
  if (root >= 0 && lane_index() == __ffs(together) - 1) atomicAdd(size + root, __popc(together));
}

extern "C" __global__ void find_first_edges(i64 edges, const int* source, const int* label, int* first_edge) {
  if (thread_index() >= edges) return;
  int* first = first_edge + label[source[thread_index()]];
  if (thread_index() < *first) atomicMin(first, (int)thread_index());
}

extern "C" __global__ void make_keys(int vertices, const int* size, const int* first_edge, i64* keys) {
  const i64 vertex = thread_index();
  if (vertex < vertices) keys[vertex] = first_edge[vertex] - ((i64)size[vertex] << 32);
}

extern "C" __global__ void count_degrees(i64 edges, const int* source, const int* target, int* degree) {
  if (thread_index() >= edges) return;
  atomicAdd(degree + source[thread_index()], 1);
  atomicAdd(degree + target[thread_index()], 1);
}
