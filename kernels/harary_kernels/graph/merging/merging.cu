// Adds each pair's weights exactly, in integers, and rounds once. `__init__.py` has the method.
//
// Limb k counts units of 2^(32k - 1074). A weight touches three limbs, and adds less than 2^32 to each.
#include "../../runtime/common.cuh"

constexpr int LIMBS = 66;
constexpr i64 LIMB_MASK = 0xffffffffll;
constexpr double EPSILON = 2.220446049250313e-16;  // 2^-52

struct Terms {
  i64 size;
  const int* pair;
  const double* weight;
};

// For each pair, maxima that start at zero: its limbs run from `LIMBS - depth` to before `top`, and `largest`
// has the bits of its largest magnitude that is no whole number.
struct Spans {
  int* top;
  int* depth;
  u64* largest;
};

struct Edges {
  double* weight;
  i8* sign;
  const int* rows;
  const bool* conflict;
};

__device__ inline u64 magnitude_of(double weight) { return __double_as_longlong(fabs(weight)); }
__device__ inline int shift_of(u64 magnitude) { return max((int)(magnitude >> 52), 1) - 1; }

// Equal rows are their own mean, and zeros add nothing. So a pair that changes has a weight other than zero.
extern "C" __global__ void flag_changes(i64 repeats, const int* edge, const double* weight,
                                        const double* edge_weight, bool averages, bool* changes) {
  const i64 at = thread_index();
  if (at < repeats && weight[at] != (averages ? edge_weight[edge[at]] : 0.0)) changes[edge[at]] = true;
}

extern "C" __global__ void measure_terms(Terms terms, Spans spans) {
  const i64 at = thread_index();
  if (at >= terms.size || terms.weight[at] == 0) return;
  const u64 magnitude = magnitude_of(terms.weight[at]);
  const int pair = terms.pair[at], limb = shift_of(magnitude) / 32;
  atomicMax(spans.top + pair, limb + 3);
  atomicMax(spans.depth + pair, LIMBS - limb);
  if (terms.weight[at] != floor(terms.weight[at])) atomicMax(spans.largest + pair, magnitude);
}

extern "C" __global__ void count_limbs(i64 pairs, Spans spans, int* counts) {
  const i64 pair = thread_index();
  if (pair < pairs) counts[pair] = spans.top[pair] + spans.depth[pair] - LIMBS;
}

extern "C" __global__ void add_terms(Terms terms, Spans spans, const i64* offsets, i64* limbs) {
  const i64 at = thread_index();
  if (at >= terms.size || terms.weight[at] == 0) return;
  const u64 magnitude = magnitude_of(terms.weight[at]);
  const int pair = terms.pair[at], shift = shift_of(magnitude);
  const u64 integer = magnitude - ((u64)shift << 52), upper = integer >> (32 - shift % 32);
  const u64 parts[3] = {(integer << shift % 32) & LIMB_MASK, upper & LIMB_MASK, upper >> 32};
  u64* own = (u64*)limbs + offsets[pair] + shift / 32 - (LIMBS - spans.depth[pair]);
#pragma unroll
  for (int part = 0; part < 3; ++part)
    if (parts[part]) atomicAdd(own + part, terms.weight[at] < 0 ? 0 - parts[part] : parts[part]);
}

// Multiplies the limbs by `sign`, and carries, so that only the top one has a sign or more than 32 bits.
__device__ inline void carry(i64* limbs, int count, int sign) {
  i64 carried = 0;
  for (int limb = 0; limb < count; ++limb) {
    const i64 sum = sign * limbs[limb] + carried;
    limbs[limb] = limb + 1 < count ? sum & LIMB_MASK : sum;
    carried = sum >> 32;
  }
}

// The nearest double to the carried, nonnegative limbs over `divisor`, with ties to even. The lowest limb is
// limb `base`. Long division takes a byte at a time, until it has 53 bits and one to round by.
__device__ inline double quotient_of(const i64* limbs, int count, int base, i64 divisor) {
  int lowest = 0;
  while (lowest < count && !limbs[lowest]) ++lowest;
  if (lowest == count) return 0;
  const int lowest_bit = 32 * (base + lowest) + __ffsll(limbs[lowest]) - 1;
  int position = 32 * (base + count + 1);
  i64 quotient = 0, remainder = 0;
  while (quotient < 1ll << 53 && position >= 0) {
    position -= 8;
    const int bit = position - 32 * base, limb = min(bit >> 5, count - 1);
    remainder = remainder << 8 | (bit < 0 ? 0 : limbs[limb] >> (bit - 32 * limb) & 255);
    quotient = quotient << 8 | remainder / divisor;
    remainder %= divisor;
  }
  bool inexact = remainder || lowest_bit < position;
  for (; quotient >= 1ll << 54 || position < -1; quotient >>= 1, ++position) inexact |= quotient & 1;
  const bool rounds_up = (quotient & 1) && (inexact || (quotient & 2));
  return ldexp((double)((quotient >> 1) + rounds_up), position + 1 - 1074);
}

extern "C" __global__ void round_sums(i64 pairs, const int* edge_of_pair, Spans spans, const i64* offsets,
                                      i64* limbs, bool averages, double threshold, Edges edges, bool* kept,
                                      bool* overflows) {
  const i64 pair = thread_index();
  if (pair >= pairs) return;
  const int edge = edge_of_pair[pair], rows = edges.rows[edge];
  const int base = LIMBS - spans.depth[pair], count = spans.top[pair] - base;
  i64* own = limbs + offsets[pair];
  carry(own, count, 1);
  const int sign = own[count - 1] < 0 ? -1 : 1;
  if (sign < 0) carry(own, count, -1);
  const double size = quotient_of(own, count, base, averages ? rows : 1);
  const double largest = __longlong_as_double(spans.largest[pair]);
  const bool was_rounded = largest > 0 && edges.conflict[edge] && (averages || rows > 2);
  const double rounding = was_rounded ? (largest + threshold) * EPSILON : 0.0;
  edges.weight[edge] = sign * size;
  edges.sign[edge] = sign;
  kept[edge] = size > (averages ? rounding : rounding * rows);
  if (!isfinite(size)) *overflows = true;
}
