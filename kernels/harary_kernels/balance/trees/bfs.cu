// Grows up to 1,024 of graphB+'s BFS trees at once. Returns each vertex's side in each tree (the parity of
// the negative edges on its path from the root), each tree's depth, and for each edge the trees that hold it.
//
// It is a multi-source BFS (Then et al., VLDB 2014) that pulls, with the whole level loop in one kernel.
//
// `seen` has two planes, written in alternate levels, so that a level reads only what earlier levels wrote. A
// plane may hold bits from older levels too. They do no harm: if a neighbour was reached two or more levels
// ago, then this vertex has been reached as well, and the tree is no longer open here.
//
// The search runs on the graph without its leaves. A leaf's edge is in every tree, and its side follows from
// that of its only neighbour, its *anchor*. A tree whose root is a leaf grows from the anchor, one level
// ahead.
#include "contest.cuh"

// trees.gpu.Search
struct Search {
  int trees;
  int words;
  u32 first_tree;
  u32 key;
  int last_level;
  const int* roots;
  const int* arc_edges;
  u32* seen_even;
  u32* seen_odd;
  u32* side;
  u64* claims;
  u32* arrived;
  u32* growing;
  int* depths;
  int* tree_counts;
};

constexpr int NO_ANCHOR = -1;

// The signed head of a leaf's only arc. A leaf is what has no arc in the core, and no leaf of its own.
__device__ inline int signed_anchor(const Schedule& core, int vertex) {
  const Span span = Span::of(core.spans, vertex);
  return span.degree() || span.has_leaf() ? NO_ANCHOR : core.signed_heads[span.first()];
}

__device__ inline bool starts_ahead(const Schedule& core, const Search& search, int tree) {
  return signed_anchor(core, search.roots[tree]) != NO_ANCHOR;
}

struct Level {
  const Search& search;
  const Step step;
  const Salts& salts;
  Contest& contest;
  const int words = search.words;
  const u32 trees = trees_of_lane(search.trees);

  __device__ u32* seen(int level) const { return level & 1 ? search.seen_odd : search.seen_even; }

  // What graphB+ hashes for an arc: the parent, the parity of its depth, and the child.
  __device__ u32 arc_key(const Visit& visit, int signed_head) const {
    return ((u32)(signed_head >> 1) << 2 | 2 | ((step.number - 1) & 1)) ^ visit.vertex;
  }

  // What a neighbour could pass on: its trees, and its side in them.
  __device__ Found offer(int signed_head, bool wanted) const {
    return {load_word(seen(step.number - 1), signed_head >> 1, words, wanted),
            load_word(search.side, signed_head >> 1, words, wanted)};
  }

  // Most visits to a light vertex have one or two fresh arcs, and those need no contest.
  __device__ Found take_two_offers(const Visit& visit, const Chunk& chunk, u32 open) const {
    const int low = __ffs(chunk.fresh) - 1, high = 31 - __clz(chunk.fresh);
    const int a = chunk.signed_head_of(low), b = chunk.signed_head_of(high);
    const Found from_a = offer(a, open && chunk.fresh), from_b = offer(b, open && low != high);
    const u32 both = from_a.reached & from_b.reached & open;
    const u32 by_a =
        (from_a.reached & open & ~both) | duel(arc_key(visit, a), arc_key(visit, b), both, salts);
    const u32 by_b = from_b.reached & open & ~by_a;
    const u32 wins_a = warp_sum(__popc(by_a)), wins_b = warp_sum(__popc(by_b));
    contest.wins[lane_index()] = lane_index() == low ? wins_a : lane_index() == high ? wins_b : 0;
    return {by_a | by_b, (by_a & (from_a.side ^ -(a & 1))) | (by_b & (from_b.side ^ -(b & 1)))};
  }

  // Takes the offers of the visit's arcs from `offset` on, loading each while the one before it competes.
  __device__ void take_offers(const Visit& visit, int offset, u32 open, Found& found, u32& contested) const {
    const Chunk chunk = step.chunk(visit, offset);
    if (visit.degree <= WARP && __popc(chunk.fresh) <= 2) {
      found = take_two_offers(visit, chunk, open);
      return;
    }
    if (chunk.fresh >> lane_index() & 1) {
      prefetch_row(seen(step.number - 1), chunk.signed_head >> 1, words);
      prefetch_row(search.side, chunk.signed_head >> 1, words);
    }
    Found next = offer(chunk.signed_head_of(31 - __clz(chunk.fresh)), open && chunk.fresh);
    contested = open;
    contest.wins[offset + lane_index()] = 0;
    for (u32 arcs = chunk.fresh; arcs;) {
      const int arc = pop_highest(arcs), signed_head = chunk.signed_head_of(arc);
      const u32 offered = next.reached & open, side = next.side ^ -(signed_head & 1);
      next = offer(chunk.signed_head_of(31 - __clz(arcs)), open && arcs);
      // Shuffled rather than added up, or the compiler works it out again inside the contest's loop.
      const int arc_in_visit = __shfl_sync(ALL_LANES, offset + lane_index(), arc);
      const u32 taken = contest.enter(arc_in_visit, arc_key(visit, signed_head), offered, salts);
      found = {found.reached | offered, (found.side & ~taken) | (side & taken)};
    }
  }

