// The rounds of __init__.py.
#include "../rounds.cuh"

constexpr int NO_MOVE = -1;

// blocks.Blocks
struct Blocks {
  int number;
  const i64* weights;
  const bool* pinned;
  int* block;
  int* moves;
};

__device__ inline int offer_for(const Csr& csr, const Blocks& blocks, int vertex, u64 key) {
  const u64 word = mix64(mix64(key ^ vertex));
  const i64 first = csr.offsets[vertex], degree = csr.offsets[vertex + 1] - first;
  const i64 arc = first + below(word, degree);
  if (degree && word & 1 && blocks.weights[csr.edges[arc]] > 0) return __ldcg(blocks.block + csr.heads[arc]);
  return below(word << 31, blocks.number);
}

extern "C" __global__ void anneal(Csr csr, int copies, Blocks blocks, const double* temperatures, int rounds,
                                  u64 seed, u32* arrivals) {
  for (int round = 0; round < rounds; ++round) {
    const u64 key = draw(seed, round);
    for_vertices(csr.vertices, [&](int vertex, bool real) {
      const int offer = offer_for(csr, blocks, vertex, key);
      const bool open = real && !blocks.pinned[vertex] && offer != __ldcg(blocks.block + vertex);
      const auto cost = over_arcs<1>(csr, vertex, open, [&](i64* sums, int own, i64 arc) {
        const int other = __ldcg(blocks.block + csr.heads[arc]);
        const int offered = own == vertex ? offer : offer_for(csr, blocks, own, key);
        sums[0] +=
            blocks.weights[csr.edges[arc]] * ((other == __ldcg(blocks.block + own)) - (other == offered));
      });
      const double temperature = temperatures[(i64)round * copies + vertex / (csr.vertices / copies)];
      const bool taken = open && (double)cost.of[0] <= temperature * exponential(mix64(key ^ vertex), 0);
      if (real) blocks.moves[vertex] = taken ? offer : NO_MOVE;
    });
    grid_barrier(arrivals);
    for_vertices(csr.vertices, [&](int vertex, bool real) {
      if (wins(csr, blocks.moves, NO_MOVE, key, vertex, real))
        blocks.block[vertex] = __ldcg(blocks.moves + vertex);
    });
    grid_barrier(arrivals);
  }
}
