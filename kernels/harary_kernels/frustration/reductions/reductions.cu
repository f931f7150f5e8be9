// Dominant edges, and the crossover of two states. Unless a kernel says otherwise, a warp takes a vertex.
#include "../../runtime/common.cuh"
#include "../../graph/connectivity/union_find.cuh"

__device__ inline double warp_total(double value) {
  for (int distance = WARP / 2; distance; distance /= 2) value += __shfl_xor_sync(ALL_LANES, value, distance);
  return value;
}

extern "C" __global__ void mark_dominant(Csr csr, const double* coupling, bool* dominant) {
  const i64 vertex = warp_index();
  if (vertex >= csr.vertices) return;
  int heaviest = -1;
  double most = 0, total = 0;
  const auto offer = [&](double cost, int edge) {
    if (cost > most || (cost == most && edge > heaviest)) heaviest = edge, most = cost;
  };
  for (i64 arc = csr.offsets[vertex] + lane_index(); arc < csr.offsets[vertex + 1]; arc += WARP) {
    const double cost = fabs(coupling[csr.edges[arc]]);
    total += cost;
    offer(cost, csr.edges[arc]);
  }
  for (int distance = WARP / 2; distance; distance /= 2) {
    const double cost = __shfl_xor_sync(ALL_LANES, most, distance);
    offer(cost, __shfl_xor_sync(ALL_LANES, heaviest, distance));
  }
  total = warp_total(total);
  if (lane_index() == 0 && heaviest >= 0 && 2 * most >= total) dominant[heaviest] = true;
}

// `members` are the vertices in the mask `differs`.
extern "C" __global__ void unite_parts(Csr csr, i64 count, const int* members, const bool* differs,
                                       int* parent) {
  if (warp_index() >= count) return;
  const int vertex = members[warp_index()];
  for (i64 arc = csr.offsets[vertex] + lane_index(); arc < csr.offsets[vertex + 1]; arc += WARP)
    if (const int head = csr.heads[arc]; head < vertex && differs[head]) unite(parent, vertex, head);
}

// Adds to `change`, at the root of each part, what its edges to the rest would cost more after a flip.
extern "C" __global__ void price_parts(Csr csr, i64 count, const int* members, const bool* differs,
                                       int* parent, const double* coupling, const bool* camp,
                                       double* change) {
  if (warp_index() >= count) return;
  const int vertex = members[warp_index()];
  double own = 0;
  for (i64 arc = csr.offsets[vertex] + lane_index(); arc < csr.offsets[vertex + 1]; arc += WARP)
    if (const int head = csr.heads[arc]; !differs[head])
      own += (camp[vertex] == camp[head] ? 1 : -1) * coupling[csr.edges[arc]];
  own = warp_total(own);
  if (lane_index() == 0 && own != 0) atomicAdd(change + find_root(parent, vertex), own);
}

// A thread takes a vertex.
extern "C" __global__ void flip_parts(i64 count, const int* members, int* parent, const double* change,
                                      bool* camp) {
  if (thread_index() >= count) return;
  const int vertex = members[thread_index()];
  if (change[find_root(parent, vertex)] <= 0) camp[vertex] = !camp[vertex];
}
