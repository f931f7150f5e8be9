// Sweeps in which all vertices may change their labels at once, under simulated annealing.
//
// Wish. A vertex's best move is to the label, among those at its positive arcs, to which it has the most
// weight; or, if that is below zero and it is not alone, to a random label that is likely to be unused. It
// wishes to move if its urge, the gain plus random noise in proportion to the temperature, is above zero.
//
// Judge. The objective is a sum over edges, so simultaneous moves gain the sum of their own gains and of
// their pairwise interactions. A wish is granted if its urge survives every harmful interaction with a more
// urgent wish. Hence at temperature zero each sweep that moves anything gains, and nothing oscillates. This
// is a cautious form of the afterburner of Jet (Gilbert, Madduri, Boman and Rajamanickam, SISC 2024).
//
// Sleep. `bound` is at least the gain of any move of a vertex; a neighbour's move raises it by twice their
// edge. A vertex whose bound is too low for this sweep's noise is not examined, which changes no result.
//
// Threads take arcs, so hubs need no special care. Each vertex tallies labels in its own hash table, of two
// slots for each of its arcs. Only integer sums and maxima are shared, so thread order does not matter.
#include "level.cuh"

constexpr i64 UNBOUNDED = 1ll << 62;
constexpr int EMPTY = -1;
constexpr u32 OWN_LABEL = 0xffffffffu;

enum Mood : u8 { ASLEEP, AWAKE, WISHING };

struct State {
  int* labels;
  // Per vertex.
  u8* mood;
  i64* bound;
  i64* own;         // the weight to its own label
  u8* accompanied;  // whether a neighbour has that label
  i64* best;        // the most weight to another label
  int* wish;        // the label that it would take; shuffled, until the wishes are made
  i64* urge;
  i64* slack;  // the noise, and then what the judging leaves of the urge
  // Per arc.
  u32* slot;  // where in its tail's table the head's label is, or OWN_LABEL
  // Per slot.
  int* slot_label;   // EMPTY between sweeps
  i64* slot_weight;  // 0 between sweeps
  // Per sweep.
  bool* any_wish;
  // Once.
  bool* converged;
  u32* barrier;
};

__device__ inline u64 luck_of(u64 key, int vertex) { return mix64(key ^ vertex); }

// XOR with these bits puts labels in a random order, and a second XOR gives them back.
__device__ inline int shuffle_of(u64 key, int vertex) { return luck_of(key, vertex) >> 33; }

// At least -temperature, above zero half of the time, and half as likely for each further temperature.
__device__ inline i64 noise_of(u64 luck, i64 temperature) {
  const int whole = __ffs((u32)luck | 1 << 15) - 2;
  return temperature * (whole * 256 + (int)(luck >> 16 & 255)) >> 8;
}

// Calls `visit(arc, tail)` for each arc whose tail's mood is at least `mood`, then waits for all threads.
template <typename Visit>
__device__ inline void for_arcs(const Level& level, const State& state, Mood mood, Visit visit) {
  for (i64 arc = thread_index(); arc < level.arcs; arc += thread_count()) {
    const int tail = level.tails[arc];
    if (state.mood[tail] >= mood) visit(arc, tail);
  }
  grid_barrier(state.barrier);
}

template <typename Visit>
__device__ inline void for_vertices(const Level& level, const State& state, Visit visit) {
  for (i64 vertex = thread_index(); vertex < level.vertices; vertex += thread_count()) visit((int)vertex);
  grid_barrier(state.barrier);
}

__device__ inline void wake(const State& state, int vertex, i64 noise) {
  const bool awake = state.bound[vertex] + noise > 0;
  state.mood[vertex] = awake ? AWAKE : ASLEEP;
  if (!awake) return;
  state.own[vertex] = 0;
  state.accompanied[vertex] = false;
  state.best[vertex] = -UNBOUNDED;
  state.wish[vertex] = 0;
  state.slack[vertex] = noise;
}

__device__ inline void tally(const Level& level, const State& state, i64 arc, int tail) {
  const int label = state.labels[level.heads[arc]];
  if (label == state.labels[tail]) {
    add_to(state.own + tail, level.weights[arc]);
    state.accompanied[tail] = true;
    state.slot[arc] = OWN_LABEL;
    return;
  }
  const i64 table = 2 * level.offsets[tail];
  const u32 size = 2 * level.offsets[tail + 1] - table;
  u32 slot = __umulhi(label * 0x9E3779B1u, size);
  for (;; slot = slot + 1 == size ? 0 : slot + 1) {
    const int found = atomicCAS(state.slot_label + table + slot, EMPTY, label);
    if (found == EMPTY || found == label) break;
  }
  add_to(state.slot_weight + table + slot, level.weights[arc]);
  state.slot[arc] = slot;
}

