// The steps of coarsening that sorting and matching leave: choosing and distorting the edges to match, finding
// a host for each vertex that a matching left free, and summing the parallel arcs of a contracted graph.
#include "../matching/rules.cuh"
#include "level.cuh"

// Each warp claims room for its bonds at once.
extern "C" __global__ void list_bonds(Level level, const int* labels, u32* count, int* source, int* target,
                                      double* weight) {
  const i64 arc = thread_index();
  const bool is_bond = arc < level.arcs && bonds_once(level, labels, arc);
  const u32 lanes = __ballot_sync(ALL_LANES, is_bond);
  const u32 first = __shfl_sync(ALL_LANES, lane_index() == 0 && lanes ? atomicAdd(count, __popc(lanes)) : 0, 0);
  if (!is_bond) return;
  const u32 bond = first + __popc(lanes & ((1u << lane_index()) - 1));
  source[bond] = level.tails[arc];
  target[bond] = level.heads[arc];
  weight[bond] = level.weights[arc];
}

extern "C" __global__ void find_heaviest(Edges bonds, u64* heaviest) {
  const i64 bond = thread_index();
  if (bond >= bonds.size) return;
  atomicMax(heaviest + bonds.source[bond], (u64)bonds.weight[bond]);
  atomicMax(heaviest + bonds.target[bond], (u64)bonds.weight[bond]);
}

// A bond is strong if it has three quarters of the weight of the heaviest at one of its ends.
extern "C" __global__ void keep_strong(Edges bonds, const u64* heaviest, double* weights) {
  const i64 bond = thread_index();
  if (bond >= bonds.size) return;
  const u64 rival = min(heaviest[bonds.source[bond]], heaviest[bonds.target[bond]]);
  weights[bond] = 4 * (u64)bonds.weight[bond] >= 3 * rival ? bonds.weight[bond] : 0;
}

// The random factor counts in 256ths, and is the same for both arcs of an edge.
extern "C" __global__ void distort(Level level, int quarters, int spread, u64 seed, i64* weights) {
  const i64 arc = thread_index();
  if (arc >= level.arcs) return;
  const i64 a = level.tails[arc], b = level.heads[arc], weight = level.weights[arc];
  const i64 factor = 256 - spread + below(draw(seed, min(a, b) << 32 | max(a, b)), 2 * spread + 1);
  weights[arc] = weight * factor * (weight < 0 ? quarters : 4) >> 10;
}

// XOR with these bits puts a vertex's neighbours in a random order, and a second XOR gives them back.
__device__ inline u32 shuffle_of(u64 seed, int vertex) { return draw(seed, vertex) >> 33; }

// An offer is the weight as a float, whose bits order as it does, above the shuffled neighbour.
extern "C" __global__ void offer_hosts(Edges bonds, const int* mate, u64 seed, u64* best) {
  const i64 bond = thread_index();
  if (bond >= bonds.size) return;
  const u64 offer = (u64)__float_as_uint((float)bonds.weight[bond]) << 32;
  const int a = bonds.source[bond], b = bonds.target[bond];
  if (mate[a] == FREE) atomicMax(best + a, offer | (b ^ shuffle_of(seed, a)));
  if (mate[b] == FREE) atomicMax(best + b, offer | (a ^ shuffle_of(seed, b)));
}

extern "C" __global__ void accept_hosts(int vertices, const u64* best, u64 seed, int* host) {
  const i64 vertex = thread_index();
  if (vertex < vertices) host[vertex] = best[vertex] ? (u32)best[vertex] ^ shuffle_of(seed, vertex) : vertex;
}

// The ends of each arc after the contraction, and whether they differ.
extern "C" __global__ void key_arcs(Level level, const int* group, i64* keys, bool* between) {
  const i64 arc = thread_index();
  if (arc >= level.arcs) return;
  const int tail = group[level.tails[arc]], head = group[level.heads[arc]];
  keys[arc] = (i64)tail << 32 | head;
  between[arc] = tail != head;
}

extern "C" __global__ void flag_firsts(i64 arcs, const i64* keys, const i64* order, int* first) {
  const i64 sorted = thread_index();
  if (sorted < arcs) first[sorted] = sorted == 0 || keys[order[sorted]] != keys[order[sorted - 1]];
}

// `order` sorts the arcs by their `keys`. `first` flags the first of each key, and `before` counts those flags.
extern "C" __global__ void merge_arcs(i64 arcs, const i64* keys, const i64* order, const int* first,
                                      const i64* before, const i64* old_weights, int* tails, int* heads,
                                      i64* weights) {
  const i64 sorted = thread_index();
  if (sorted >= arcs) return;
  const i64 arc = before[sorted] + first[sorted] - 1, old = order[sorted];
  add_to(weights + arc, old_weights[old]);
  if (!first[sorted]) return;
  tails[arc] = keys[old] >> 32;
  heads[arc] = (int)keys[old];
}
