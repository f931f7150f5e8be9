// Draws the signs of up to 1,024 samples of a null model, as in __init__.py.
//
// A warp fills one word of 32 edges. Each lane keeps one sample's key, and a ballot collects each edge's
// word.
#include "../runtime/bitsets.cuh"

// nulls.Permutation
struct Permutation {
  u32 edges;
  u32 negative;
  u32 rows;
  u32 columns;
  int rounds;
};

// Its high bits depend on every bit of both.
__device__ inline u32 scramble(u32 value, u32 key) {
  const u32 x = (value ^ key) * 0x7FEB352Du;
  return (x ^ x >> 15) * 0x846CA68Bu;
}

__device__ inline u32 moved(u32 place, u32 random, u32 size) {
  const u32 sum = place + __umulhi(random, size);
  return sum >= size ? sum - size : sum;
}

// `is_negative(edge, key)` is called for ascending, consecutive edges.
template <class IsNegative>
__device__ inline void fill_words(u32 edges, int samples, const u64* keys, u32* rows,
                                  IsNegative is_negative) {
  const int words = words_for(samples), word = warp_index() % words, sample = WARP * word + lane_index();
  const i64 first = warp_index() / words * WARP;
  if (first >= edges) return;
  const u64 key = sample < samples ? keys[sample] : 0;
  const int count = edges - first < WARP ? edges - first : WARP;
  u32 own = 0;
  for (int at = 0; at < count; ++at) {
    const u32 bits = __ballot_sync(ALL_LANES, is_negative((u32)(first + at), key) && sample < samples);
    if (at == lane_index()) own = bits;
  }
  if (lane_index() < count) rows[(first + lane_index()) * words + word] = own;
}

extern "C" __global__ void shuffle(Permutation grid, int samples, const u64* keys, u32* rows) {
  const u32 first = warp_index() / words_for(samples) * WARP;
  u32 next_row = first / grid.columns, next_column = first % grid.columns;
  fill_words(grid.edges, samples, keys, rows, [&](u32, u64 key) {
    u32 row = next_row, column = next_column;
    if (++next_column == grid.columns) next_column = 0, ++next_row;
    const u32 stride = (u32)(key >> 32) | 1;
    do {
      u32 round_key = key;
      for (int round = 0; round < grid.rounds; ++round) {
        column = moved(column, scramble(row, round_key += stride), grid.columns);
        row = moved(row, scramble(column, round_key += stride), grid.rows);
      }
    } while (row * grid.columns + column >= grid.edges);
    return row * grid.columns + column < grid.negative;
  });
}

extern "C" __global__ void toss(u32 edges, const u32* chances, int samples, const u64* keys, u32* rows) {
  fill_words(edges, samples, keys, rows, [&](u32 edge, u64 key) {
    const u32 first = scramble(edge, key);
    return scramble(first ^ first >> 16, key >> 32) >> 1 < chances[edge];
  });
}
