// Returns the parents in the trees that have the batch's numbers in a decision diagram: see exhaustive.py.
// Knots start with all edges of the graph. A thread takes out those that one tree of one component leaves
// out.
#include "hang.cuh"

constexpr int LEAF = -1;

// samplers.exhaustive.Diagram
struct Diagram {
  const int* top;
  const i64* first_edge;
  const int* cycle_edges;
  const int* chain_start;
  const int* chain_length;
  const int* cutting_trees;
  const int* if_cut;
  const int* if_kept;
};

extern "C" __global__ void fill_knots(DisjointUnion graph, TreeBatch batch, u64* knots) {
  const Task task(batch);
  if (task.item >= graph.vertices) return;
  u64 knot = 1;
  for (i64 arc = graph.offsets[task.item]; arc < graph.offsets[task.item + 1]; ++arc)
    knot += strand(graph.edges[arc]);
  knots[thread_index()] = knot;
}

extern "C" __global__ void cut_edges(DisjointUnion graph, Diagram diagram, TreeBatch batch, u64* knots) {
  const Task task(batch);
  if (task.item >= graph.components) return;
  const int* cycle_edges = diagram.cycle_edges + diagram.first_edge[task.item];
  int number = batch.first + task.tree;
  for (int node = diagram.top[task.item]; node != LEAF;) {
    if (number >= diagram.cutting_trees[node]) {
      number -= diagram.cutting_trees[node];
      node = diagram.if_kept[node];
      continue;
    }
    const int edge = cycle_edges[diagram.chain_start[node] + number % diagram.chain_length[node]];
    task.column(knots)[graph.source[edge]] -= strand(edge);
    task.column(knots)[graph.target[edge]] -= strand(edge);
    number /= diagram.chain_length[node];
    node = diagram.if_cut[node];
  }
}
