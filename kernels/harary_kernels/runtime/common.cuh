// Types and helpers that every kernel shares. launch.py starts all kernels with BLOCK threads a block.
#pragma once

typedef signed char i8;
typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef long long i64;
typedef unsigned long long u64;

constexpr int WARP = 32;
constexpr int BLOCK = 256;
constexpr int WARPS_PER_BLOCK = BLOCK / WARP;
constexpr u32 ALL_LANES = 0xffffffffu;

// csr.Csr: the arcs of vertex v are offsets[v] to offsets[v + 1] - 1, in ascending order of their heads.
struct Csr {
  int vertices;
  const i64* offsets;
  const int* heads;
  const int* edges;
};

__device__ inline i64 thread_index() { return (i64)blockIdx.x * BLOCK + threadIdx.x; }
__device__ inline i64 thread_count() { return (i64)gridDim.x * BLOCK; }
__device__ inline i64 warp_index() { return thread_index() / WARP; }
__device__ inline i64 warp_count() { return thread_count() / WARP; }
__device__ inline int lane_index() { return threadIdx.x % WARP; }

// The shuffle shows the compiler that all lanes have the same value, so that it keeps what follows from it in
// uniform registers and drops its checks for divergence. Call it with a full warp.
__device__ inline int warp_in_block() { return __shfl_sync(ALL_LANES, threadIdx.x / WARP, 0); }

// The position of the lowest set bit of a nonzero word, which it clears.
__device__ inline int pop_lowest(u32& word) {
  const int bit = __ffs(word) - 1;
  word &= word - 1;
  return bit;
}

// The sum over a full warp, in every lane.
__device__ inline u32 warp_sum(u32 value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_add_sync(ALL_LANES, value);
#else
  for (int distance = WARP / 2; distance; distance /= 2) value += __shfl_xor_sync(ALL_LANES, value, distance);
  return value;
#endif
}

// Waits for every thread of a kernel started by launch_resident, and makes their writes visible.
// `arrivals` starts at zero. Each barrier adds exactly 2^31 to it, so its top bit flips when all have come.
__device__ inline void grid_barrier(u32* arrivals) {
  __syncthreads();
  if (threadIdx.x == 0) {
    constexpr u32 TOP = 0x80000000u;
    __threadfence();
    const u32 before = atomicAdd(arrivals, blockIdx.x == 0 ? TOP - (gridDim.x - 1) : 1);
    while (((before ^ *(volatile u32*)arrivals) & TOP) == 0) __nanosleep(20);
    __threadfence();
  }
  __syncthreads();
}

// Counter-based random numbers, as in hashing.py.
__device__ inline u64 mix64(u64 value) {
  u64 x = value + 0x9E3779B97F4A7C15ull;
  x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9ull;
  x = (x ^ (x >> 27)) * 0x94D049BB133111EBull;
  return x ^ (x >> 31);
}
__device__ inline u64 draw(u64 key, u64 coordinate) { return mix64(mix64(key) ^ coordinate); }
__device__ inline i64 below(u64 word, u64 limit) { return __umul64hi(word, limit); }
