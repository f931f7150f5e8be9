// A signature for each walk: the total amount on its component after the amounts have flowed for some steps.
//
// It follows Godly T. Alias's test, which tells vertices apart by the probabilities of a random walk from
// each. Here amounts are integers modulo 2^32, so that equal means equal, and they flow along sparse rows. A
// block takes one group of walks: a lane is a walk, and the warps share out the vertices. The amounts of a
// vertex in all 32 walks are one row of 128 bytes, which an arc reads whole.
#include "../../runtime/common.cuh"

struct Components {
  const i64* first;
  const u64* colour;
  const i64* offsets;
  const int* heads;
  const u32* weights;
};

struct Walks {
  const i64* component;
  const int* one_end;
  const int* other_end;
};

// The finaliser of MurmurHash3 (Appleby), a bijection on 32-bit words.
__device__ inline u32 scramble(u32 amount) {
  u32 x = (amount ^ (amount >> 16)) * 0x85EBCA6Bu;
  x = (x ^ (x >> 13)) * 0xC2B2AE35u;
  return x ^ (x >> 16);
}

// `held` and `received` have a row for each vertex of each group; a group's rows start at `rows_before`.
extern "C" __global__ void walk_groups(Components components, Walks walks, const i64* rows_before, u32* held,
                                       u32* received, u32* signatures) {
  const i64 group = blockIdx.x, walk = group * WARP + lane_index(), warp = threadIdx.x / WARP;
  const i64 first = components.first[walks.component[group]],
            size = components.first[walks.component[group] + 1] - first;
  held += rows_before[group] * WARP + lane_index();
  received += rows_before[group] * WARP + lane_index();

  for (i64 vertex = warp; vertex < size; vertex += WARPS_PER_BLOCK) {
    const u32 units = (vertex == walks.one_end[walk]) + (vertex == walks.other_end[walk]);
    held[vertex * WARP] = (u32)components.colour[first + vertex] + units;
  }
  for (i64 countdown = 2 * size; countdown; countdown >>= 1) {
    __syncthreads();
    for (i64 vertex = warp; vertex < size; vertex += WARPS_PER_BLOCK) {
      u32 amount = 2 * held[vertex * WARP];  // even, unlike the weight of any arc
      for (i64 arc = components.offsets[first + vertex]; arc < components.offsets[first + vertex + 1]; arc++)
        amount += components.weights[arc] * held[(i64)components.heads[arc] * WARP];
      received[vertex * WARP] = scramble(amount);
    }
    u32* const spent = held;
    held = received;
    received = spent;
  }
  u32 total = 0;
  for (i64 vertex = warp; vertex < size; vertex += WARPS_PER_BLOCK) total += held[vertex * WARP];
  atomicAdd(signatures + walk, total);
}
