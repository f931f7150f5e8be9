// Hangs trees that are given as sets of edges from their roots, by peeling their leaves.
//
// A vertex's *knot* is one word: the sum of its edges' indices, modulo 2^32, above their number. At a leaf
// the sum is the edge to the parent. Each vertex's own thread takes one more off the number, so that exactly
// one thread sees it come down to the last edge, and that thread climbs on.
#pragma once
#include "batch.cuh"

// What an edge adds to the knot at each of its ends.
__device__ inline u64 strand(int edge) { return (u64)edge << 32 | 1; }

// Every knot starts at one, plus its strands.
extern "C" __global__ void hang_trees(DisjointUnion graph, TreeBatch batch, u64* knots, int* parents) {
  const Task task(batch);
  if (task.item >= graph.vertices) return;
  const int root = task.root(graph, graph.component[task.item]);
  if (task.item == root) parents[thread_index()] = ROOT;
  u64 untied = 1;
  for (int vertex = task.item; vertex != root;) {
    const u64 knot = atomicAdd(&task.column(knots)[vertex], -untied) - untied;
    if ((u32)knot != 1) return;
    const int edge = task.column(parents)[vertex] = knot >> 32;
    vertex = across(graph, edge, vertex);
    untied = knot;
  }
}
