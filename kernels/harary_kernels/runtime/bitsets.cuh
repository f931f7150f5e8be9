// Rows of bits, as in bitsets.py: a warp takes one vertex's row, and lane i holds its trees 32i to 32i + 31.
#pragma once
#include "common.cuh"

constexpr int MAX_BATCH = WARP * WARP;

__device__ inline int words_for(int trees) { return (trees + 63) / 64 * 2; }

// The bits of this lane's word that stand for a tree of the batch.
__device__ inline u32 trees_of_lane(int trees) {
  const int left = trees - WARP * lane_index();
  return left >= WARP ? ~0u : left > 0 ? (1u << left) - 1 : 0;
}

// This lane's word of a row. Unsigned factors and a stride in bytes make the address one multiply-add.
template <class Word>
__device__ inline Word* word_of(Word* rows, u32 vertex, u32 words) {
  return (Word*)((u8*)(rows + lane_index()) + (u64)vertex * (words * 4));
}

// That word, or zero without touching memory if the lane is not `wanted`.
__device__ inline u32 load_word(const u32* rows, int vertex, int words, bool wanted) {
  return wanted ? *word_of(rows, vertex, words) : 0;
}

// Starts a row on its way to the cache. Each lane may name a vertex of its own.
__device__ inline void prefetch_row(const u32* rows, u32 vertex, u32 words) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"((const u8*)rows + (u64)vertex * (words * 4)));
}

// The position of the highest set bit of a nonzero word, which it clears. One instruction less than the
// lowest.
__device__ inline int pop_highest(u32& word) {
  const int bit = 31 - __clz(word);
  word ^= 1u << bit;
  return bit;
}

// A block's count for each tree, in shared memory. Indexed [bit][lane], so that lanes never share a bank.
struct BlockCounts {
  int count[WARP][WARP];

  __device__ void clear() {
    for (int at = threadIdx.x; at < MAX_BATCH; at += BLOCK) count[at / WARP][at % WARP] = 0;
    __syncthreads();
  }

  // Adds the counts to `totals`, which is in order of trees. All threads of the block call it.
  __device__ void add_to(int* totals) {
    __syncthreads();
    for (int tree = threadIdx.x; tree < MAX_BATCH; tree += BLOCK)
      if (const int amount = count[tree % WARP][tree / WARP]) atomicAdd(totals + tree, amount);
    __syncthreads();
  }
};

// Counts, for each of a lane's 32 trees, the words that had its bit set: a positional population count.
// The 32 counts are the bytes of eight registers, and spill into the block's counts before a byte can
// overflow.
struct LaneCounts {
  u32 bytes[8] = {};
  int words = 0;

  __device__ void add(u32 word, BlockCounts& block) {
#pragma unroll
    for (int bit = 0; bit < 8; ++bit) bytes[bit] += word >> bit & 0x01010101u;
    if (++words == 255) spill(block);
  }

  __device__ void spill(BlockCounts& block) {
    if (words == 0) return;
#pragma unroll
    for (int bit = 0; bit < 8; ++bit) {
#pragma unroll
      for (int byte = 0; byte < 4; ++byte)
        atomicAdd(&block.count[8 * byte + bit][lane_index()], (int)(bytes[bit] >> 8 * byte & 0xff));
      bytes[bit] = 0;
    }
    words = 0;
  }
};