  // Returns the trees that reach the vertex at this level.
  __device__ u32 visit(const Visit& visit) const {
    const int lane = lane_index(), *edges = search.arc_edges + visit.first;
    const int last_gain = step.frontier.gained[visit.vertex];  // a stamp has the parity of its level
    const u32 open = trees & ~load_word(seen(last_gain), visit.vertex, words, trees);
    int edge = lane < visit.arcs ? __ldg(edges + lane) : 0;

    Found found = {0, 0};
    u32 contested = 0;
    for (int offset = 0; offset < visit.arcs; offset += WARP)
      take_offers(visit, offset, open, found, contested);
    if (visit.split()) {
      const Final final = {search.claims + (i64)visit.hub * WARP * words + lane, words};
      final.file(contest, visit.start, found);
      if (!Final::last_to_arrive(search.arrived + visit.hub, (visit.degree - 1) / step.schedule.segment_arcs))
        return 0;
      found = final.settle(open, edges, search.tree_counts);
    }
    if (!__any_sync(ALL_LANES, found.reached)) return 0;

    if (trees) *word_of(seen(step.number), visit.vertex, words) = (trees & ~open) | found.reached;
    if (found.side) atomicOr(word_of(search.side, visit.vertex, words), found.side);
    if (!__any_sync(ALL_LANES, open & ~found.reached)) step.finish(visit.vertex);
    step.announce(visit.vertex, visit.first, visit.degree);
    if (visit.split()) return found.reached;

    contest.close(found.reached & contested);
    for (int arc = lane; arc < visit.arcs; arc += WARP) {
      if (arc >= WARP) edge = __ldg(edges + arc);
      if (contest.wins[arc]) atomicAdd(search.tree_counts + edge, (int)contest.wins[arc]);
    }
    return found.reached;
  }
};

// The hash takes the parity of the parent's depth, so a tree that is a level ahead flips that bit of its
// salt.
__device__ inline void make_salts(const Schedule& core, const Search& search, Salts& salts) {
  for (int tree = threadIdx.x; tree < search.trees; tree += BLOCK) {
    const u32 salt = tree_salt(search.first_tree + tree);
    salts[tree % WARP * WARP + tree / WARP] = fold(salt ^ search.key ^ starts_ahead(core, search, tree));
  }
}

__device__ inline void plant_roots(const Search& search, const Step& step) {
  for (int tree = blockIdx.x + gridDim.x * warp_in_block(); tree < search.trees; tree += warp_count()) {
    const int root = search.roots[tree], anchor = signed_anchor(step.schedule, root);
    const int start = anchor == NO_ANCHOR ? root : anchor >> 1;
    const i64 word = (i64)start * search.words + tree / WARP;
    const u32 bit = 1u << tree % WARP;
    if (lane_index() == 0) {
      atomicOr(search.seen_even + word, bit);
      if (anchor != NO_ANCHOR && anchor & 1) atomicOr(search.side + word, bit);
      if (Span::of(step.schedule.spans, start).has_leaf()) atomicOr(search.growing + WARP + tree / WARP, bit);
    }
    step.announce(start);
  }
}

// Ends a level, in which this lane saw the trees `grown` grow. Returns whether any tree grew anywhere.
// Three rows of `growing` rotate: one is being filled, one read and one cleared.
__device__ inline bool end_level(const Search& search, const Frontier& frontier, int level, u32 grown) {
  __shared__ u32 grown_in_block[WARP];
  const int lane = lane_index();
  u32* growing = search.growing + level % 3 * WARP + lane;
  if (threadIdx.x < WARP) grown_in_block[lane] = 0;
  __syncthreads();
  if (grown) atomicOr(grown_in_block + lane, grown);
  __syncthreads();
  if (threadIdx.x < WARP && grown_in_block[lane]) atomicOr(growing, grown_in_block[lane]);
  grid_barrier(frontier.arrivals);
  const u32 all_grown = *growing;
  if (blockIdx.x == 0) {
    for (int bit = threadIdx.x / WARP; bit < WARP; bit += WARPS_PER_BLOCK)
      if (all_grown >> bit & 1) search.depths[WARP * lane + bit] = level;
    if (threadIdx.x < WARP) search.growing[(level + 2) % 3 * WARP + lane] = 0;
  }
  return __any_sync(ALL_LANES, all_grown);
}

extern "C" __global__ void __launch_bounds__(BLOCK, 4)
    grow_trees(Schedule schedule, Frontier frontier, Search search) {
  __shared__ Salts salts;
  __shared__ Contest contests[WARPS_PER_BLOCK];
  Contest& contest = contests[warp_in_block()];
  for (int bit = 0; bit < WARP; ++bit) contest.best[slot_of(bit)] = 0;
  make_salts(schedule, search, salts);
  plant_roots(search, Step{schedule, frontier, 0});
  grid_barrier(frontier.arrivals);

  u32 at_anchors = 0;  // the trees that reached an anchor in the last level, and so reach a leaf in this one
  for (int number = 1; number <= search.last_level; ++number) {
    const Level level{search, Step{schedule, frontier, number}, salts, contest};
    u32 grown = at_anchors;
    at_anchors = 0;
    level.step.advance([&](const Visit& visit) {
      const u32 reached = level.visit(visit);
      grown |= reached;
      at_anchors |= visit.has_leaf ? reached : 0;
    });
    if (!end_level(search, frontier, number, grown)) return;
  }
}

// Completes the trees: a warp for each leaf, and a thread for each tree.
extern "C" __global__ void attach_leaves(Schedule core, Search search, int count, const int* leaves) {
  if (thread_index() < search.trees)
    search.depths[thread_index()] += starts_ahead(core, search, thread_index());
  if (warp_index() >= count || lane_index() >= search.words) return;
  const int leaf = leaves[warp_index()], anchor = signed_anchor(core, leaf);
  const u32 flipped = anchor & 1 ? trees_of_lane(search.trees) : 0;
  *word_of(search.side, leaf, search.words) = *word_of(search.side, anchor >> 1, search.words) ^ flipped;
  if (lane_index() == 0)
    search.tree_counts[search.arc_edges[Span::of(core.spans, leaf).first()]] += search.trees;
}
