// Cheap negative cycles through seed edges. A warp takes a seed, and scans 32 arcs of a node at a time. Lanes
// queue their nodes, and lower the bound, in the order of their arcs, so cpu.py finds the same cycles.
#include "../searches.cuh"

constexpr int UNIT = 4096, SHORT = UNIT - 2, FAR = 2 * UNIT, MIN_REACH = 500, NONE = -1;
constexpr int BUCKET_WORDS = UNIT / WARP;
constexpr u32 ON_WALK = 1u << 31;

struct Cover {
  const i64* offsets;
  const int* heads;
  u16* lengths;
  const int* edges;
  const i64* arcs;
};

extern "C" __global__ void set_lengths(Cover cover, const double* pressure, int toll, i64 count,
                                       const int* edges) {
  if (thread_index() >= count) return;
  const i64 edge = edges[thread_index()];
  const int length = min(max(pressure[edge], 0.0) * UNIT + 0.5 + toll, (double)UNIT);
  cover.lengths[cover.arcs[2 * edge]] = cover.lengths[cover.arcs[2 * edge + 1]] = length;
}

// The waves share one list of entries. `tag` is 2 * node + side.
struct Entry {
  u32 tag;
  int edge, parent, next, slot;
};

struct Bucket {
  int first, last;
};

// The entry that a wave would take next, which is the first of the bucket `top`.
struct Front {
  int side, top, entry, scanned;
  Entry item;
  i64 arc, end;

  __device__ i64 due() const { return scanned + end - arc; }
};

// The table holds a node's distance in each wave, in 16 bits.
__device__ inline int distance_in(u32 distances, int side) { return distances >> 16 * side & 0xffff; }

struct Search {
  const Cover& cover;
  const Visited& visited;
  u32* filled;      // (side, BUCKET_WORDS) in shared memory: a bit for each bucket that has entries
  Bucket* buckets;  // (side, UNIT)
  Entry* entries;
  int limit, reach;
  int bound = limit, made = 0, meeting = NONE;  // the latter is the entry that reached the other wave

  __device__ u32 distances_at(u32 slot) const {
    return visited.holds(slot) ? visited.value(slot) : FAR << 16 | FAR;
  }

  // The lanes that `want` to put their distinct nodes last in their buckets.
  __device__ void queue(bool want, int side, int node, u32 slot, u32 distances, int length, int edge,
                        int parent) {
    const u32 lanes = __ballot_sync(ALL_LANES, want);
    if (!lanes) return;
    const auto entry_of = [&](int lane) { return made + __popc(lanes & ((1u << lane) - 1)); };
    slot =
        visited.set_together(want, slot, node, (distances & 0xffff0000u >> 16 * side) | length << 16 * side);
    const u32 peers = __match_any_sync(ALL_LANES, want ? length : NONE), later = peers >> lane_index() >> 1;
    const int entry = entry_of(lane_index()), bucket = side * UNIT + length;
    if (want)
      entries[entry] = {2u * node + side, edge, parent, later ? entry_of(lane_index() + __ffs(later)) : NONE,
                        (int)slot};
    if (want && !(peers & lanes_below())) {
      const u32 bit = 1u << bucket % WARP;
      if (atomicOr(filled + bucket / WARP, bit) & bit) entries[buckets[bucket].last].next = entry;
      else buckets[bucket].first = entry;
      buckets[bucket].last = entry_of(WARP - 1 - __clz(peers));
    }
    made += __popc(lanes);
    __syncwarp();
  }

  __device__ Front start(int side, int node, int seed) {
    const u32 slot = visited.find(node);
    queue(lane_index() == 0, side, node, slot, distances_at(slot), 0, seed, NONE);
    Front front{side};
    advance(front);
    return front;
  }

  // No bucket below `top` has entries. If none has, `top` becomes UNIT.
  __device__ void advance(Front& front) const {
    for (int first = front.top / WARP; first < BUCKET_WORDS; first += WARP) {
      const int index = first + lane_index();
      const u32 word = index < BUCKET_WORDS ? filled[front.side * BUCKET_WORDS + index] : 0;
      if (const u32 lanes = __ballot_sync(ALL_LANES, word)) {
        front.top = __shfl_sync(ALL_LANES, index * WARP + __ffs(word) - 1, __ffs(lanes) - 1);
        front.entry = buckets[front.side * UNIT + front.top].first;
        front.item = entries[front.entry];
        front.arc = cover.offsets[front.item.tag / 4], front.end = cover.offsets[front.item.tag / 4 + 1];
        return;
      }
    }
    front.top = UNIT;
  }

  __device__ void pop(const Front& front) const {
    const int bucket = front.side * UNIT + front.top;
    __syncwarp();
    if (lane_index() == 0) {
      buckets[bucket].first = front.item.next;
      if (front.item.next == NONE) filled[bucket / WARP] &= ~(1u << bucket % WARP);
    }
    __syncwarp();
  }

