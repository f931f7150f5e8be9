// For each edge, counts the balanced states in which it is negative; for each tree, the signs that it flips.
// An edge is negative in a state exactly when its ends differ in side: the XOR of two rows holds 1,024
// states.
#include "../../runtime/bitsets.cuh"

// A warp takes 32 edges at a time. An edge past the end acts as a positive loop, which counts for nothing.
extern "C" __global__ void balance_cycles(i64 edges, const int* source, const int* target,
                                          const bool* negative, const u32* __restrict__ side, int trees,
                                          int* negative_counts, int* frustration) {
  constexpr int AT_ONCE = 4;
  __shared__ BlockCounts block;
  block.clear();
  LaneCounts flips;
  const int words = words_for(trees);
  const u32 mine = trees_of_lane(trees);

  for (i64 base = warp_index() * WARP; base < edges; base += thread_count()) {
    const i64 edge = base + lane_index();
    const bool real = edge < edges;
    const int a = real ? source[edge] : 0, b = real ? target[edge] : 0;
    const u32 negatives = __ballot_sync(ALL_LANES, real && negative[edge]);
    u32 states = 0;
    for (int lane = 0; lane < WARP; lane += AT_ONCE) {
      u32 cut[AT_ONCE];
#pragma unroll
      for (int i = 0; i < AT_ONCE; ++i)
        cut[i] = load_word(side, __shfl_sync(ALL_LANES, a, lane + i), words, mine) ^
                 load_word(side, __shfl_sync(ALL_LANES, b, lane + i), words, mine);
#pragma unroll
      for (int i = 0; i < AT_ONCE; ++i) {
        const u32 count = warp_sum(__popc(cut[i]));
        if (lane_index() == lane + i) states = count;
        flips.add(negatives >> (lane + i) & 1 ? cut[i] ^ mine : cut[i], block);
      }
    }
    if (real) negative_counts[edge] += states;
  }
  flips.spill(block);
  block.add_to(frustration);
}
