// What one warp's search has reached: a hash table with linear probing, which no other warp touches.
//
// A slot holds a key plus one in its low half and a value in its high half, or 0. The table must never fill.
#pragma once
#include "../../runtime/common.cuh"

__device__ inline u32 lanes_below() { return (1u << lane_index()) - 1; }

struct Visited {
  u64* slots;
  int bits;  // of the number of slots

  // The slot that holds `key`, or else the empty one where it belongs.
  __device__ u32 find(u32 key) const {
    u32 slot = key * 0x9E3779B1u >> (32 - bits);
    while (slots[slot] && (u32)slots[slot] != key + 1) slot = (slot + 1) & ((1u << bits) - 1);
    return slot;
  }

  __device__ bool holds(u32 slot) const { return slots[slot]; }
  __device__ u32 value(u32 slot) const { return slots[slot] >> 32; }
  __device__ void set(u32 slot, u32 key, u32 value) const { slots[slot] = (u64)value << 32 | (key + 1); }

  // The lanes that `want` to set their distinct keys, starting from what `find` gave, and return their slots.
  // Of those that ask for the same empty slot, the lowest gets it. Call it with a full warp.
  __device__ u32 set_together(bool want, u32 slot, u32 key, u32 value) const {
    while (__any_sync(ALL_LANES, want)) {
      const u32 rivals = __match_any_sync(ALL_LANES, want ? slot : ~0u);
      __syncwarp();
      if (want && !(rivals & lanes_below())) set(slot, key, value), want = false;
      __syncwarp();
      if (want) slot = find(key);
    }
    return slot;
  }

  // Empties the table, given entries with the `slot` of every key.
  template <typename Entry>
  __device__ void forget(const Entry* entries, int count) const {
    __syncwarp();
    for (int entry = lane_index(); entry < count; entry += WARP) slots[entries[entry].slot] = 0;
    __syncwarp();
  }
};

// The next of the items that the warps share out among themselves.
__device__ inline int take_next(int* taken) {
  return __shfl_sync(ALL_LANES, lane_index() == 0 ? atomicAdd(taken, 1) : 0, 0);
}
