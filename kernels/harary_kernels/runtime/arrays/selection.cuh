// Some flags as bits, with the number of set ones before each word. So a flag's rank takes two loads from
// arrays that are small enough to stay in cache (Jacobson, FOCS 1989).
#pragma once
#include "../common.cuh"

// arrays.gpu.Selected
struct Selection {
  i64 length;
  const u32* words;
  const i64* before;
};

__device__ inline bool is_selected(const Selection& selection, i64 at) {
  return at < selection.length && selection.words[at / WARP] >> at % WARP & 1;
}

__device__ inline i64 rank_in(const Selection& selection, i64 at) {
  return selection.before[at / WARP] + __popc(selection.words[at / WARP] & ((1u << at % WARP) - 1));
}
