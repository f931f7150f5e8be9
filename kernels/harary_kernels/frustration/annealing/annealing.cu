// Metropolis sweeps over many two-camp states, in place (Kirkpatrick, Gelatt and Vecchi, Science 220, 1983).
//
// A word holds a vertex's camp in 32 states. A warp takes one word of one vertex: it loads 32 arcs at a time,
// passes them round by shuffles, and each lane adds up the cost of a move in its own state. A hub gets a
// block. Invariant: no edge lies within a colour, and a barrier parts the colours, so no word is read while
// it is written. Costs are integers and the one rounded product feeds a comparison, so cpu.py gives the same
// bits.
#include "../../runtime/noise.cuh"

struct Spins {
  int colours;
  const int* starts;
  const int* hubs;
  const i64* offsets;
  const int* heads;
  const int* couplings;
};

// One word of every vertex. Volatile, because other blocks write it between barriers.
struct Column {
  volatile u32* first;
  int words;
  const u32* flips;  // the same word of each arc's, or null
  __device__ volatile u32& operator[](int vertex) const { return first[(i64)vertex * words]; }
};

// What a move of `vertex` costs in this lane's state, over runs of 32 arcs from `skip` on, `stride` apart.
__device__ inline int move_cost(const Spins& spins, Column camps, int vertex, int skip, int stride) {
  const u32 own = camps[vertex];
  const i64 end = spins.offsets[vertex + 1];
  int cost = 0;
  for (i64 run = spins.offsets[vertex] + skip; run < end; run += stride) {
    const i64 arc = run + lane_index();
    const u32 differs = arc < end ? own ^ camps[spins.heads[arc]] ^ (camps.flips ? camps.flips[arc] : 0) : 0;
    const int coupling = arc < end ? spins.couplings[arc] : 0;
    const int arcs = end - run < WARP ? end - run : WARP;
#pragma unroll 8
    for (int holder = 0; holder < arcs; holder++) {
      const int value = __shfl_sync(ALL_LANES, coupling, holder);
      cost += (__shfl_sync(ALL_LANES, differs, holder) >> lane_index() & 1) ? -value : value;
    }
  }
  return cost;
}

__device__ inline void offer_move(Column camps, int vertex, int cost, float temperature, u64 key) {
  const bool taken = (float)cost <= temperature * exponential(draw(key, vertex), lane_index());
  const u32 moves = __ballot_sync(ALL_LANES, taken);
  if (lane_index() == 0 && moves) camps[vertex] = camps[vertex] ^ moves;
}

// The cost of a hub's move, summed over the block. Only the first warp gets it.
__device__ inline int hub_move_cost(const Spins& spins, Column camps, int vertex) {
  __shared__ int shares[BLOCK];
  shares[threadIdx.x] = move_cost(spins, camps, vertex, threadIdx.x - lane_index(), BLOCK);
  __syncthreads();
  int cost = 0;
  if (threadIdx.x < WARP)
    for (int share = threadIdx.x; share < BLOCK; share += WARP) cost += shares[share];
  __syncthreads();
  return cost;
}

struct States {
  u32* bits;
  int words;
  const u32* flips;
  i64 arcs, first_word;

  __device__ Column column(int word) const {
    return {bits + word, words, flips ? flips + word * arcs : nullptr};
  }
};

__device__ inline void sweep_colour(const Spins& spins, int colour, const States& states, float temperature,
                                    u64 key) {
  const int words = states.words;
  const i64 first = (i64)spins.starts[colour] * words, end = (i64)spins.starts[colour + 1] * words;
  const i64 after_hubs = first + (i64)spins.hubs[colour] * words;
  for (i64 item = first + blockIdx.x; item < after_hubs; item += gridDim.x) {
    const int vertex = item / words, word = item % words;
    const Column camps = states.column(word);
    const int cost = hub_move_cost(spins, camps, vertex);
    if (threadIdx.x < WARP) offer_move(camps, vertex, cost, temperature, draw(key, states.first_word + word));
  }
  // Warps are counted from the last, since the first blocks are the ones busy with hubs.
  for (i64 item = after_hubs + warp_count() - 1 - warp_index(); item < end; item += warp_count()) {
    const int vertex = item / words, word = item % words;
    const Column camps = states.column(word);
    offer_move(camps, vertex, move_cost(spins, camps, vertex, 0, WARP), temperature,
               draw(key, states.first_word + word));
  }
}

extern "C" __global__ void sweep(Spins spins, u32* bits, int words, const u32* flips, i64 arcs,
                                 i64 first_word, const float* temperatures, int sweeps, u64 key,
                                 u32* arrivals) {
  const States states{bits, words, flips, arcs, first_word};
  for (int step = 0; step < sweeps; step++)
    for (int colour = 0; colour < spins.colours; colour++) {
      sweep_colour(spins, colour, states, temperatures[step], draw(key, step));
      grid_barrier(arrivals);
    }
}
