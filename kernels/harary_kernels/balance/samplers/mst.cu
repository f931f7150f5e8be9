// Returns the parents in minimum spanning trees under random weights, by Boruvka's algorithm.
//
// In a round, each fragment of a tree takes the lightest edge that leaves it. Weights are hashed when they
// are needed. Their low half is the edge's rank, so no two are equal, the tree is unique, and the only cycles
// among the edges taken are pairs of fragments that take the same one.
#include "hang.cuh"

constexpr int EDGES_PER_THREAD = 16;
constexpr u64 NO_EDGE = ~0ull;

// samplers.mst.RankedEdges
struct RankedEdges {
  const int* edge;
  const int* low;
  const int* high;
  const int* rank_in_component;
};

// samplers.gpu.Fragments
struct Fragments {
  int* name;
  int* joined;
  u64* lightest;
  u64* knots;
};

extern "C" __global__ void start_fragments(int vertices, TreeBatch batch, Fragments fragments) {
  const Task task(batch);
  if (task.item >= vertices) return;
  fragments.name[thread_index()] = fragments.joined[thread_index()] = task.item;
  fragments.lightest[thread_index()] = NO_EDGE;
  fragments.knots[thread_index()] = 1;
}

__device__ inline void offer(u64& lightest, u64 weight) {
  if (weight < __ldcg(&lightest)) atomicMin(&lightest, weight);
}

// Edges are in order of their lower ends, so a thread gathers the offers to that end's fragment before it
// makes one.
extern "C" __global__ void offer_edges(i64 edges, RankedEdges ranked, TreeBatch batch, Fragments fragments,
                                       bool* unfinished) {
  const Task task(batch);
  const auto name = task.column(fragments.name);
  const auto lightest = task.column(fragments.lightest);
  const u64 key = task.key();
  int gathering = -1;
  u64 gathered = NO_EDGE;
  for (i64 rank = task.item * EDGES_PER_THREAD; rank < min(edges, (task.item + 1) * EDGES_PER_THREAD);
       ++rank) {
    const int low = name[ranked.low[rank]], high = name[ranked.high[rank]];
    if (low == high) continue;
    const u64 weight = draw(key, ranked.rank_in_component[rank]) >> 32 << 32 | rank;
    offer(lightest[high], weight);
    if (low != gathering && gathering >= 0) offer(lightest[gathering], gathered);
    gathered = low == gathering ? min(gathered, weight) : weight;
    gathering = low;
  }
  if (gathering < 0) return;
  offer(lightest[gathering], gathered);
  if (!*unfinished) *unfinished = true;
}

// Of two fragments that take the same edge, the one with the larger name joins the other.
extern "C" __global__ void join_fragments(int vertices, RankedEdges ranked, TreeBatch batch,
                                          Fragments fragments) {
  const Task task(batch);
  if (task.item >= vertices) return;
  const u64 weight = fragments.lightest[thread_index()];
  if (weight == NO_EDGE) return;
  const u32 rank = weight;
  const auto name = task.column(fragments.name);
  const int low = ranked.low[rank], high = ranked.high[rank], other = name[low] ^ name[high] ^ task.item;
  if (task.item < other && task.column(fragments.lightest)[other] == weight) return;
  fragments.joined[thread_index()] = other;
  atomicAdd(&task.column(fragments.knots)[low], strand(ranked.edge[rank]));
  atomicAdd(&task.column(fragments.knots)[high], strand(ranked.edge[rank]));
}

// Weights fall along a chain of joins. They are random, so chains are short.
extern "C" __global__ void rename_fragments(int vertices, TreeBatch batch, Fragments fragments) {
  const Task task(batch);
  if (task.item >= vertices) return;
  int name = fragments.name[thread_index()];
  if (name == task.item) fragments.lightest[thread_index()] = NO_EDGE;
  for (int next; (next = task.column(fragments.joined)[name]) != name;) name = next;
  fragments.name[thread_index()] = name;
}
