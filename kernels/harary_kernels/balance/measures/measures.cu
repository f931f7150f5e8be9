// Turns a cloud's counts into its measures, in one pass over the edges and one over the vertices.
#include "../../runtime/common.cuh"

// measures.Cloud
struct Cloud {
  const int* states;
  const int* ties;
  const int* majority;
  const int* negative;
};

// measures.Measures
struct Measures {
  double* status;
  double* influence;
  u32* flipped;
  u32* agreement;
  u32* authority;
};

__device__ inline u32 halves_of(const Cloud& cloud, int vertex) {
  return 2 * cloud.majority[vertex] + cloud.ties[vertex];
}

extern "C" __global__ void measure_edges(i64 edges, const int* source, const int* target,
                                         const bool* negative, Cloud cloud, Measures measures,
                                         u64* agreement_at_vertex) {
  const i64 edge = thread_index();
  if (edge >= edges) return;
  const int a = source[edge], b = target[edge], cut = cloud.negative[edge];
  const u32 authority = measures.authority[edge] = halves_of(cloud, a) + halves_of(cloud, b);
  const u64 agreement = measures.agreement[edge] = authority - 2 * cut;
  measures.flipped[edge] = negative[edge] ? cloud.states[a] - cut : cut;
  atomicAdd(agreement_at_vertex + a, agreement);
  atomicAdd(agreement_at_vertex + b, agreement);
}

extern "C" __global__ void measure_vertices(int vertices, const int* degree, const u64* agreement_at_vertex,
                                            Cloud cloud, Measures measures) {
  const i64 vertex = thread_index();
  if (vertex >= vertices) return;
  const i64 states = cloud.states[vertex];
  measures.status[vertex] = (double)halves_of(cloud, vertex) / (double)(2 * states);
  measures.influence[vertex] = (double)agreement_at_vertex[vertex] / (double)(4 * states * degree[vertex]);
}
