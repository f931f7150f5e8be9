// Finds the side of the largest same-side component by union-find, for several trees at once.
//
// Vertex v of tree `trees[slot]` is entry `v * slots + slot`. So the lanes of a warp start at neighbouring
// entries, and a component's smallest entry is that of its smallest vertex.
#include "../../graph/connectivity/union_find.cuh"
#include "../../runtime/common.cuh"

// components.gpu.DisjointSets
struct DisjointSets {
  int entries;
  int words;
  int slot_bits;
  int used_slots;
  const int* trees;
  const u32* side;
  int* parent;
  int* size;
  u64* largest;
};

__device__ inline int own_slot(const DisjointSets& work) {
  return thread_index() & ((1 << work.slot_bits) - 1);
}

__device__ inline int side_of(const DisjointSets& work, int vertex) {
  const u32 tree = work.trees[own_slot(work)];
  return work.side[(i64)vertex * work.words + tree / WARP] >> tree % WARP & 1;
}

extern "C" __global__ void start_sets(DisjointSets work) {
  if (thread_index() >= work.entries) return;
  work.parent[thread_index()] = thread_index();
  work.size[thread_index()] = 0;
}

extern "C" __global__ void unite_sides(DisjointSets work, i64 edges, const int* source, const int* target) {
  const i64 edge = thread_index() >> work.slot_bits;
  const int slot = own_slot(work);
  if (edge >= edges || slot >= work.used_slots) return;
  const int a = source[edge], b = target[edge];
  if (side_of(work, a) == side_of(work, b))
    unite(work.parent, a << work.slot_bits | slot, b << work.slot_bits | slot);
}

// Lanes of one component add to its size together. The last addition sees the whole size, so the largest
// (size, root, side) that any addition sees is the largest component's.
extern "C" __global__ void measure_sets(DisjointSets work) {
  const bool real = thread_index() < work.entries && own_slot(work) < work.used_slots;
  const int root = real ? find_root(work.parent, thread_index()) : -1;
  const u32 together = __match_any_sync(ALL_LANES, root);
  if (!real || lane_index() != __ffs(together) - 1) return;
  const u64 size = atomicAdd(work.size + root, __popc(together)) + __popc(together);
  const u64 found = size << 32 | (u32)root << 1 | side_of(work, thread_index() >> work.slot_bits);
  if (found > work.largest[own_slot(work)]) atomicMax(work.largest + own_slot(work), found);
}
