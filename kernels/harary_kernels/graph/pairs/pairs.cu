// Finds each row's first row with the same ends, in a half-empty hash table with linear probing.
//
// A slot holds a row plus one, and so takes 4 bytes; its pair is looked up in the rows. Once a slot is taken
// it only ever changes to an earlier row of the same pair, so neither the hash nor the order of threads
// matters.
#include "../../runtime/common.cuh"

__device__ inline u64 pair_of(const int* source, const int* target, i64 row) {
  return (u64)min(source[row], target[row]) << 32 | max(source[row], target[row]);
}

extern "C" __global__ void enter_rows(i64 rows, const int* source, const int* target, u64 key, i64 slots,
                                      u32* table, int* slot_of_row) {
  const i64 row = thread_index();
  if (row >= rows) return;
  const u64 pair = pair_of(source, target, row);
  for (i64 slot = below(mix64(pair ^ key), slots);; slot = slot + 1 == slots ? 0 : slot + 1) {
    const u32 entry = row + 1, held = atomicCAS(table + slot, 0u, entry);
    if (held && pair_of(source, target, held - 1) != pair) continue;
    if (entry < held) atomicMin(table + slot, entry);
    slot_of_row[row] = (u32)slot;
    return;
  }
}

extern "C" __global__ void read_first_rows(i64 rows, const u32* table, int* slot_then_first) {
  if (thread_index() < rows)
    slot_then_first[thread_index()] = table[(u32)slot_then_first[thread_index()]] - 1;
}
