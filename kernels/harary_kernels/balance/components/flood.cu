// Finds, for most trees of a batch, the side that holds the largest component of same-side edges.
//
// Each side is flooded from its biggest hub. A vertex is on one side only, so one bit a tree holds both
// floods. A flood wins as soon as it is larger than any component that the other side can hold: the whole of
// that side while the floods still grow, and afterwards its flood or the rest of it. A tree that has no
// winner when its floods stop, or after MAX_ROUNDS, stays undecided.
//
// Floods only grow, so a round may read what the same round wrote; that just gets them there sooner.
#include "../../graph/frontier/frontier.cuh"
#include "../../runtime/bitsets.cuh"

constexpr int MAX_ROUNDS = 40;
constexpr int UNDECIDED = -1;

// components.gpu.Flood
struct Flood {
  int trees;
  int seed_count;
  const int* seeds;
  const u32* side;
  const int* side_sizes;
  u32* reached;
  int* announced;
  int* flooded;
  int* flooded_before;
  u32* active;
  i8* winner;
};

// Counts the vertices that each tree's floods gain, for side 0 and side 1.
struct Gains {
  BlockCounts (&block)[2];
  LaneCounts lane[2];

  __device__ void add(u32 gained, u32 side) {
    lane[0].add(gained & ~side, block[0]);
    lane[1].add(gained & side, block[1]);
  }

  __device__ void add_to(int* flooded) {
#pragma unroll
    for (int side = 0; side < 2; ++side) {
      lane[side].spill(block[side]);
      block[side].add_to(flooded + side * MAX_BATCH);
      block[side].clear();
    }
  }
};

// A hub starts a flood in the trees where no bigger hub is on its side.
__device__ inline void start_floods(const Flood& flood, const Step& step, Gains& gains) {
  const int words = words_for(flood.trees);
  const u32 trees = trees_of_lane(flood.trees);
  for (int rank = warp_index(); rank < flood.seed_count; rank += warp_count()) {
    const int hub = flood.seeds[rank];
    const u32 side = load_word(flood.side, hub, words, trees);
    u32 first = trees;
#pragma unroll 8
    for (int bigger = 0; bigger < rank; ++bigger)
      first &= side ^ load_word(flood.side, flood.seeds[bigger], words, trees);
    if (!__any_sync(ALL_LANES, first)) continue;
    if (first) *word_of(flood.reached, hub, words) = first;
    gains.add(first, side);
    step.announce(hub);
  }
}

// The `open` trees in which a flooded neighbour is on this vertex's `side`.
__device__ inline u32 pull(const Flood& flood, const Step& step, const Visit& visit, Chunk chunk, u32 side,
                           u32 open) {
  constexpr int AT_ONCE = 2;
  const int words = words_for(flood.trees);
  u32 missing = open;
  for (int offset = 0; offset < visit.arcs; offset += WARP) {
    if (offset) chunk = step.chunk(visit, offset);
    for (u32 arcs = chunk.fresh; arcs;) {
      if (!__any_sync(ALL_LANES, missing)) return open;
      u32 offered = 0;
#pragma unroll
      for (int i = 0; i < AT_ONCE; ++i) {
        const bool wanted = arcs && missing;
        const int head = chunk.signed_head_of(arcs ? pop_highest(arcs) : 0) >> 1;
        offered |= load_word(flood.reached, head, words, wanted) &
                   ~(load_word(flood.side, head, words, wanted) ^ side);
      }
      missing &= ~offered;
    }
  }
  return open & ~missing;
}

__device__ inline void spread(const Flood& flood, const Step& step, const Visit& visit, u32 active,
                              Gains& gains) {
  const int words = words_for(flood.trees);
  const u32 before = load_word(flood.reached, visit.vertex, words, active);
  const u32 side = load_word(flood.side, visit.vertex, words, active);
  const Chunk chunk = step.chunk(visit, 0);
  const u32 open = active & ~before;
  u32 gained = pull(flood, step, visit, chunk, side, open);
  if (!__any_sync(ALL_LANES, open & ~gained)) step.finish(visit.vertex);

  // Of a split hub's segments, the first to set a bit counts it, and the first to gain in a round announces.
  u32* word = word_of(flood.reached, visit.vertex, words);
  if (gained && visit.split()) gained &= ~atomicOr(word, gained);
  else if (gained) *word = before | gained;
  if (!__any_sync(ALL_LANES, gained)) return;
  gains.add(gained, side);
  if (visit.split()) {
    const bool first =
        lane_index() == 0 && atomicExch(flood.announced + visit.hub, step.number) != step.number;
    if (!__any_sync(ALL_LANES, first)) return;
  }
  step.announce(visit.vertex, visit.first, visit.degree);
}

// Names the winner of one tree if it has one, and returns whether its floods should go on.
__device__ inline bool judge(const Flood& flood, int vertices, int tree) {
  const int flooded[2] = {flood.flooded[tree], flood.flooded[MAX_BATCH + tree]};
  const int size[2] = {vertices - flood.side_sizes[tree], flood.side_sizes[tree]};
  const bool growing = flooded[0] + flooded[1] > flood.flooded_before[tree];
  flood.flooded_before[tree] = flooded[0] + flooded[1];
  int winner = UNDECIDED;
#pragma unroll
  for (int other = 0; other < 2; ++other)
    if (flooded[1 - other] > (growing ? size[other] : max(flooded[other], size[other] - flooded[other])))
      winner = 1 - other;
  flood.winner[tree] = winner;
  return growing && winner == UNDECIDED;
}

// Ends a round, and returns this lane's trees that are still being flooded. A warp judges each word.
__device__ inline u32 end_round(const Flood& flood, const Step& step, Gains& gains) {
  gains.add_to(flood.flooded);
  grid_barrier(step.frontier.arrivals);
  for (int word = warp_index(); word < WARP; word += warp_count()) {
    const int tree = WARP * word + lane_index();
    const bool open = step.number == 0 ? tree < flood.trees : flood.active[word] >> lane_index() & 1;
    const u32 active = __ballot_sync(ALL_LANES, open && judge(flood, step.schedule.vertices, tree));
    if (lane_index() == 0) flood.active[word] = active;
  }
  grid_barrier(step.frontier.arrivals);
  return flood.active[lane_index()];
}

extern "C" __global__ void __launch_bounds__(BLOCK, 4)
    flood_sides(Schedule schedule, Frontier frontier, Flood flood) {
  __shared__ BlockCounts counts[2];
  counts[0].clear();
  counts[1].clear();
  Gains gains{counts};

  u32 active = 0;
  for (int round = 0; round <= MAX_ROUNDS; ++round) {
    const Step step{schedule, frontier, round};
    if (round == 0) start_floods(flood, step, gains);
    else step.advance([&](const Visit& visit) { spread(flood, step, visit, active, gains); });
    active = end_round(flood, step, gains);
    if (!__any_sync(ALL_LANES, active)) return;
  }
}
