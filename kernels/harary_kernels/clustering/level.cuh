// What the clustering kernels share: the graph, and the arithmetic of moving a vertex.
#pragma once
#include "../runtime/common.cuh"

// level.Level
struct Level {
  int vertices;
  i64 arcs;
  const i64* offsets;
  const int* tails;
  const int* heads;
  const i64* weights;
};

__device__ inline void add_to(i64* total, i64 amount) { atomicAdd((u64*)total, (u64)amount); }

// Whether `arc` is a positive edge inside a cluster, from its smaller end.
__device__ inline bool bonds_once(const Level& level, const int* labels, i64 arc) {
  const int tail = level.tails[arc], head = level.heads[arc];
  return tail < head && level.weights[arc] > 0 && labels[tail] == labels[head];
}

// What a move at one end of an edge gains if the other end stays, per unit weight.
__device__ inline int gain_alone(int from, int to, int other) { return (to == other) - (from == other); }

// What two moves at the ends of an edge gain together beyond what each gains alone, per unit weight.
__device__ inline int interaction(int from, int to, int other_from, int other_to) {
  return gain_alone(from, to, other_to) - gain_alone(from, to, other_from);
}
