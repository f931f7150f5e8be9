// The baseline of matching.py: the greedy rule, with one thread scanning each free vertex in every round.
#include "../kernels/harary_kernels/runtime/common.cuh"

constexpr int FREE = -1;

__device__ inline u32 tie_hash(u64 seed, int a, int b) {
  return draw(seed, (u64)min(a, b) << 32 | max(a, b)) >> 32;
}

// Heads ascend, so of two equal hashes the smaller neighbour stays.
extern "C" __global__ void choose(Csr graph, const double* __restrict__ arc_weight, u64 seed,
                                  const int* __restrict__ mate, int* __restrict__ choice) {
  const i64 vertex = thread_index();
  if (vertex >= graph.vertices || mate[vertex] != FREE) return;
  int best = FREE;
  double heaviest = 0;
  for (i64 arc = graph.offsets[vertex], end = graph.offsets[vertex + 1]; arc < end; arc++) {
    const double weight = arc_weight[arc];
    const int head = graph.heads[arc];
    if (weight <= 0 || weight < heaviest || mate[head] != FREE) continue;
    if (weight == heaviest && tie_hash(seed, vertex, head) <= tie_hash(seed, vertex, best)) continue;
    best = head;
    heaviest = weight;
  }
  choice[vertex] = best;
}

extern "C" __global__ void pair_up(int vertices, const int* choice, int* mate, bool* any_pair) {
  const i64 vertex = thread_index();
  if (vertex >= vertices || mate[vertex] != FREE) return;
  if (choice[vertex] == FREE || choice[choice[vertex]] != vertex) return;
  mate[vertex] = choice[vertex];
  *any_pair = true;
}
