// The hash by which graphB+ chooses among the neighbours one level up (Alabandi et al., SC 2021).
#pragma once
#include "../../runtime/common.cuh"

__device__ inline u32 tree_salt(u32 tree) {
  const u32 seed = tree + 17;
  return seed * seed + seed;
}

// The hash's first step. It distributes over XOR, so a kernel may fold each key and each salt just once.
__device__ inline u32 fold(u32 x) { return x >> 16 ^ x; }

// The rest, with the top bit flipped because graphB+ compares the hash as signed. It is a bijection, so two
// neighbours never tie.
__device__ inline u32 finish_hash(u32 folded) {
  return fold(fold(folded * 0x45d9f3bu) * 0x45d9f3bu) ^ 0x80000000u;
}

__device__ inline u32 parent_hash(u32 arc_key, u32 tree) {
  return finish_hash(fold(arc_key ^ tree_salt(tree)));
}
