// Where a vertex's arcs are, in one word: its first arc, whether it has a leaf, and its degree, from the top
// bit down. A graph has fewer than 2^32 arcs.
#pragma once
#include "../../runtime/common.cuh"

struct Span {
  u64 word;

  static constexpr u32 HAS_LEAF = 1u << 31;

  __device__ static Span of(const u64* spans, int vertex) { return {__ldg(spans + vertex)}; }
  __device__ u32 first() const { return word >> 32; }
  __device__ int degree() const { return (u32)word & ~HAS_LEAF; }
  __device__ bool has_leaf() const { return word & HAS_LEAF; }
};
