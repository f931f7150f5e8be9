// From the parents of a batch, finds each vertex's side, each tree's depth, and the trees that hold each
// edge.
//
// It jumps pointers (Wyllie, 1979), so the rounds grow with the logarithm of the depth. A *path* is one word:
// an ancestor, the edges up to it, and the parity of the negative ones. Every path that was ever stored is
// true, so threads may read each other's paths while they change.
#include "../../runtime/bitsets.cuh"
#include "batch.cuh"

constexpr int JUMPS = 4;

struct Path {
  u64 word;

  __device__ static Path to(int ancestor, u32 length, u32 side) {
    return {(u64)ancestor << 32 | length << 1 | side};
  }
  __device__ int ancestor() const { return word >> 32; }
  __device__ int length() const { return (u32)word >> 1; }
  __device__ u32 side() const { return word & 1; }
  __device__ Path then(Path above) const {
    return to(above.ancestor(), length() + above.length(), side() ^ above.side());
  }
};

// Lanes that hold the same edge count it together.
extern "C" __global__ void start_paths(DisjointUnion graph, TreeBatch batch, const int* parents, u64* paths,
                                       int* tree_counts) {
  const Task task(batch);
  const bool real = task.item < graph.vertices;
  const int edge = real ? parents[thread_index()] : ROOT;
  const u32 together = __match_any_sync(ALL_LANES, edge);
  if (edge == ROOT) {
    if (real) paths[thread_index()] = Path::to(task.item, 0, 0).word;
    return;
  }
  paths[thread_index()] = Path::to(across(graph, edge, task.item), 1, graph.negative[edge]).word;
  if (lane_index() == __ffs(together) - 1) atomicAdd(tree_counts + edge, __popc(together));
}

extern "C" __global__ void lengthen_paths(int vertices, TreeBatch batch, u64* paths, bool* unfinished) {
  const Task task(batch);
  if (task.item >= vertices) return;
  const auto column = task.column((volatile u64*)paths);
  Path path{column[task.item]};
  for (int jump = 0; jump < JUMPS; ++jump) {
    const Path above{column[path.ancestor()]};
    if (above.length() == 0) return;
    path = path.then(above);
    column[task.item] = path.word;
  }
  *unfinished = true;
}

// A warp fills one word of a vertex's row.
extern "C" __global__ void read_paths(DisjointUnion graph, int trees, const u64* paths, u32* side,
                                      int* depths) {
  const int words = words_for(trees), tree = warp_index() % words * WARP + lane_index();
  const i64 vertex = warp_index() / words;
  if (vertex >= graph.vertices) return;
  const Path path{tree < trees ? paths[vertex * trees + tree] : 0};
  const u32 sides = __ballot_sync(ALL_LANES, path.side());
  if (lane_index() == 0) side[warp_index()] = sides;
  if (tree >= trees) return;
  int* depth = depths + (i64)graph.component[vertex] * trees + tree;
  if (path.length() > __ldcg(depth)) atomicMax(depth, path.length());
}
