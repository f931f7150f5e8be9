// The noise of a Metropolis move, as in noise.py.
#pragma once
#include "common.cuh"

// About -log2 of a uniform draw, read off the bits of a float so that both devices round alike.
__device__ inline float exponential(u64 word, u32 lane) {
  u32 mixed = (u32)word + (u32)(word >> 32) * lane;
  mixed = (mixed ^ (mixed >> 15)) * 0x2C1B3C6Du;
  const int bits = __float_as_int((float)((mixed >> 8) | 1));
  return (float)((151 << 23) - bits) * (1.0f / (1 << 23));
}