// The slot of the label that `arc` leads to, or -1 if that is its tail's own.
__device__ inline i64 slot_of(const Level& level, const State& state, i64 arc, int tail) {
  const u32 slot = state.slot[arc];
  return slot == OWN_LABEL ? -1 : 2 * level.offsets[tail] + slot;
}

__device__ inline void raise_best(const Level& level, const State& state, i64 arc, int tail) {
  const i64 slot = slot_of(level, state, arc, tail);
  if (slot < 0 || level.weights[arc] <= 0) return;
  const i64 weight = state.slot_weight[slot];
  if (weight > state.best[tail]) atomicMax(state.best + tail, weight);
}

__device__ inline void break_tie(const Level& level, const State& state, i64 arc, int tail, u64 key) {
  const i64 slot = slot_of(level, state, arc, tail);
  if (slot < 0 || level.weights[arc] <= 0 || state.slot_weight[slot] != state.best[tail]) return;
  atomicMax(state.wish + tail, state.slot_label[slot] ^ shuffle_of(key, tail));
}

__device__ inline bool make_wish(const Level& level, const State& state, int vertex, u64 key) {
  if (state.mood[vertex] == ASLEEP) return false;
  const i64 own = state.own[vertex], best = state.best[vertex];
  state.bound[vertex] = max(best, 0ll) - own;
  const bool leaves = best < 0 && state.accompanied[vertex];
  const i64 urge = (leaves ? 0 : best) - own + state.slack[vertex];
  if (urge <= 0) return false;
  const int unused = level.vertices + below(luck_of(key, vertex), level.vertices);
  state.wish[vertex] = leaves ? unused : state.wish[vertex] ^ shuffle_of(key, vertex);
  state.urge[vertex] = urge;
  state.mood[vertex] = WISHING;
  return true;
}

// The gain is counted afresh, because a neighbour may hold the label that was taken to be unused.
__device__ inline void judge(const Level& level, const State& state, i64 arc, int tail) {
  const int head = level.heads[arc], from = state.labels[tail], to = state.wish[tail];
  const i64 weight = level.weights[arc], urge = state.urge[tail];
  i64 change = weight * gain_alone(from, to, state.labels[head]);
  if (state.mood[head] == WISHING && (state.urge[head] > urge || (state.urge[head] == urge && head < tail)))
    change += min(0ll, weight * interaction(from, to, state.labels[head], state.wish[head]));
  if (change) add_to(state.slack + tail, change);
}

__device__ inline void empty_slot(const Level& level, const State& state, i64 arc, int tail) {
  const i64 slot = slot_of(level, state, arc, tail);
  if (slot < 0) return;
  state.slot_label[slot] = EMPTY;
  state.slot_weight[slot] = 0;
}

// A mover's first arc moves it. Only a vertex with arcs can have a wish.
__device__ inline void move_if_granted(const Level& level, const State& state, i64 arc, int tail) {
  if (state.mood[tail] != WISHING || state.slack[tail] <= 0) return;
  add_to(state.bound + level.heads[arc], 2 * max(level.weights[arc], -level.weights[arc]));
  if (arc != level.offsets[tail]) return;
  state.labels[tail] = state.wish[tail];
  add_to(state.bound + tail, UNBOUNDED);
}

extern "C" __global__ void move_vertices(Level level, State state, int sweeps, const i64* temperatures,
                                         u64 seed, i64 first_sweep) {
  for (int sweep = 0; sweep < sweeps; sweep++) {
    const u64 key = draw(seed, first_sweep + sweep);
    const i64 temperature = temperatures[sweep];
    for_vertices(level, state,
                 [&](int vertex) { wake(state, vertex, noise_of(luck_of(key, vertex), temperature)); });
    for_arcs(level, state, AWAKE, [&](i64 arc, int tail) { tally(level, state, arc, tail); });
    for_arcs(level, state, AWAKE, [&](i64 arc, int tail) { raise_best(level, state, arc, tail); });
    for_arcs(level, state, AWAKE, [&](i64 arc, int tail) { break_tie(level, state, arc, tail, key); });
    for_vertices(level, state, [&](int vertex) {
      if (make_wish(level, state, vertex, key)) state.any_wish[sweep] = true;
    });
    if (temperature == 0 && !state.any_wish[sweep]) {
      if (thread_index() == 0) *state.converged = true;
      return;
    }
    for_arcs(level, state, WISHING, [&](i64 arc, int tail) { judge(level, state, arc, tail); });
    for_arcs(level, state, AWAKE, [&](i64 arc, int tail) {
      empty_slot(level, state, arc, tail);
      move_if_granted(level, state, arc, tail);
    });
  }
}
