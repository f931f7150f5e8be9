// One sweep of __init__.py. A block takes one search: its threads weigh the next vertices at once, the first
// move that is taken is carried out, and they go on after it. That equals taking the vertices in turn.
#include "../../runtime/noise.cuh"

constexpr int SCALE = 16;
constexpr int RATIO_BITS = 32;
constexpr int AHEAD = 4;  // vertices that a thread weighs at once
constexpr int NONE = 0x7fffffff;

// poles.Searches
struct Searches {
  int number;
  i64 ratio;
  const i8* signs;
  i8* states;
  int* fields;
  i64* totals;
};

// poles.Sweep
struct Sweep {
  u64 key;
  const float* temperatures;
  const i64* penalties;
};

struct Fraction {
  i64 value, size;

  // One rounded product on each side, so both devices agree.
  __device__ bool reaches(Fraction other) const {
    return (double)value * other.size >= (double)other.value * size;
  }
};

struct Poles {
  i64 sum, plus, minus;

  __device__ Poles after(int from, int to, int field) const {
    return {sum + 2ll * (to - from) * field, plus + (to > 0) - (from > 0), minus + (to < 0) - (from < 0)};
  }

  __device__ Fraction polarity(i64 ratio, i64 penalty) const {
    const i64 larger = max(plus, minus), smaller = min(plus, minus), share = larger * ratio;
    const i64 needed = penalty ? SCALE * ((share + (1ll << RATIO_BITS) - 1) >> RATIO_BITS)
                               : share / ((1ll << RATIO_BITS) / SCALE);
    const i64 lacking = max(needed - SCALE * smaller, 0ll);
    return {SCALE * sum - lacking / SCALE * penalty, max(SCALE * (larger + smaller) + lacking, (i64)SCALE)};
  }
};

extern "C" __global__ void sweep(Csr csr, Searches searches, Sweep settings) {
  __shared__ int first_move;
  const int search = blockIdx.x;
  i8* states = searches.states + (i64)search * csr.vertices;
  int* fields = searches.fields + (i64)search * csr.vertices;
  i64* totals = searches.totals + 3 * search;
  const u64 key = draw(settings.key, search);
  const i64 ratio = searches.ratio, penalty = settings.penalties[search];
  const float temperature = settings.temperatures[search];
  Poles poles{totals[0], totals[1], totals[2]};

  for (i64 base = 0; base < csr.vertices;) {
    if (threadIdx.x == 0) first_move = NONE;
    __syncthreads();
    const Fraction now = poles.polarity(ratio, penalty);
#pragma unroll
    for (int at = threadIdx.x; at < AHEAD * BLOCK; at += BLOCK) {
      if (base + at >= csr.vertices) break;
      const int from = states[base + at], field = fields[base + at], high = from == 1 ? 0 : 1,
                low = from == -1 ? 0 : -1;
      const Fraction up = poles.after(from, high, field).polarity(ratio, penalty);
      const Fraction down = poles.after(from, low, field).polarity(ratio, penalty);
      const bool is_up = up.reaches(down);
      const i64 noise = temperature * exponential(mix64(key ^ (base + at)), 0);
      if ((is_up ? up : down).reaches({now.value - noise, now.size}))
        atomicMin(&first_move, 4 * at + (is_up ? high : low) + 1);
    }
    __syncthreads();
    const int move = first_move;
    const i64 vertex = base + (move == NONE ? 0 : move / 4);
    const int from = states[vertex], to = move % 4 - 1, field = fields[vertex];
    __syncthreads();
    if (move == NONE) {
      base += AHEAD * BLOCK;
      continue;
    }
    poles = poles.after(from, to, field), base = vertex + 1;
    if (threadIdx.x == 0) states[vertex] = to;
    for (i64 arc = csr.offsets[vertex] + threadIdx.x; arc < csr.offsets[vertex + 1]; arc += BLOCK)
      fields[csr.heads[arc]] += (to - from) * searches.signs[arc];
  }
  if (threadIdx.x == 0) totals[0] = poles.sum, totals[1] = poles.plus, totals[2] = poles.minus;
}
