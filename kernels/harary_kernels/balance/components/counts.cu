// Sums the side bits down the trees and across them.
#include "../../runtime/bitsets.cuh"

// For each tree, the vertices on side 1.
extern "C" __global__ void side_sizes(int vertices, const u32* __restrict__ side, int trees, int* sizes) {
  constexpr int AT_ONCE = 8;
  __shared__ BlockCounts block;
  block.clear();
  LaneCounts ones;
  const int words = words_for(trees);
  for (i64 base = warp_index() * AT_ONCE; base < vertices; base += warp_count() * AT_ONCE) {
    u32 row[AT_ONCE];
#pragma unroll
    for (int i = 0; i < AT_ONCE; ++i)
      row[i] = load_word(side, base + i, words, lane_index() < words && base + i < vertices);
#pragma unroll
    for (int i = 0; i < AT_ONCE; ++i) ones.add(row[i], block);
  }
  ones.spill(block);
  block.add_to(sizes);
}

// For each vertex, the `counted` trees in which it is on the `winner` side. A warp takes 32 vertices.
extern "C" __global__ void count_majorities(int vertices, int words, const u32* __restrict__ side,
                                            const u32* winner, const u32* counted, int* majority_counts) {
  const i64 base = warp_index() * WARP;
  const bool real = lane_index() < words;
  const u32 winning = load_word(winner, 0, words, real), wanted = load_word(counted, 0, words, real);
  u32 trees = 0;
#pragma unroll 8
  for (int lane = 0; lane < WARP; ++lane) {
    const u32 row = load_word(side, base + lane, words, real && base + lane < vertices);
    const u32 count = warp_sum(__popc(~(row ^ winning) & wanted));
    if (lane_index() == lane) trees = count;
  }
  if (thread_index() < vertices) majority_counts[thread_index()] += trees;
}
