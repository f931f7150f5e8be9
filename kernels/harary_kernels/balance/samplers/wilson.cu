// Returns the parents in uniformly random spanning trees, by popping cycles (Wilson, STOC 1996).
//
// Each vertex has an endless stack of random arrows, hashed from its number and the arrows popped so far.
// Cycles among the top arrows are popped until none is left. The tree that remains is the same in whatever
// order they are popped, so many walkers can share a tree and still agree with the CPU's single one.
//
// While a tree is small, walks are long and would all run into each other, so one walker makes the first of
// them. Then a crowd takes over. Each of its walkers owns the vertices of its path, and pops only a cycle
// that it owns. When it meets another's path, it waits if its number is the lower; otherwise it releases its
// path, popping nothing, and leaves it for a later launch.
#include "batch.cuh"

constexpr int LONE_WALKS = 1024;

// A walker that has followed this many arrows stops at its next chance, so that a launch ends within seconds.
constexpr int STEPS_PER_LAUNCH = 1 << 20;

// samplers.wilson.Arrows
struct Arrows {
  const i64* offsets;
  const int* heads;
  const int* edges;
  const int* number_in_component;
};

// The arc of the arrow that is on top of a vertex's stack after `popped` pops.
__device__ inline i64 top_arrow(const Arrows& arrows, u64 key, int vertex, u32 popped) {
  const i64 first = __ldg(arrows.offsets + vertex), stop = __ldg(arrows.offsets + vertex + 1);
  return first +
         below(draw(key, (u64)__ldg(arrows.number_in_component + vertex) << 32 | popped), stop - first);
}

// A vertex's state is one word, so that it changes at once: its arrows popped, above its owner.
constexpr u32 FREE = 0;
constexpr u32 IN_TREE = ~0u;
__device__ inline u64 state_of(u32 popped, u32 owner) { return (u64)popped << 32 | owner; }
__device__ inline u32 popped_of(u64 state) { return state >> 32; }
__device__ inline u32 owner_of(u64 state) { return state; }

extern "C" __global__ void plant_roots(DisjointUnion graph, TreeBatch batch, u64* states, int* parents) {
  const Task task(batch);
  if (task.item >= graph.components) return;
  const int root = task.root(graph, task.item);
  task.column(states)[root] = state_of(0, IN_TREE);
  task.column(parents)[root] = ROOT;
}

// Makes the first walks of each tree, from evenly spaced vertices. A walker pops every arrow that it follows,
// then takes back the last one at each vertex of its loop-erased path. It has a warp to itself, so that it
// waits for no other walker's cache misses. `progress` starts as zero, and keeps each tree's walk and vertex
// between launches.
extern "C" __global__ void walk_alone(int vertices, Arrows arrows, TreeBatch batch, u64* all_states,
                                      int* parents, int* progress, bool* unfinished) {
  const Task task(batch, warp_index());
  if (task.item > 0 || lane_index() > 0) return;
  const auto states = task.column(all_states);
  const u64 key = task.key();
  const int walks = min(vertices, LONE_WALKS);
  int walk = progress[2 * task.tree], vertex = progress[2 * task.tree + 1];
  for (int steps = 0; walk < walks && steps < STEPS_PER_LAUNCH; ++steps) {
    const u64 state = states[vertex];
    const i64 arc = top_arrow(arrows, key, vertex, popped_of(state));
    if (owner_of(state) == FREE) {
      states[vertex] = state_of(popped_of(state) + 1, FREE);
      vertex = __ldg(arrows.heads + arc);
      continue;
    }
    for (vertex = (i64)walk * vertices / walks; owner_of(states[vertex]) == FREE; ++steps) {
      const i64 last_arc = top_arrow(arrows, key, vertex, popped_of(states[vertex]) - 1);
      states[vertex] = state_of(0, IN_TREE);
      task.column(parents)[vertex] = arrows.edges[last_arc];
      vertex = arrows.heads[last_arc];
    }
    vertex = (i64)++walk * vertices / walks;
  }
  progress[2 * task.tree] = walk;
  progress[2 * task.tree + 1] = vertex;
  if (walk < walks) *unfinished = true;
}

// One of a crowd. Each step follows one arrow whatever its job is, which keeps the lanes of a warp together.
struct Walker {
  enum Job { IDLE, WALK, POP, SETTLE, RELEASE };

  const Arrows& arrows;
  const u64 key;
  const Column<volatile u64> states;
  const Column<int> parents;
  const u32 number;
  Job job = IDLE;
  int start = 0, vertex = 0;
  int last = 0;  // where the cycle to pop closes, or the path to settle or release ends

  // Takes the vertex if it is free. Returns the owner that it had.
  __device__ u32 claim(int wanted) const {
    for (;;) {
      const u64 state = states[wanted];
      if (owner_of(state) != FREE) return owner_of(state);
      if (atomicCAS((u64*)&states[wanted], state, state_of(popped_of(state), number)) == state) return FREE;
    }
  }

  __device__ void begin(Job next_job, int from, int until) {
    job = next_job;
    vertex = from;
    last = until;
  }

  __device__ void walk_to(int head) {
    const u32 owner = claim(head);
    if (owner == FREE) vertex = head;
    else if (owner == IN_TREE) begin(SETTLE, start, vertex);
    else if (owner == number) begin(POP, head, head);
    else if (owner < number) begin(RELEASE, start, vertex);
  }

  // Follows the arrow of `vertex`. Returns whether that completed a pop or a settlement.
  __device__ bool step() {
    const u32 popped = popped_of(states[vertex]);
    const i64 arc = top_arrow(arrows, key, vertex, popped);
    const int head = arrows.heads[arc];
    const Job doing = job;
    if (doing == WALK) {
      walk_to(head);
      return false;
    }
    if (doing == POP) {
      states[vertex] = state_of(popped + 1, vertex == last ? number : FREE);
      if (head == last) job = WALK;
    } else {
      states[vertex] = state_of(popped, doing == SETTLE ? IN_TREE : FREE);
      if (doing == SETTLE) parents[vertex] = arrows.edges[arc];
      if (vertex == last) job = IDLE;
    }
    vertex = head;
    return job != doing && doing != RELEASE;
  }
};

// Brings every vertex into each tree, or sets `unfinished`. Each walker starts from a run of the vertices in
// turn.
extern "C" __global__ void walk_in_crowds(int vertices, int walkers, Arrows arrows, TreeBatch batch,
                                          u64* states, int* parents, bool* unfinished) {
  const Task task(batch);
  if (task.item >= walkers) return;
  Walker walker{arrows, task.key(), task.column((volatile u64*)states), task.column(parents),
                (u32)task.item + 1};
  const int stop = vertices * (task.item + 1) / walkers;
  int next = vertices * task.item / walkers;
  bool left_some = false;
  for (u32 steps = 0; walker.job != Walker::IDLE || next < stop; ++steps) {
    if (walker.job == Walker::IDLE) {
      walker.start = walker.vertex = next++;
      const u32 owner = walker.claim(walker.start);
      if (owner == FREE) walker.job = Walker::WALK;
      else left_some |= owner != IN_TREE;
    }
    left_some |= walker.job == Walker::RELEASE;
    if (walker.job != Walker::IDLE && walker.step() && steps > STEPS_PER_LAUNCH) {
      if (walker.job == Walker::WALK) walker.begin(Walker::RELEASE, walker.start, walker.vertex);
      next = stop;
      left_some = true;
    }
  }
  if (left_some) *unfinished = true;
}
