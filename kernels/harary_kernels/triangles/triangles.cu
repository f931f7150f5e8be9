// Counts the triangles of `finding.cuh`: by signs, by signs in up to 1,024 samples, and by dyads.
//
// The count of an arc is one word: all triangles in its low half, and the unbalanced ones in its high half.
#include "../runtime/bitsets.cuh"
#include "finding.cuh"

constexpr int DYADS = 9;

extern "C" __global__ void key_arcs(int arcs, const int* degree, const int* source, const int* target,
                                    const i8* sign, i64* keys) {
  const i64 edge = thread_index();
  if (edge >= arcs) return;
  const int a = source[edge], b = target[edge];
  const int tail = degree[a] < degree[b] || (degree[a] == degree[b] && a < b) ? a : b;
  keys[edge] = (i64)tail << 32 | (a ^ b ^ tail) << 1 | (sign[edge] < 0);
}

extern "C" __global__ void unpack_arcs(int arcs, const i64* keys, int* tails, int* heads) {
  const i64 arc = thread_index();
  if (arc < arcs) tails[arc] = keys[arc] >> 32, heads[arc] = (int)keys[arc];
}

extern "C" __global__ void find_offsets(int vertices, int arcs, const int* tails, i64* offsets) {
  if (thread_index() > vertices) return;
  int low = 0;
  for (int high = arcs; low < high;) {
    const int middle = low + (high - low) / 2;
    if (tails[middle] < thread_index()) low = middle + 1;
    else high = middle;
  }
  offsets[thread_index()] = low;
}

extern "C" __global__ void take_census(Oriented graph, u64* at_arcs, u64* totals) {
  u64 total = 0;  // lane k, up to 3, counts the triangles with k negative edges
  for (i64 first = warp_index() * WARP; first < graph.arcs; first += thread_count()) {
    u32 all = 0, unbalanced = 0;
    find_triangles(graph, first, [&](const Triangle& at) {
      const u32 found = __ballot_sync(ALL_LANES, at.found);
      if (!found) return;
      int negatives = 0;
      if (at.found) {
        negatives = (graph.heads[at.uv] & 1) + (graph.heads[at.uw] & 1) + (graph.heads[at.vw] & 1);
        const u64 amount = (u64)(negatives & 1) << 32 | 1;
        atomicAdd(at_arcs + at.uw, amount);
        atomicAdd(at_arcs + at.vw, amount);
      }
      const u32 odd = __ballot_sync(ALL_LANES, negatives & 1), many = __ballot_sync(ALL_LANES, negatives & 2);
      all += __popc(found & at.of_own_arc), unbalanced += __popc(odd & at.of_own_arc);
      total += __popc(found & (lane_index() & 1 ? odd : ~odd) & (lane_index() & 2 ? many : ~many));
    });
    if (all) atomicAdd(at_arcs + first + lane_index(), (u64)unbalanced << 32 | all);
  }
  if (lane_index() < 4 && total) atomicAdd(totals + lane_index(), total);
}

// Each triangle at a vertex is at two of its edges.
extern "C" __global__ void share_out(Oriented graph, const u64* at_arcs, u64* at_edges, u64* at_vertices) {
  const i64 arc = thread_index();
  if (arc >= graph.arcs || !at_arcs[arc]) return;
  at_edges[graph.edges[arc]] = at_arcs[arc];
  atomicAdd(at_vertices + graph.tails[arc], at_arcs[arc]);
  atomicAdd(at_vertices + (graph.heads[arc] >> 1), at_arcs[arc]);
}

// A block counts in 32 bits, and passes each carry on to the total.
__device__ inline void add_carrying(u32* count, u32 amount, u64* total) {
  if (atomicAdd(count, amount) + amount < amount) atomicAdd(total, 1ull << 32);
}

// A lane holds a word of each of a triangle's rows, and so 32 samples. It counts in bytes, as `LaneCounts`
// does.
extern "C" __global__ void count_in_samples(Oriented graph, const u32* negative, int words, u64* totals) {
  __shared__ u32 counts[3][WARP][WARP];  // by kind, bit and lane
  for (int at = threadIdx.x; at < 3 * MAX_BATCH; at += BLOCK)
    counts[at / MAX_BATCH][at / WARP % WARP][at % WARP] = 0;
  __syncthreads();
  const int lane = lane_index();
  u32 bytes[3][8] = {};
  int held = 0;
  const auto spill = [&] {
#pragma unroll
    for (int kind = 0; kind < 3; ++kind) {
#pragma unroll
      for (int bit = 0; bit < WARP; ++bit)
        if (const u32 amount = bytes[kind][bit % 8] >> bit / 8 * 8 & 0xff)
          add_carrying(&counts[kind][bit][lane], amount, totals + kind * MAX_BATCH + WARP * lane + bit);
#pragma unroll
      for (int bit = 0; bit < 8; ++bit) bytes[kind][bit] = 0;
    }
    held = 0;
  };
  for (i64 first = warp_index() * WARP; first < graph.arcs; first += thread_count())
    find_triangles(graph, first, [&](const Triangle& at) {
      const int a = at.found ? graph.edges[at.uv] : 0, b = at.found ? graph.edges[at.uw] : 0;
      const int c = at.found ? graph.edges[at.vw] : 0;
      u32 found = __ballot_sync(ALL_LANES, at.found);
      if (held + __popc(found) > 255) spill();
      for (held += __popc(found); found;) {
        const int finder = pop_highest(found);
        const u32 x = load_word(negative, __shfl_sync(ALL_LANES, a, finder), words, lane < words);
        const u32 y = load_word(negative, __shfl_sync(ALL_LANES, b, finder), words, lane < words);
        const u32 z = load_word(negative, __shfl_sync(ALL_LANES, c, finder), words, lane < words);
        const u32 flags[3] = {x ^ y ^ z, (x & y) | (z & (x | y)), x & y & z};
#pragma unroll
        for (int kind = 0; kind < 3; ++kind) {
#pragma unroll
          for (int bit = 0; bit < 8; ++bit) bytes[kind][bit] += flags[kind] >> bit & 0x01010101u;
        }
      }
    });
  spill();
  __syncthreads();
  for (int at = threadIdx.x; at < 3 * MAX_BATCH; at += BLOCK)
    if (const u32 amount = counts[at / MAX_BATCH][at % WARP][at / WARP % WARP])
      atomicAdd(totals + at, (u64)amount);
}

extern "C" __global__ void count_by_dyads(Oriented graph, const u8* dyads, u64* totals) {
  constexpr int KINDS = DYADS * DYADS * DYADS;
  __shared__ u32 counts[KINDS];
  for (int kind = threadIdx.x; kind < KINDS; kind += BLOCK) counts[kind] = 0;
  __syncthreads();
  for (i64 first = warp_index() * WARP; first < graph.arcs; first += thread_count())
    find_triangles(graph, first, [&](const Triangle& at) {
      if (!at.found) return;
      const int kind = dyads[at.uv] + DYADS * (dyads[at.uw] + DYADS * dyads[at.vw]);
      add_carrying(counts + kind, 1, totals + kind);
    });
  __syncthreads();
  for (int kind = threadIdx.x; kind < KINDS; kind += BLOCK)
    if (counts[kind]) atomicAdd(totals + kind, (u64)counts[kind]);
}
