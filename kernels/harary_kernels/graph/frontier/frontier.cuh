// Advances a frontier step by step inside one resident kernel, with a warp for each visit to a vertex.
//
// A vertex that gains something in a step *announces* it: it stamps itself, and wakes its neighbours for the
// next step. Woken vertices then pull from the stamped ones. Stamps are single bytes that are never cleared,
// so they stay in cache. An old stamp comes round again after 256 steps; that only costs a visit that finds
// nothing.
//
// Work comes in two kinds of item. A *hub* has more than LIGHT_DEGREE arcs, in *segments* that are visited
// apart. The other vertices are in *tiles* of consecutive numbers, and a tile of several has a stamp of its
// own, so that a small frontier costs one byte a tile to find. Items go round the blocks in falling order of
// size.
#pragma once
#include "span.cuh"

constexpr int LIGHT_DEGREE = 16;
constexpr int MAX_SEGMENT = 96;

// frontier.gpu.Schedule
struct Schedule {
  int vertices;
  int segments;
  int segment_arcs;
  int tiles;
  int tile_shift;
  const u64* spans;
  const int* signed_heads;
  const int* segment_vertex;
  const int* segment_hub;
  const int* segment_start;
};

// frontier.gpu.Frontier
struct Frontier {
  u8* gained;
  u8* woken;
  u8* finished;
  u32* arrivals;
};

// The arcs `first + start` to `first + start + arcs - 1` of a vertex. `hub` is its rank by degree, if it is
// one.
struct Visit {
  int vertex, hub, degree, start, arcs;
  u32 first;
  bool has_leaf;

  __device__ bool split() const { return arcs < degree; }
};

// Up to 32 arcs of a visit, one a lane. `fresh` marks the lanes whose head may have gained in the last step.
struct Chunk {
  int signed_head;
  u32 fresh;

  __device__ int signed_head_of(int lane) const { return __shfl_sync(ALL_LANES, signed_head, lane); }
};

struct Step {
  const Schedule& schedule;
  const Frontier& frontier;
  int number;

  // Zero, which all stamps start as, matches none of the first steps.
  __device__ static u8 stamp(int number) { return number + 2; }

  // Two planes alternate, so that waking for the next step leaves this one's stamps alone.
  __device__ u8* woken(int step) const {
    return frontier.woken + (step & 1) * ((i64)schedule.vertices + schedule.tiles);
  }

  __device__ bool due(int vertex) const {
    return (woken(number)[vertex] == stamp(number)) & !frontier.finished[vertex];
  }

  __device__ void announce(int vertex, u32 first, int degree) const {
    u8* __restrict__ next = woken(number + 1);
    if (lane_index() == 0) frontier.gained[vertex] = stamp(number);
#pragma unroll 4
    for (int arc = lane_index(); arc < degree; arc += WARP) {
      const int head = __ldg(schedule.signed_heads + first + arc) >> 1;
      next[head] = stamp(number + 1);
      if (schedule.tile_shift) next[schedule.vertices + (head >> schedule.tile_shift)] = stamp(number + 1);
    }
  }

  __device__ void announce(int vertex) const {
    const Span span = Span::of(schedule.spans, vertex);
    announce(vertex, span.first(), span.degree());
  }

  // No later step visits the vertex.
  __device__ void finish(int vertex) const {
    if (lane_index() == 0) frontier.finished[vertex] = 1;
  }

  // A head that gained in the last step may have stamped itself again in this one, so both stamps count.
  __device__ Chunk chunk(const Visit& visit, int offset) const {
    const bool real = offset + lane_index() < visit.arcs;
    const int head =
        real ? __ldg(schedule.signed_heads + visit.first + visit.start + offset + lane_index()) : 0;
    const bool fresh = real && (u8)(frontier.gained[head >> 1] - stamp(number - 1)) <= 1;
    return {head, __ballot_sync(ALL_LANES, fresh)};
  }

  // Calls `action(visit)`, with a whole warp, for every segment and light vertex that is due. A block lists
  // those of its items that are due, and its warps take the next from that list as they come free.
  template <class Action>
  __device__ void advance(Action action) const {
    __shared__ u32 due_in_warp[WARPS_PER_BLOCK];
    __shared__ u8 list[BLOCK];
    __shared__ int taken;
    const int items = schedule.segments + schedule.tiles, warp = warp_in_block();
    for (int base = blockIdx.x; base < items; base += gridDim.x * BLOCK) {
      const int item = base + threadIdx.x * gridDim.x;
      const bool is_due = item < items && item_due(item);
      const u32 due_lanes = __ballot_sync(ALL_LANES, is_due);
      if (lane_index() == 0) due_in_warp[warp] = __popc(due_lanes);
      const int listed = __syncthreads_count(is_due);
      if (listed == 0) continue;
      const int earlier = warp_sum(lane_index() < warp ? due_in_warp[lane_index()] : 0);
      if (is_due) list[earlier + __popc(due_lanes & ((1u << lane_index()) - 1))] = threadIdx.x;
      if (threadIdx.x == 0) taken = WARPS_PER_BLOCK;
      __syncthreads();
      for (int next = warp; next < listed;) {
        visit_item(base + list[next] * gridDim.x, action);
        next = __shfl_sync(ALL_LANES, lane_index() == 0 ? atomicAdd(&taken, 1) : 0, 0);
      }
    }
  }

 private:
  __device__ bool item_due(int item) const {
    if (item < schedule.segments) return due(__ldg(schedule.segment_vertex + item));
    const int tile = item - schedule.segments;
    return schedule.tile_shift ? woken(number)[schedule.vertices + tile] == stamp(number) : due(tile);
  }

  // Each lane looks at one vertex of a tile. A segment is handled as a tile of one.
  template <class Action>
  __device__ void visit_item(int item, Action& action) const {
    const bool segment = item < schedule.segments;
    const int lowest =
        segment ? __ldg(schedule.segment_vertex + item) : (item - schedule.segments) << schedule.tile_shift;
    const int hub = segment ? __ldg(schedule.segment_hub + item) : -1;
    const int start = segment ? __ldg(schedule.segment_start + item) : 0;
    const int mine = lowest + lane_index();
    const bool real = !segment && lane_index() < 1 << schedule.tile_shift && mine < schedule.vertices;
    const Span own = segment || real ? Span::of(schedule.spans, segment ? lowest : mine) : Span{0};
    const bool wanted = real && (due(mine) & (own.degree() <= LIGHT_DEGREE));
    for (u32 waiting = segment ? 1 : __ballot_sync(ALL_LANES, wanted); waiting;) {
      const int lane = pop_lowest(waiting);
      const Span span = {__shfl_sync(ALL_LANES, own.word, lane)};
      const int arcs = min(span.degree() - start, schedule.segment_arcs);
      action(Visit{lowest + lane, hub, span.degree(), start, arcs, span.first(), span.has_leaf()});
    }
  }
};
