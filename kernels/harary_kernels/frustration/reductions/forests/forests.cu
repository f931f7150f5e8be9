// One round of Boruvka's method: each tree takes the earliest edge that leaves it.
#include "../../../runtime/common.cuh"
#include "../../../graph/connectivity/union_find.cuh"

__device__ inline void lower_to(int* least, int value) {
  if (value < *(volatile int*)least) atomicMin(least, value);
}

extern "C" __global__ void find_exits(i64 edges, const int* source, const int* target, int* parent,
                                      int* earliest) {
  const i64 edge = thread_index();
  if (edge >= edges) return;
  const int a = find_root(parent, source[edge]), b = find_root(parent, target[edge]);
  if (a != b) lower_to(earliest + a, edge), lower_to(earliest + b, edge);
}

extern "C" __global__ void take_exits(int vertices, i64 edges, const int* source, const int* target,
                                      const int* earliest, int* parent, bool* taken, bool* joined) {
  if (thread_index() >= vertices) return;
  const int edge = earliest[thread_index()];
  if (edge == edges) return;
  unite(parent, source[edge], target[edge]);
  taken[edge] = *joined = true;
}
