// Finds the side of the largest same-side component by union-find, for several trees at once.
// Tree `trees[slot]` has its own run of `vertices` entries in `parent` and in `size`.
#include "../../runtime/common.cuh"
#include "../../graph/connectivity/union_find.cuh"

// components.gpu.Settling
struct Settling {
  int vertices;
  int words;
  int slots;
  const int* trees;
  const u32* side;
  int* parent;
  int* size;
  u64* largest;
};

__device__ inline int side_of(const Settling& work, i64 slot, int vertex) {
  const int tree = work.trees[slot];
  return work.side[(i64)vertex * work.words + tree / WARP] >> tree % WARP & 1;
}

extern "C" __global__ void start_sets(Settling work) {
  const i64 entry = thread_index();
  if (entry >= (i64)work.slots * work.vertices) return;
  work.parent[entry] = entry % work.vertices;
  work.size[entry] = 0;
}

extern "C" __global__ void unite_sides(Settling work, i64 edges, const int* source, const int* target) {
  const i64 slot = thread_index() / edges, edge = thread_index() % edges;
  if (slot < work.slots && side_of(work, slot, source[edge]) == side_of(work, slot, target[edge]))
    unite(work.parent + slot * work.vertices, source[edge], target[edge]);
}

// Lanes of one component add to its size together. The last addition sees the whole size, so the largest
// (size, root, side) that any addition sees is the largest component's.
extern "C" __global__ void measure_sets(Settling work) {
  const i64 slot = thread_index() / work.vertices, run = slot * work.vertices;
  const bool real = slot < work.slots;
  const int root = real ? final_root(work.parent + run, thread_index() - run) : 0;
  const u32 together = __match_any_sync(ALL_LANES, real ? run + root : -1);
  if (!real || lane_index() != __ffs(together) - 1) return;
  const u64 size = atomicAdd(work.size + run + root, __popc(together)) + __popc(together);
  const u64 entry = size << 32 | (u32)root << 1 | side_of(work, slot, root);
  if (entry > work.largest[slot]) atomicMax(work.largest + slot, entry);
}
