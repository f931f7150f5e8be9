// Makes the keys of a bucket of rows or arcs for libcudf to sort, and reads the `order` that it returns.
//
// Arc 2e leads from the source of edge e to its target, and arc 2e + 1 leads back. There are fewer than 2^32
// arcs, so an arc that a selection lists as a negative int is read as unsigned.
#include "../../runtime/common.cuh"

constexpr u32 LAST = 1u << 31;  // in an arc's key, between its tail and its head

__device__ inline i64 pair_of(const int* source, const int* target, i64 row) {
  return (i64)min(source[row], target[row]) << 32 | max(source[row], target[row]);
}

extern "C" __global__ void flag_rows(i64 size, const int* source, const int* target, int buckets, int bucket,
                                     bool* flags) {
  const i64 row = thread_index();
  if (row < size) flags[row] = below(mix64(pair_of(source, target, row)), buckets) == bucket;
}

extern "C" __global__ void key_rows(i64 size, const int* rows, const int* source, const int* target,
                                    i64* keys) {
  if (thread_index() < size) keys[thread_index()] = pair_of(source, target, rows[thread_index()]);
}

// The sort is stable, so a pair's first row starts its run of equal keys. A repeat finds that start by steps
// that double and then halve.
extern "C" __global__ void point_at_first(i64 size, const int* rows, const i64* keys, const int* order,
                                          int* first) {
  const i64 at = thread_index();
  if (at >= size) return;
  const i64 key = keys[order[at]];
  i64 start = at, step = 1;
  for (; step <= start && keys[order[start - step]] == key; step *= 2) start -= step;
  while (step /= 2)
    if (step <= start && keys[order[start - step]] == key) start -= step;
  if (start != at) first[rows[order[at]]] = rows[order[start]];
}

__device__ inline int tail_of(const int* source, const int* target, u32 arc) {
  return (arc & 1 ? target : source)[arc >> 1];
}

extern "C" __global__ void flag_arcs(i64 size, const int* source, const int* target, i64 start, i64 stop,
                                     bool* flags) {
  if (thread_index() >= size) return;
  const int tail = tail_of(source, target, thread_index());
  flags[thread_index()] = start <= tail && tail < stop;
}

extern "C" __global__ void key_arcs(i64 size, const int* arcs, const int* source, const int* target,
                                    const bool* last, i64* keys) {
  if (thread_index() >= size) return;
  const u32 arc = arcs[thread_index()], head = tail_of(source, target, arc ^ 1);
  keys[thread_index()] = (i64)tail_of(source, target, arc) << 32 | (last && last[head] ? LAST : 0) | head;
}

extern "C" __global__ void store_arcs(i64 size, const int* arcs, const i64* keys, const int* order, i64 done,
                                      int* heads, int* edges) {
  const i64 at = thread_index();
  if (at >= size) return;
  heads[done + at] = (u32)keys[order[at]] & ~LAST;
  edges[done + at] = (u32)arcs[order[at]] >> 1;
}
