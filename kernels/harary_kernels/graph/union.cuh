// Connected signed graphs side by side, as in union.py.
#pragma once
#include "../runtime/common.cuh"

// union.DisjointUnion
struct DisjointUnion {
  int vertices;
  int components;
  const int* starts;
  const int* component;
  const i64* offsets;
  const int* heads;
  const int* edges;
  const int* source;
  const int* target;
  const bool* negative;
};

// The end of `edge` that is not `vertex`.
__device__ inline int across(const DisjointUnion& graph, int edge, int vertex) {
  return graph.source[edge] ^ graph.target[edge] ^ vertex;
}
