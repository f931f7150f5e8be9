// How a vertex chooses its parent: in each tree, the candidate with the largest hash wins (Alabandi et al.,
// SC 2021).
#pragma once
#include "../../graph/frontier/frontier.cuh"
#include "../../runtime/bitsets.cuh"
#include "parent_hash.cuh"

using Salts = u32[MAX_BATCH];

// Where this lane's tree `bit` is in an array of trees. Lanes never share a bank of shared memory.
__device__ inline u32 slot_of(int bit) { return bit * WARP + lane_index(); }

// For the 32 trees of one lane: those that reach a vertex, and its side in them.
struct Found {
  u32 reached, side;
};

// Of the `trees` in which just two arcs compete, those that the first wins.
__device__ inline u32 duel(u32 first_key, u32 second_key, u32 trees, const Salts& salts) {
  const u32 first = fold(first_key), second = fold(second_key);
  u32 won = 0;
  while (trees) {
    const int bit = pop_highest(trees);
    const u32 salt = salts[slot_of(bit)];
    won |= finish_hash(first ^ salt) > finish_hash(second ^ salt) ? 1u << bit : 0;
  }
  return won;
}

// A warp's contest among the arcs of one visit. Between visits, `best` is all zero.
struct Contest {
  u32 best[MAX_BATCH];
  u8 leader[MAX_BATCH];
  u32 wins[MAX_SEGMENT];

  // Enters one arc in the trees `entered`, and returns those in which it now leads.
  __device__ u32 enter(int arc, u32 arc_key, u32 entered, const Salts& salts) {
    const u32 key = fold(arc_key);
    u32 leading = 0;
    while (entered) {
      const int bit = pop_highest(entered);
      const u32 slot = slot_of(bit), to_beat = best[slot], hash = finish_hash(key ^ salts[slot]);
      best[slot] = max(hash, to_beat);
      if (hash >= to_beat) leader[slot] = arc;
      leading |= hash >= to_beat ? 1u << bit : 0;
    }
    return leading;
  }

  // Ends the contest in the trees `decided`, and adds each to the wins of its leader.
  __device__ void close(u32 decided) {
    __syncwarp();
    while (decided) {
      const int bit = pop_highest(decided);
      atomicAdd(wins + leader[slot_of(bit)], 1u);
      best[slot_of(bit)] = 0;
    }
    __syncwarp();
  }
};

// The final of a split hub, among the leaders of its segments. A claim is hash, arc + 1 and side, from the
// top bit down, so the largest wins and zero means none. A tree reaches a hub once, so claims are never
// cleared.
struct Final {
  u64* claims;  // this lane's first; the next tree's is `words` further on
  int words;

  // Ends the contest of the segment that starts at arc `start`, and files its leaders' claims.
  __device__ void file(Contest& contest, int start, Found found) const {
    while (found.reached) {
      const int bit = pop_highest(found.reached);
      const u32 arc_and_side = (start + contest.leader[slot_of(bit)] + 1) << 1 | (found.side >> bit & 1);
      atomicMax(claims + bit * words, (u64)contest.best[slot_of(bit)] << 32 | arc_and_side);
      contest.best[slot_of(bit)] = 0;
    }
  }

  // All segments of a hub are due together, and the last to arrive sees the claims of the others.
  __device__ static bool last_to_arrive(u32* arrived, u32 others) {
    __threadfence();
    __syncwarp();
    const bool last = lane_index() == 0 && atomicInc(arrived, others) == others;
    if (!__any_sync(ALL_LANES, last)) return false;
    __threadfence();
    return true;
  }

  // Reads the winners in the `open` trees, and counts each for its edge. `edges` starts at the hub's first
  // arc.
  __device__ Found settle(u32 open, const int* edges, int* tree_counts) const {
    constexpr int AT_ONCE = 8;
    Found found = {0, 0};
    for (int base = 0; base < WARP; base += AT_ONCE) {
      u32 winner[AT_ONCE];
      int edge[AT_ONCE];
#pragma unroll
      for (int i = 0; i < AT_ONCE; ++i)
        winner[i] = open >> (base + i) & 1 ? __ldcg(claims + (base + i) * words) : 0;
#pragma unroll
      for (int i = 0; i < AT_ONCE; ++i) edge[i] = winner[i] ? __ldg(edges + (winner[i] >> 1) - 1) : 0;
#pragma unroll
      for (int i = 0; i < AT_ONCE; ++i) {
        if (!winner[i]) continue;
        found = {found.reached | 1u << (base + i), found.side | (winner[i] & 1) << (base + i)};
        atomicAdd(tree_counts + edge[i], 1);
      }
    }
    return found;
  }
};
