// Moves values about. Their type does not matter, so each kernel takes their width and serves for all.
#include "selection.cuh"

constexpr int PER_THREAD = 8;  // counts of a tile

__device__ inline void move(int width, const u8* values, i64 from, u8* result, i64 to) {
  if (width == 8) ((u64*)result)[to] = ((const u64*)values)[from];
  else if (width == 4) ((u32*)result)[to] = ((const u32*)values)[from];
  else if (width == 2) ((u16*)result)[to] = ((const u16*)values)[from];
  else result[to] = values[from];
}

extern "C" __global__ void gather(i64 size, const int* indices, int width, const u8* values, u8* result) {
  if (thread_index() < size) move(width, values, indices[thread_index()], result, thread_index());
}

extern "C" __global__ void scatter(i64 size, const int* indices, int width, const u8* values, u8* result) {
  if (thread_index() < size) move(width, values, thread_index(), result, indices[thread_index()]);
}

extern "C" __global__ void sequence(i64 size, int start, int step, int* result) {
  if (thread_index() < size) result[thread_index()] = start + step * thread_index();
}

extern "C" __global__ void within(i64 size, const int* values, int lowest, int highest, bool* result) {
  const i64 at = thread_index();
  if (at < size) result[at] = lowest <= values[at] && values[at] <= highest;
}

// Adding `shift` orders the values as unsigned. `found` starts at zero, and holds the least inverted.
extern "C" __global__ void extremes(i64 size, int width, const u8* values, u64 shift, u64* found) {
  u64 not_least = 0, greatest = 0;
  for (i64 at = thread_index(); at < size; at += thread_count()) {
    const u64 value = (width == 8 ? ((const i64*)values)[at] : ((const int*)values)[at]) + shift;
    not_least = max(not_least, ~value);
    greatest = max(greatest, value);
  }
  if (not_least > found[0]) atomicMax(found, not_least);
  if (greatest > found[1]) atomicMax(found + 1, greatest);
}

// The sum of this thread's counts, and of those of the lanes before it.
__device__ inline i64 sum_through_lane(i64 size, const int* counts) {
  i64 sum = 0;
  for (i64 at = thread_index() * PER_THREAD; at < min((thread_index() + 1) * PER_THREAD, size); ++at)
    sum += counts[at];
  for (int distance = 1; distance < WARP; distance *= 2) {
    const i64 earlier = __shfl_up_sync(ALL_LANES, sum, distance);
    if (lane_index() >= distance) sum += earlier;
  }
  return sum;
}

extern "C" __global__ void sum_tiles(i64 size, const int* counts, u64* sums) {
  const i64 sum = sum_through_lane(size, counts);
  if (lane_index() == WARP - 1) atomicAdd(sums + blockIdx.x, (u64)sum);
}

extern "C" __global__ void scan_tiles(i64 size, const int* counts, const u64* before_tile, i64* offsets) {
  __shared__ i64 of_warp[WARPS_PER_BLOCK];
  i64 sum = sum_through_lane(size, counts);
  if (lane_index() == WARP - 1) of_warp[threadIdx.x / WARP] = sum;
  __syncthreads();
  sum += before_tile[blockIdx.x];
  for (int warp = 0; warp < threadIdx.x / WARP; ++warp) sum += of_warp[warp];
  for (i64 at = min((thread_index() + 1) * PER_THREAD, size) - 1; at >= thread_index() * PER_THREAD; --at)
    offsets[at] = sum -= counts[at];
}

extern "C" __global__ void pack_flags(i64 size, const bool* flags, u32* words, int* counts) {
  const u32 word = __ballot_sync(ALL_LANES, thread_index() < size && flags[thread_index()]);
  if (lane_index() || thread_index() >= size) return;
  words[warp_index()] = word;
  counts[warp_index()] = __popc(word);
}

extern "C" __global__ void list_selected(Selection selection, int* result) {
  if (is_selected(selection, thread_index())) result[rank_in(selection, thread_index())] = thread_index();
}

extern "C" __global__ void take_selected(Selection selection, int width, const u8* values, u8* result) {
  const i64 at = thread_index();
  if (is_selected(selection, at)) move(width, values, at, result, rank_in(selection, at));
}

extern "C" __global__ void spread_selected(Selection selection, int width, const u8* values, u8* result) {
  const i64 at = thread_index();
  if (is_selected(selection, at)) move(width, values, rank_in(selection, at), result, at);
}

extern "C" __global__ void rank_selected(Selection selection, i64 size, const int* indices, int* result) {
  if (thread_index() < size) result[thread_index()] = rank_in(selection, indices[thread_index()]);
}
