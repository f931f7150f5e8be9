// Rounds of handshakes: each free vertex chooses its heaviest free neighbour, and mutual choices pair up.
// Fills `mate`, and leaves the edges that may still have two free ends.
//
// Threads take edges, not vertices, so a hub is scanned by as many threads as it has edges, and an edge is
// dropped for good once an end is matched (Birn, Osipov, Sanders, Schulz and Sitchinava, Euro-Par 2013).
// A choice is the maximum of (weight, tie hash, -neighbour). That is wider than an atomic, so one pass finds
// the weight and a second breaks the ties. Maxima do not depend on the order of the threads.
#include "rules.cuh"

constexpr int EDGES_PER_THREAD = 4;
constexpr u8 AT_SOURCE = 1, AT_TARGET = 2;

struct Workspace {
  int* mate;
  u32* taken;       // a bit per vertex, set once it is matched: small enough to stay in the first-level cache
  u64* heaviest;    // per vertex: the bits of its heaviest offer. Positive doubles order as their bits do
  u64* choice;      // per vertex: the tie hash above the complement of the neighbour, or 0 for none
  u8* leading;      // per live edge: the ends that had no heavier offer when it made its own
  u32* live_count;  // per round
  u32* matched;     // per round: the vertices that it matched
  u32* barrier;
};

__device__ inline bool is_taken(const Workspace& work, int vertex) {
  return work.taken[vertex / WARP] >> (vertex % WARP) & 1;
}

// Adds the `count` of every thread in the block to `*length`, and returns where this warp's share starts.
__device__ inline u32 reserve(u32 count, u32* length) {
  __shared__ u32 block_count, block_start;
  if (threadIdx.x == 0) block_count = 0;
  __syncthreads();
  const u32 total = warp_sum(count);
  u32 warp_start = lane_index() == 0 ? atomicAdd(&block_count, total) : 0;
  warp_start = __shfl_sync(ALL_LANES, warp_start, 0);
  __syncthreads();
  if (threadIdx.x == 0) block_start = block_count ? atomicAdd(length, block_count) : 0;
  __syncthreads();
  return block_start + warp_start;
}

struct Edge {
  int a;
  int b;
  double weight;
};

// Edges stream past once a pass, so they are read in a way that leaves the vertices in the caches.
__device__ inline Edge stream(const Edges& edges, i64 index) {
  return {__ldcs(edges.source + index), __ldcs(edges.target + index), __ldcs(edges.weight + index)};
}

// Offers an edge to both ends, and returns those at which it may be the heaviest.
__device__ inline u8 offer(const Workspace& work, const Edge& edge) {
  const u64 bits = __double_as_longlong(edge.weight);
  const u64 at_a = work.heaviest[edge.a], at_b = work.heaviest[edge.b];
  if (bits > at_a) atomicMax(work.heaviest + edge.a, bits);
  if (bits > at_b) atomicMax(work.heaviest + edge.b, bits);
  return (bits >= at_a ? AT_SOURCE : 0) | (bits >= at_b ? AT_TARGET : 0);
}

// Offers the edges that qualify and have two free ends to those ends, and copies them to `live`.
__device__ inline void make_offers(const Edges& edges, const Rule& rule, const Workspace& work,
                                   bool first_round, const Edges& live, u32* live_count) {
  constexpr int TILE = BLOCK * EDGES_PER_THREAD;
  for (i64 tile = (i64)blockIdx.x * TILE; tile < edges.size; tile += (i64)gridDim.x * TILE) {
    Edge batch[EDGES_PER_THREAD];
    bool keep[EDGES_PER_THREAD];
    u32 kept = 0;
#pragma unroll
    for (int step = 0; step < EDGES_PER_THREAD; step++) {
      const i64 index = tile + step * BLOCK + threadIdx.x;
      const Edge edge = batch[step] = stream(edges, min(index, edges.size - 1));
      keep[step] = index < edges.size && (first_round ? edge.a != edge.b && edge.weight > rule.threshold
                                                      : !is_taken(work, edge.a) && !is_taken(work, edge.b));
      kept += keep[step];
    }
    u32 next = reserve(kept, live_count);
#pragma unroll
    for (int step = 0; step < EDGES_PER_THREAD; step++) {
      const u32 keeping = __ballot_sync(ALL_LANES, keep[step]);
      const u32 index = next + __popc(keeping & ((1u << lane_index()) - 1));
      next += __popc(keeping);
      if (!keep[step]) continue;
      __stcs(live.source + index, batch[step].a);
      __stcs(live.target + index, batch[step].b);
      __stcs(live.weight + index, batch[step].weight);
      work.leading[index] = offer(work, batch[step]);
    }
  }
}

