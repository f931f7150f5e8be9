// The trees of `bfs.cu` on a deep graph, such as a mesh or a road network. There each tree reaches a vertex
// at a level of its own, so trees share no work. Here a block grows one tree, with a thread for each vertex
// of its frontier, and needs no barrier with other blocks.
//
// A vertex's *mark* has four bits: 0 until it is reached, and then one plus its level modulo three, with its
// side above that. A neighbour's level differs by at most one, so three values tell the levels apart.
#include "../../graph/frontier/frontier.cuh"
#include "parent_hash.cuh"

constexpr int MARKS_PER_WORD = 8;
constexpr u32 LEVEL_BITS = 3, SIDE_BIT = 4;

// trees.deep.Searches
struct Searches {
  int trees;
  int words;
  u32 first_tree;
  u32 key;
  const int* roots;
  const int* arc_edges;
  u32* marks;
  int* queues;
  u32* side;
  int* depths;
  int* tree_counts;
};

__device__ inline int mark_words(const Schedule& graph) { return (graph.vertices - 1) / MARKS_PER_WORD + 1; }

struct Tree {
  const Schedule& graph;
  const Searches& searches;
  const int tree;
  // These rotate: one level's count is read, the next one's grows, and the third is cleared.
  int (&queued)[3];
  u32* const marks = searches.marks + (i64)tree * mark_words(graph);

  __device__ static int shift(u32 vertex) { return vertex % MARKS_PER_WORD * 4; }
  __device__ static u32 level_mark(u32 level) { return level % 3 + 1; }
  __device__ u32* word(u32 vertex) const { return marks + vertex / MARKS_PER_WORD; }

  // Even levels fill the block's queue from its front and odd ones from its back, so they never meet.
  __device__ int& queue(int level, int at) const {
    return searches.queues[(i64)blockIdx.x * graph.vertices + (level & 1 ? graph.vertices - 1 - at : at)];
  }

  __device__ void reach(int vertex, int level) const {
    if (atomicOr(word(vertex), level_mark(level) << shift(vertex)) >> shift(vertex) & LEVEL_BITS) return;
    queue(level, atomicAdd(queued + level % 3, 1)) = vertex;
  }

  // Chooses the parent of `child`, and reaches its new neighbours.
  __device__ void visit(int child, int level) const {
    constexpr int AT_ONCE = 4;
    const Span span = Span::of(graph.spans, child);
    const u32 child_key = child ^ searches.key ^ (2 | ((level - 1) & 1));
    u32 best = 0, parent_arc = 0, side = 0;
    for (int base = 0; base < span.degree(); base += AT_ONCE) {
      int signed_head[AT_ONCE];
      u32 mark[AT_ONCE];
#pragma unroll
      for (int i = 0; i < AT_ONCE; ++i)
        signed_head[i] = __ldg(graph.signed_heads + span.first() + min(base + i, span.degree() - 1));
#pragma unroll
      for (int i = 0; i < AT_ONCE; ++i) mark[i] = *word(signed_head[i] >> 1) >> shift(signed_head[i] >> 1);
#pragma unroll
      for (int i = 0; i < AT_ONCE; ++i) {
        if (base + i >= span.degree()) break;
        const u32 head = signed_head[i] >> 1,
                  hash = parent_hash(head << 2 ^ child_key, searches.first_tree + tree);
        if ((mark[i] & LEVEL_BITS) == 0) reach(head, level + 1);
        if ((mark[i] & LEVEL_BITS) != level_mark(level + 2) || hash < best) continue;
        best = hash, parent_arc = span.first() + base + i, side = (mark[i] / SIDE_BIT ^ signed_head[i]) & 1;
      }
    }
    if (level) atomicAdd(searches.tree_counts + __ldg(searches.arc_edges + parent_arc), 1);
    if (side) atomicOr(word(child), SIDE_BIT << shift(child));
  }

  // Returns the depth.
  __device__ int grow() const {
    __syncthreads();
    if (threadIdx.x < 3) queued[threadIdx.x] = 0;
    __syncthreads();
    if (threadIdx.x == 0) reach(searches.roots[tree], 0);
    for (int level = 0;; ++level) {
      __syncthreads();
      const int count = queued[level % 3];
      if (count == 0) return level - 1;
      if (threadIdx.x == 0) queued[(level + 2) % 3] = 0;
      for (int at = threadIdx.x; at < count; at += BLOCK) visit(queue(level, at), level);
    }
  }
};

extern "C" __global__ void grow_trees_apart(Schedule graph, Searches searches) {
  __shared__ int queued[3];
  for (int tree = blockIdx.x; tree < searches.trees; tree += gridDim.x) {
    const int depth = Tree{graph, searches, tree, queued}.grow();
    if (threadIdx.x == 0) searches.depths[tree] = depth;
  }
}

// Turns the side bits of the marks into rows. A thread takes one word of marks in 32 trees.
extern "C" __global__ void read_sides(Schedule graph, Searches searches) {
  const i64 words = mark_words(graph), word = thread_index() % words, lane = thread_index() / words;
  if (lane >= searches.words) return;
  u32 sides[MARKS_PER_WORD] = {};
  for (int bit = 0; bit < min(searches.trees - WARP * (int)lane, WARP); ++bit) {
    const u32 marks = searches.marks[(WARP * lane + bit) * words + word];
#pragma unroll
    for (int at = 0; at < MARKS_PER_WORD; ++at)
      sides[at] |= (marks >> Tree::shift(at) & SIDE_BIT) / SIDE_BIT << bit;
  }
#pragma unroll
  for (int at = 0; at < MARKS_PER_WORD; ++at)
    if (const i64 vertex = word * MARKS_PER_WORD + at; vertex < graph.vertices)
      searches.side[vertex * searches.words + lane] = sides[at];
}
