// Adds to `counts`, which starts at zero, how often each value occurs.
#include "../common.cuh"

static_assert(BLOCK == 256, "count_bytes gives each thread of a block one value of a byte");

// Few values take all the additions, so each block first counts its share in shared memory.
extern "C" __global__ void count_bytes(i64 size, const u8* __restrict__ bytes, u64* counts) {
  __shared__ u32 in_block[BLOCK];
  in_block[threadIdx.x] = 0;
  __syncthreads();
#pragma unroll 8
  for (i64 at = thread_index(); at < size; at += thread_count()) atomicAdd(in_block + bytes[at], 1u);
  __syncthreads();
  if (in_block[threadIdx.x]) atomicAdd(counts + threadIdx.x, (u64)in_block[threadIdx.x]);
}

// Often most values are equal, so the lanes that share one add to it together.
extern "C" __global__ void count_each(i64 size, const int* values, u64* counts) {
  const int value = thread_index() < size ? values[thread_index()] : -1;
  const u32 together = __match_any_sync(ALL_LANES, value);
  if (value >= 0 && lane_index() == __ffs(together) - 1) atomicAdd(counts + value, (u64)__popc(together));
}

extern "C" __global__ void sum_each(i64 size, const int* values, const double* amounts, double* sums) {
  if (thread_index() < size) atomicAdd(sums + values[thread_index()], amounts[thread_index()]);
}
