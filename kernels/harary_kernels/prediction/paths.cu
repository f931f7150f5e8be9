// Counts the paths of two steps between the ends of each pair, as in __init__.py. A warp takes one pair, and
// lane k keeps count k.
#include "../runtime/common.cuh"

constexpr int TIES = 4;

// The ties of an arc as its tail sees them.
__device__ inline u32 ties_from(const Csr& csr, const u8* ties, int tail, i64 arc) {
  const u32 bits = ties[csr.edges[arc]];
  return tail < csr.heads[arc] ? bits : (bits >> 2 | bits << 2) & 15;
}

extern "C" __global__ void count_paths(Csr csr, const u8* ties, i64 pairs, const int* source,
                                       const int* target, int* counts) {
  const i64 pair = warp_index();
  if (pair >= pairs) return;
  const int u = source[pair], v = target[pair], lane = lane_index();
  const bool from_u = csr.offsets[u + 1] - csr.offsets[u] <= csr.offsets[v + 1] - csr.offsets[v];
  const int few = from_u ? u : v, many = from_u ? v : u;
  int count = 0;
  for (i64 run = csr.offsets[few]; run < csr.offsets[few + 1]; run += WARP) {
    u32 own = 0, other = 0;
    if (run + lane < csr.offsets[few + 1]) {
      const int wanted = csr.heads[run + lane];
      i64 low = csr.offsets[many];
      for (i64 high = csr.offsets[many + 1]; low < high;) {
        const i64 middle = (low + high) / 2;
        if (csr.heads[middle] < wanted) low = middle + 1;
        else high = middle;
      }
      if (low < csr.offsets[many + 1] && csr.heads[low] == wanted)
        own = ties_from(csr, ties, few, run + lane), other = ties_from(csr, ties, many, low);
    }
    u32 with_u = 0, with_v = 0;
    for (int tie = 0; tie < TIES; ++tie) {
      const u32 at_u = __ballot_sync(ALL_LANES, (from_u ? own : other) >> tie & 1);
      const u32 at_v = __ballot_sync(ALL_LANES, (from_u ? other : own) >> tie & 1);
      if (tie == lane / TIES) with_u = at_u;
      if (tie == lane % TIES) with_v = at_v;
    }
    count += __popc(with_u & with_v);
  }
  if (lane < TIES * TIES) counts[pair * TIES * TIES + lane] = count;
}
