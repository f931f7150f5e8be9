// Ranks ids through a flag for each integer from `lowest` on. Arithmetic wraps, so signed ids work too.
#include "../../runtime/arrays/selection.cuh"

extern "C" __global__ void mark_ids(i64 size, const u64* ids, u64 lowest, bool* used) {
  if (thread_index() < size) used[ids[thread_index()] - lowest] = true;
}

extern "C" __global__ void rank_ids(i64 size, const u64* ids, u64 lowest, Selection used, int* ranks) {
  if (thread_index() < size) ranks[thread_index()] = rank_in(used, ids[thread_index()] - lowest);
}

extern "C" __global__ void list_ids(u64 lowest, Selection used, u64* ids) {
  if (is_selected(used, thread_index())) ids[rank_in(used, thread_index())] = lowest + thread_index();
}
