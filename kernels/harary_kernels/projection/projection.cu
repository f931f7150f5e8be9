// Tallies or writes the ties of some members, as in __init__.py. A block takes one member, and counts its pairs
// with a tile of later members at a time in shared memory. Each entry has a cursor into its neighbour's list,
// and the next tile starts at the least member under a cursor.
#include "../runtime/common.cuh"

constexpr int TILE = 4096;
constexpr int SLOTS_PER_WARP = TILE / WARPS_PER_BLOCK;
constexpr double ROUNDING = 1.0 / (1ll << 50);
constexpr int HALF_BITS = 26;
constexpr int KEPT = 0, PAIRS = 1, HIGH = 2, LOW = 3;

struct Incidence {
  const i64* offsets;
  const int* neighbours;
  const int* places;
  const i64* list_starts;
  const u32* lists;
  const int* ends;
};

struct Rule {
  i64 min_common;
  double min_abs;
  const double* threshold;
  const i64* line;
  const int* kind;
  const int* few;
  const int* many;
  bool is_backbone;
};

struct Ties {
  int* source;
  int* target;
  double* weight;
  i8* sign;
  int* common;
  int* agreements;
};

struct Pair {
  int common, agreements;
  bool has_share;
  double share, weight;  // a weight of zero is no tie
};

__device__ inline Pair judge(const Rule& rule, int u, i64 v, int end, const int* counts) {
  Pair pair = {counts[0] + counts[1], counts[0], false, 0, 0};
  if (v >= end || pair.common < rule.min_common) return pair;
  if (rule.is_backbone) {
    const i64 cell = rule.line[u] + rule.kind[v];
    pair.weight = (int)(pair.agreements >= rule.many[cell]) - (int)(pair.agreements <= rule.few[cell]);
  } else {
    pair.has_share = true, pair.share = (double)(counts[0] - counts[1]) / pair.common;
    const double weight = pair.share - rule.threshold[u];
    if (fabs(weight) >= fmax(rule.min_abs, ROUNDING)) pair.weight = weight;
  }
  return pair;
}

// With a full warp: counts the members of one entry's list that are in the tile from `first`, and returns the
// first that is not, or `end`.
__device__ inline int count_list(const Incidence& incidence, i64 entry, int* cursors, int first, int end,
                                 int* counts) {
  const u32 own = incidence.lists[incidence.places[entry]] & 1;
  const i64 stop = incidence.list_starts[incidence.neighbours[entry] + 1];
  i64 cursor = cursors[entry];
  for (;;) {
    const bool is_listed = cursor + lane_index() < stop;
    const u32 other = is_listed ? incidence.lists[cursor + lane_index()] : 0;
    const int v = is_listed ? other >> 1 : end;
    const bool is_inside = is_listed && v - first < TILE;
    if (is_inside) atomicAdd(&counts[(other ^ own) - 2u * first], 1);
    const int taken = __popc(__ballot_sync(ALL_LANES, is_inside));
    cursor += taken;
    if (taken < WARP) {
      __syncwarp();
      if (lane_index() == 0) cursors[entry] = cursor;
      return __shfl_sync(ALL_LANES, v, taken);
    }
  }
}

__device__ inline void add_over_warp(i64* total, i64 value) {
  for (int distance = WARP / 2; distance; distance /= 2) value += __shfl_xor_sync(ALL_LANES, value, distance);
  if (lane_index() == 0) atomicAdd((u64*)total, (u64)value);
}

// Without `firsts`, no tie is written. `totals` starts at zero.
extern "C" __global__ void project(Incidence incidence, Rule rule, const int* members, int* cursors,
                                   i64* totals, const i64* firsts, Ties ties) {
  __shared__ int counts[2 * TILE], kept_by[WARPS_PER_BLOCK], next_by[WARPS_PER_BLOCK];
  const int u = members[blockIdx.x], end = incidence.ends[u], warp = warp_in_block(), lane = lane_index();
  i64 kept = 0, pairs = 0, high = 0, low = 0;
  for (int first = u + 1; first < end;) {
    for (int slot = threadIdx.x; slot < 2 * TILE; slot += BLOCK) counts[slot] = 0;
    __syncthreads();
    int next = rule.min_common || end - first < TILE ? end : first + TILE;
    for (i64 entry = incidence.offsets[u] + warp; entry < incidence.offsets[u + 1]; entry += WARPS_PER_BLOCK)
      next = min(next, count_list(incidence, entry, cursors, first, end, counts));
    __syncthreads();

    const int start = warp * SLOTS_PER_WARP, stop = min(start + SLOTS_PER_WARP, end - first);
    int own = 0;
    for (int run = start; run < stop; run += WARP) {
      const Pair pair = judge(rule, u, (i64)first + run + lane, end, counts + 2 * (run + lane));
      const i64 fixed = (i64)(pair.share * (double)(1ll << 2 * HALF_BITS));
      pairs += pair.has_share, high += fixed >> HALF_BITS, low += fixed & ((1ll << HALF_BITS) - 1);
      own += __popc(__ballot_sync(ALL_LANES, pair.weight != 0));
    }
    if (lane == 0) kept_by[warp] = own, next_by[warp] = next;
    __syncthreads();

    i64 before = kept;
    for (int other = 0; other < WARPS_PER_BLOCK; ++other) {
      before += other < warp ? kept_by[other] : 0;
      kept += kept_by[other], next = min(next, next_by[other]);
    }
    for (int run = start; firsts && own && run < stop; run += WARP) {
      const Pair pair = judge(rule, u, (i64)first + run + lane, end, counts + 2 * (run + lane));
      const u32 lanes = __ballot_sync(ALL_LANES, pair.weight != 0);
      if (pair.weight != 0) {
        const i64 tie = firsts[u] + before + __popc(lanes & ((1u << lane) - 1));
        ties.source[tie] = u, ties.target[tie] = first + run + lane, ties.weight[tie] = pair.weight;
        ties.sign[tie] = pair.weight > 0 ? 1 : -1;
        ties.common[tie] = pair.common, ties.agreements[tie] = pair.agreements;
      }
      before += __popc(lanes);
    }
    first = next;
    __syncthreads();
  }
  i64* total = totals + 4 * (i64)u;
  if (threadIdx.x == 0) total[KEPT] = kept;
  add_over_warp(total + PAIRS, pairs), add_over_warp(total + HIGH, high), add_over_warp(total + LOW, low);
}