__device__ inline u64 tie_hash(const Rule& rule, int a, int b) {
  return rule.hashed ? draw(rule.seed, (u64)min(a, b) << 32 | max(a, b)) >> 32 : 0;
}

__device__ inline void break_ties(const Edges& live, const Rule& rule, const Workspace& work) {
  for (i64 index = thread_index(); index < live.size; index += thread_count()) {
    const u8 leading = work.leading[index];
    const Edge edge = stream(live, index);
    const u64 bits = __double_as_longlong(edge.weight);
    const bool at_a = (leading & AT_SOURCE) && work.heaviest[edge.a] == bits;
    const bool at_b = (leading & AT_TARGET) && work.heaviest[edge.b] == bits;
    if (!at_a && !at_b) continue;
    const u64 tie = tie_hash(rule, edge.a, edge.b) << 32;
    if (at_a) atomicMax(work.choice + edge.a, tie | (u32)~edge.b);
    if (at_b) atomicMax(work.choice + edge.b, tie | (u32)~edge.a);
  }
}

__device__ inline int chosen_by(const Workspace& work, int vertex) { return ~(u32)work.choice[vertex]; }

// Matches the vertices that chose each other, counts them, and withdraws all offers.
__device__ inline void pair_mutual_choices(int vertices, const Workspace& work, u32* matched) {
  u32 count = 0;
  for (i64 word = warp_index(); word * WARP < vertices; word += warp_count()) {
    const int vertex = word * WARP + lane_index();
    const int neighbour = vertex < vertices ? chosen_by(work, vertex) : FREE;
    const bool mutual = neighbour != FREE && chosen_by(work, neighbour) == vertex;
    if (neighbour != FREE) work.heaviest[vertex] = 0;
    if (mutual) work.mate[vertex] = neighbour;
    const u32 bits = __ballot_sync(ALL_LANES, mutual);
    if (bits && lane_index() == 0) work.taken[word] |= bits;
    count += mutual;
  }
  reserve(count, matched);
}

// Done here, because a launch for each array would take as long as a round.
__device__ inline void clear(int vertices, const Rule& rule, const Workspace& work) {
  for (i64 vertex = thread_index(); vertex < vertices; vertex += thread_count()) {
    work.mate[vertex] = FREE;
    work.heaviest[vertex] = 0;
    if (vertex % WARP == 0) work.taken[vertex / WARP] = 0;
  }
  for (i64 round = thread_index(); round < rule.rounds; round += thread_count())
    work.live_count[round] = work.matched[round] = 0;
}

// Rounds write their live edges to `even` and `odd` in turn.
extern "C" __global__ void shake_hands(int vertices, Edges edges, Rule rule, Workspace work, Edges even,
                                       Edges odd) {
  clear(vertices, rule, work);
  grid_barrier(work.barrier);
  i64 matched = 0;
  for (int round = 0; round < rule.rounds; round++) {
    Edges live = round % 2 ? odd : even;
    for (i64 vertex = thread_index(); vertex < vertices; vertex += thread_count()) work.choice[vertex] = 0;
    make_offers(edges, rule, work, round == 0, live, work.live_count + round);
    grid_barrier(work.barrier);
    live.size = work.live_count[round];
    if (live.size == 0) return;
    break_ties(live, rule, work);
    grid_barrier(work.barrier);
    pair_mutual_choices(vertices, work, work.matched + round);
    grid_barrier(work.barrier);
    const i64 newly_matched = work.matched[round];
    if (rule.growth_divisor && newly_matched * rule.growth_divisor <= matched) return;
    matched += newly_matched;
    edges = live;
  }
}
