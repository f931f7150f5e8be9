// Short paths between the ends of seed edges. A warp takes a seed, and scans 32 arcs of a vertex at a time.
// It queues vertices in the order of their arcs and stops at the first arc that meets, as cpu.py does.
#include "../searches.cuh"

struct Residual {
  i64* spans;
  int* heads;
  int* edges;
  i64* arcs;
  const int* ends;
};

struct __align__(16) Entry {
  int vertex, edge, parent, slot;
};

// The table holds 2 * entry + side for each vertex that a wave has reached.
struct Wave {
  Entry* queue;
  int side, made, entry, scanned;
  i64 arc, end;

  __device__ void enter(const Residual& graph, i64 vertex) {
    arc = graph.spans[2 * vertex], end = graph.spans[2 * vertex + 1];
  }
};

__device__ inline Wave start(const Residual& graph, int seed, int side, const Visited& visited,
                             Entry* queue) {
  const int vertex = graph.ends[2 * (i64)seed + side];
  const int slot = visited.set_together(lane_index() == 0, visited.find(vertex), vertex, side);
  if (lane_index() == 0) queue[0] = {vertex, seed, -1, slot};
  Wave wave{queue, side, 1, 0, 0};
  wave.enter(graph, vertex);
  return wave;
}

// Writes the cycle through `edge`, which joins the present entries of the waves, from the seed's lower end to
// the seed. Returns its size, or 0 if the row is too short.
__device__ inline int trace(const Wave& lower, const Wave& higher, int edge, int* row, int width) {
  int size = 0;
  for (int entry = lower.entry; entry; entry = lower.queue[entry].parent) {
    if (size == width - 2) return 0;
    row[size++] = lower.queue[entry].edge;
  }
  for (int step = 0; step < size / 2; step++) exchange(row[step], row[size - 1 - step]);
  row[size++] = edge;
  for (int entry = higher.entry; entry >= 0; entry = higher.queue[entry].parent) {
    if (size == width) return 0;
    row[size++] = higher.queue[entry].edge;
  }
  return size;
}

// Grows the waves until they touch. Only the first lane gets the size of the cycle.
__device__ inline int meet(const Residual& graph, const Searches& batch, int stride, const Visited& visited,
                           Wave& own, Wave& other, int* row) {
  while (own.scanned + other.scanned < batch.reach) {
    if (other.scanned < own.scanned + own.side) exchange(own, other);
    const i64 stop = min(own.end, own.arc + stride);
    for (i64 run = own.arc; run < stop; run += WARP) {
      const i64 arc = min(run + lane_index(), stop - 1);
      const int head = graph.heads[arc], edge = graph.edges[arc];
      u32 slot = visited.find(head);
      const bool known = visited.holds(slot);
      const u32 value = visited.value(slot);
      if (const u32 touching = __ballot_sync(ALL_LANES, known && value % 2 != own.side)) {
        other.entry = __shfl_sync(ALL_LANES, value / 2, __ffs(touching) - 1);
        const int bridge = __shfl_sync(ALL_LANES, edge, __ffs(touching) - 1);
        if (own.side) exchange(own, other);
        return lane_index() ? 0 : trace(own, other, bridge, row, batch.width);
      }
      const bool fresh = !known && run + lane_index() < stop;
      const u32 fresh_lanes = __ballot_sync(ALL_LANES, fresh);
      const int entry = own.made + __popc(fresh_lanes & lanes_below());
      slot = visited.set_together(fresh, slot, head, 2 * entry + own.side);
      if (fresh) own.queue[entry] = {head, edge, own.entry, (int)slot};
      own.made += __popc(fresh_lanes);
      __syncwarp();
    }
    own.scanned += stop - own.arc, own.arc = stop;
    if (stop < own.end) continue;
    if (++own.entry == own.made) return 0;
    own.enter(graph, own.queue[own.entry].vertex);
  }
  return GAVE_UP;
}

extern "C" __global__ void find_paths(Residual graph, Searches batch, WarpMemory memory, int stride) {
  for_each_seed(batch, memory, [&](int seed, const Visited& visited, int* scratch, int* row) {
    Wave own = start(graph, seed, 0, visited, (Entry*)scratch);
    Wave other = start(graph, seed, 1, visited, (Entry*)(scratch + memory.words / 2));
    __syncwarp();
    const int size = meet(graph, batch, stride, visited, own, other, row);
    visited.forget(own.queue, own.made);
    visited.forget(other.queue, other.made);
    return Outcome{size, own.scanned + other.scanned};
  });
}

// `ends` has both ends of each of `edges`, and `order` is their stable order. A thread takes a vertex's run.
extern "C" __global__ void remove_edges(Residual graph, i64 count, const int* edges, const int* ends,
                                        const i64* order) {
  i64 at = thread_index();
  if (at >= count || (at && ends[order[at - 1]] == ends[order[at]])) return;
  const i64 vertex = ends[order[at]];
  i64 end = graph.spans[2 * vertex + 1];
  for (; at < count && ends[order[at]] == vertex; at++) {
    const i64 edge = edges[order[at] / 2], arc = graph.arcs[2 * edge + order[at] % 2];
    if (arc >= end || graph.edges[arc] != edge) continue;
    const int head = graph.heads[--end], moved = graph.edges[end];
    graph.heads[arc] = head, graph.edges[arc] = moved;
    graph.arcs[2 * (i64)moved + (vertex > head)] = arc;
  }
  graph.spans[2 * vertex + 1] = end;
}
