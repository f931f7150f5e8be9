// The rounds of __init__.py. Barriers part the steps of a round, and each reads only what earlier ones wrote.
#include "../rounds.cuh"

// subgraph.Subgraph
struct Subgraph {
  const i8* signs;
  const int* weight;
  int* camp;
  int* links;
  int* linked;
  int* worth;
  int* moves;
  int* upcoming;
};

__device__ inline void tell_neighbours(const Csr& csr, const Subgraph& state, int vertex, bool changed) {
  over_arcs<1>(csr, vertex, changed, [&](i64*, int own, i64 arc) {
    atomicAdd(state.links + csr.heads[arc], __ldcg(state.upcoming + own) ? 1 : -1);
    atomicXor(state.linked + csr.heads[arc], own);
  });
}

__device__ inline void choose_move(const Csr& csr, const Subgraph& state, int vertex, bool real,
                                   float temperature, u64 key) {
  const bool open = real && !__ldcg(state.camp + vertex) && __ldcg(state.links + vertex);
  // The worth of the neighbours that want it in camp +1, of those that want -1, and the weight that it
  // adopts.
  const auto sums = over_arcs<3>(csr, vertex, open, [&](i64* sums, int, i64 arc) {
    const int head = csr.heads[arc], wanted = __ldcg(state.camp + head) * state.signs[arc];
    const int amount = wanted || !__ldcg(state.links + head) ? __ldcg(state.worth + head) : 0;
    sums[0] += wanted > 0 ? amount : 0, sums[1] += wanted < 0 ? amount : 0, sums[2] += wanted ? 0 : amount;
  });
  if (!real) return;
  const u64 word = mix64(key ^ vertex);
  const int camp = sums.of[0] != sums.of[1] ? (sums.of[0] > sums.of[1] ? 1 : -1) : word >> 63 ? 1 : -1;
  const i64 cost = min(sums.of[0], sums.of[1]) - sums.of[2] - state.weight[vertex];
  state.moves[vertex] = open && (float)cost <= temperature * exponential(word, 0) ? camp : 0;
}

extern "C" __global__ void anneal(Csr csr, Subgraph state, const float* temperatures, int rounds, u64 seed,
                                  u32* arrivals) {
  for_vertices(csr.vertices, [&](int vertex, bool real) {
    if (real) state.upcoming[vertex] = state.camp[vertex], state.worth[vertex] = state.weight[vertex];
  });
  grid_barrier(arrivals);
  for_vertices(csr.vertices, [&](int vertex, bool real) {
    tell_neighbours(csr, state, vertex, real && __ldcg(state.upcoming + vertex));
  });
  for (int round = 0; round < rounds; ++round) {
    const u64 key = draw(seed, round);
    grid_barrier(arrivals);
    for (i64 vertex = thread_index(); vertex < csr.vertices; vertex += thread_count())
      if (__ldcg(state.camp + vertex) && __ldcg(state.links + vertex) == 1)
        atomicAdd(state.worth + __ldcg(state.linked + vertex), state.weight[vertex]);
    grid_barrier(arrivals);
    for_vertices(csr.vertices, [&](int vertex, bool real) {
      choose_move(csr, state, vertex, real, temperatures[round], key);
    });
    grid_barrier(arrivals);
    for_vertices(csr.vertices, [&](int vertex, bool real) {
      const bool won = wins(csr, state.moves, 0, key, vertex, real);
      over_arcs<1>(csr, vertex, won, [&](i64*, int own, i64 arc) {
        if (__ldcg(state.camp + csr.heads[arc]) * state.signs[arc] == -__ldcg(state.moves + own))
          state.upcoming[csr.heads[arc]] = 0;
      });
      if (won) state.upcoming[vertex] = __ldcg(state.moves + vertex);
      else if (real && round > 0 && !__ldcg(state.links + vertex)) state.upcoming[vertex] = 0;
    });
    grid_barrier(arrivals);
    for_vertices(csr.vertices, [&](int vertex, bool real) {
      const bool changed = real && __ldcg(state.upcoming + vertex) != __ldcg(state.camp + vertex);
      tell_neighbours(csr, state, vertex, changed);
      if (changed) state.camp[vertex] = __ldcg(state.upcoming + vertex);
      if (real) state.worth[vertex] = state.weight[vertex];
    });
  }
}
