// The tuples of searches.py.
#pragma once
#include "visited.cuh"

struct Searches {
  int size;
  const int* seeds;
  int reach;
  int* taken;
  i64 width;
  int* found;
  int* outcomes;
};

struct WarpMemory {
  int warps;
  int bits;
  u64* slots;
  i64 words;
  int* scratch;
};

constexpr int GAVE_UP = -1;

struct Outcome {
  int size, work;
};

// Calls search(seed, table, scratch, row of `found`) with a full warp for each seed, and keeps its Outcome.
template <typename Search>
__device__ inline void for_each_seed(const Searches& batch, const WarpMemory& memory, Search search) {
  const i64 warp = warp_index();
  if (warp >= memory.warps) return;
  const Visited visited{memory.slots + (warp << memory.bits), memory.bits};
  for (int index; (index = take_next(batch.taken)) < batch.size;) {
    const Outcome outcome = search(batch.seeds[index], visited, memory.scratch + warp * memory.words,
                                   batch.found + index * batch.width);
    if (lane_index() == 0) ((Outcome*)batch.outcomes)[index] = outcome;
  }
}

template <typename Value>
__device__ inline void exchange(Value& a, Value& b) {
  const Value held = a;
  a = b, b = held;
}