  __device__ void scan(const Front& own, const Front& other) {
    for (i64 run = own.arc; run < own.end; run += WARP) {
      const i64 arc = min(run + lane_index(), own.end - 1);
      const int length = own.top + cover.lengths[arc], edge = cover.edges[arc];
      const int head = cover.heads[arc] ^ (own.item.tag / 2 & 1);
      const bool near = run + lane_index() < own.end && length < bound;
      const u32 slot = near ? visited.find(head) : 0, distances = near ? distances_at(slot) : 0;
      const int total = length + distance_in(distances, other.side), least = min(total, length + other.top);
      bool want = least < bound && length < distance_in(distances, own.side);
      for (int met = -1;
           const u32 lanes = __ballot_sync(ALL_LANES, want && total < bound && lane_index() > met);) {
        met = __ffs(lanes) - 1;
        const int found = __shfl_sync(ALL_LANES, total, met);
        bound = found - (limit - found) / 2;
        reach = min(reach, 2 * (own.scanned + other.scanned) + MIN_REACH);
        meeting = made + __popc(__ballot_sync(ALL_LANES, want && lane_index() < met));
        want &= lane_index() <= met || least < bound;
      }
      queue(want, own.side, head, slot, distances, length, edge, own.entry);
    }
  }

  // Returns the work. The wave that would have scanned less takes the next step.
  __device__ int meet(Front own, Front other) {
    while (own.top + other.top < bound) {
      if (other.due() < own.due() + own.side) exchange(own, other);
      if (own.due() + other.scanned > reach) return reach;
      pop(own);
      if (distance_in(visited.value(own.item.slot), own.side) >= own.top) {
        own.scanned = own.due();
        scan(own, other);
      }
      advance(own);
    }
    return own.scanned + other.scanned;
  }

  // The entry by which the other wave had last reached the node of `meeting`.
  __device__ int opposite() const {
    const u32 tag = entries[meeting].tag ^ 1;
    for (int last = meeting - 1;; last -= WARP)
      if (const u32 lanes = __ballot_sync(ALL_LANES, entries[max(last - lane_index(), 0)].tag == tag))
        return last - (__ffs(lanes) - 1);
  }

  // For one lane: puts the first negative cycle on the walk through both entries in `row`, and returns its
  // size.
  __device__ int trace(int of_first, int of_second, int* row) const {
    int size = 0;
    for (int entry = of_first; entries[entry].parent != NONE; entry = entries[entry].parent)
      row[size++] = entry;
    for (int step = 0; step < size / 2; step++) exchange(row[step], row[size - 1 - step]);
    const int outward = size;
    for (int entry = of_second; entry != NONE; entry = entries[entry].parent) row[size++] = entry;
    for (int step = 0; step < size; step++) {
      const Entry item = entries[row[step]], left = step < outward ? entries[item.parent] : item;
      if (const u32 twin = distances_at(visited.find(left.tag / 2 ^ 1)); twin & ON_WALK) {
        const int first = twin - ON_WALK;
        for (int each = first; each < step; each++) row[each - first] = row[each];
        return step - first;
      }
      visited.set(left.slot, left.tag / 2, ON_WALK | step);
      row[step] = item.edge;
    }
    return size;
  }
};

extern "C" __global__ void find_cycles(Cover cover, Searches batch, WarpMemory memory) {
  __shared__ u32 filled_by_warp[WARPS_PER_BLOCK][2 * BUCKET_WORDS];
  u32* filled = filled_by_warp[threadIdx.x / WARP];
  for_each_seed(batch, memory, [&](int seed, const Visited& visited, int* scratch, int* row) {
    const i64 up = cover.arcs[2 * (i64)seed], down = cover.arcs[2 * (i64)seed + 1];
    const int limit = SHORT - cover.lengths[up];
    if (limit <= 0) return Outcome{0, 0};
    for (int word = lane_index(); word < 2 * BUCKET_WORDS; word += WARP) filled[word] = 0;
    __syncwarp();
    Bucket* buckets = (Bucket*)scratch;
    Search search{cover, visited, filled, buckets, (Entry*)(buckets + 2 * UNIT), limit, batch.reach};
    const Front first = search.start(0, cover.heads[down] ^ 1, seed);
    const int work = search.meet(first, search.start(1, cover.heads[up] & ~1, seed));
    int size = work == batch.reach ? GAVE_UP : 0;
    if (search.meeting != NONE) {
      int of_first = search.meeting, of_second = search.opposite();
      if (search.entries[of_first].tag % 2) exchange(of_first, of_second);
      if (lane_index() == 0) size = search.trace(of_first, of_second, row);
    }
    visited.forget(search.entries, search.made);
    return Outcome{size, work};
  });
}
