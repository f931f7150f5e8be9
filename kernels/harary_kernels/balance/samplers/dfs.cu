// Returns the parents in random depth-first trees. A warp searches one component in one tree.
//
// The search goes on to a random unreached neighbour, and back up when there is none. It sees a vertex's arcs
// through a *window* of 32, a lane for each, and moves to the next window when one is spent, so a hub is
// scanned only once. Up to 32 arcs, every neighbour is equally likely. More arcs are dealt into windows by a
// keyed shuffle.
#include "batch.cuh"

// A launch ends after this many steps, within about a second. The next goes on from the vertices in
// `positions`.
constexpr int STEPS_PER_LAUNCH = 1 << 19;
constexpr int DONE = -1;

// A bijection on numbers of `bits` bits: multiplying by an odd number, adding and folding can each be undone.
__device__ inline u32 shuffled(u32 place, int bits, u64 key) {
  const u32 mask = (1u << bits) - 1;
  place = (place * ((u32)key | 1) + (u32)(key >> 32)) & mask;
  place ^= place >> bits / 2;
  return place * ((u32)(key >> 16) | 1) & mask;
}

__device__ inline int choose_lane(u32 lanes, u64 word) {
  const int lower_lanes = __popc(lanes & ((1u << lane_index()) - 1));
  const bool chosen = lanes >> lane_index() & 1 && lower_lanes == below(word, __popc(lanes));
  return __ffs(__ballot_sync(ALL_LANES, chosen)) - 1;
}

struct Search {
  const DisjointUnion& graph;
  const u64 key;
  const int first_vertex;
  const Column<int> parents, windows;

  // The vertex at which the search stands after one step from `vertex`.
  __device__ int step(int vertex) const {
    const i64 first = graph.offsets[vertex];
    const u32 degree = graph.offsets[vertex + 1] - first;
    const int bits = 32 - __clz(degree - 1), window = degree > WARP ? windows[vertex] : 0;
    const u64 vertex_key = draw(key, vertex - first_vertex);
    const u32 arc = degree > WARP ? shuffled(WARP * window + lane_index(), bits, vertex_key) : lane_index();
    const int head = arc < degree ? graph.heads[first + arc] : vertex;
    const int edge = arc < degree ? graph.edges[first + arc] : 0;
    const int above = parents[vertex];
    const u32 open = __ballot_sync(ALL_LANES, parents[head] == UNREACHED);
    __syncwarp();
    if (open) {
      const int lane = choose_lane(open, draw(vertex_key, (u64)window << 32 | __popc(open)));
      if (lane_index() == lane) parents[head] = edge;
      return __shfl_sync(ALL_LANES, head, lane);
    }
    if (WARP * (window + 1) < 1 << bits) {
      if (lane_index() == 0) windows[vertex] = window + 1;
      return vertex;
    }
    return above == ROOT ? DONE : across(graph, above, vertex);
  }
};

// `positions` starts as a copy of the batch's roots, `parents` as UNREACHED and `windows` as zero.
extern "C" __global__ void search(DisjointUnion graph, TreeBatch batch, int* positions, int* parents,
                                  int* windows, bool* unfinished) {
  const Task task(batch, warp_index());
  if (task.item >= graph.components) return;
  const Search search{graph, task.key(), graph.starts[task.item], task.column(parents), task.column(windows)};
  int& position = positions[(i64)task.tree * graph.components + task.item];
  int vertex = position;
  if (lane_index() == 0) search.parents[task.root(graph, task.item)] = ROOT;
  __syncwarp();
  for (int steps = 0; vertex != DONE && steps < STEPS_PER_LAUNCH; ++steps) {
    vertex = search.step(vertex);
    __syncwarp();
  }
  if (lane_index() == 0) position = vertex;
  if (vertex != DONE) *unfinished = true;
}
