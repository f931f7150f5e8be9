// Blocks from any spanning tree and its Euler tour (Tarjan and Vishkin, SIAM Journal on Computing 14, 1985).
//
// A subtree is a span of the tour. Two vertices are at home in one block if an edge joins them and neither is
// above the other, or if one is the other's parent and an edge leads from the child's subtree out of the
// parent's. A tree edge e has the arcs 2e and 2e + 1, and `tree` holds their tails.
#include "../../../runtime/common.cuh"
#include "../../../graph/connectivity/union_find.cuh"

struct __align__(8) Link {
  int next, arcs;  // an arc further along the tour or -1, and the arcs from this one up to that
};

struct __align__(8) Span {
  int first, last;
};

// Lists the arcs that leave each vertex, from its `latest` through the `earlier` ones, in any order.
extern "C" __global__ void chain_arcs(i64 arcs, const int* tree, int* latest, int* earlier) {
  const i64 arc = thread_index();
  if (arc < arcs) earlier[arc] = atomicExch(latest + tree[arc], (int)arc);
}

// The tour leaves a vertex by the arc that is listed after the one back.
extern "C" __global__ void link_tour(i64 arcs, const int* tree, const int* latest, const int* earlier,
                                     int* links) {
  const i64 arc = thread_index();
  if (arc >= arcs) return;
  const int head = tree[arc ^ 1], next = earlier[arc ^ 1];
  ((Link*)links)[arc] = {next < 0 && head ? latest[head] : next, 1};
}

extern "C" __global__ void jump(i64 arcs, const int* links, int* longer) {
  if (thread_index() >= arcs) return;
  Link link = ((const Link*)links)[thread_index()];
  if (link.next >= 0) {
    const Link beyond = ((const Link*)links)[link.next];
    link = {beyond.next, link.arcs + beyond.arcs};
  }
  ((Link*)longer)[thread_index()] = link;
}

// Of an edge's arcs, the one with more of the tour ahead leads down.
extern "C" __global__ void find_spans(i64 arcs, const int* tree, const int* tour, int* spans, int* above) {
  const Link* links = (const Link*)tour;
  const i64 arc = 2 * thread_index();
  if (arc >= arcs) return;
  if (arc == 0) ((Span*)spans)[0] = {0, (int)arcs};
  const i64 down = arc + (links[arc].arcs < links[arc + 1].arcs), up = down ^ 1;
  ((Span*)spans)[tree[up]] = {(int)arcs + 1 - links[down].arcs, (int)arcs + 1 - links[up].arcs};
  above[tree[up]] = tree[down];
}

// `reach` interleaves two segment trees of minima over the places of the tour: of the places to which edges
// lead from there, and of their negatives. A thread that finds a node low enough leaves the rest to its
// writer.
__device__ inline void record(int* reach, i64 node, int value) {
  for (; node && value < ((volatile int*)reach)[2 * node]; node /= 2) atomicMin(reach + 2 * node, value);
}

extern "C" __global__ void reach_out(i64 edges, const int* source, const int* target, const int* spans,
                                     i64 places, int* reach) {
  if (thread_index() >= edges) return;
  const int a = spans[2 * (i64)source[thread_index()]], b = spans[2 * (i64)target[thread_index()]];
  record(reach, places + max(a, b), min(a, b));
  record(reach + 1, places + min(a, b), -max(a, b));
}

extern "C" __global__ void join_parents(int vertices, const int* above, const int* spans, i64 places,
                                        const int* reach, int* home) {
  const i64 vertex = thread_index();
  if (vertex >= vertices) return;
  const Span own = ((const Span*)spans)[vertex], parent = ((const Span*)spans)[above[vertex]];
  const auto leaves = [&](i64 node) {
    return reach[2 * node] < parent.first || -reach[2 * node + 1] > parent.last;
  };
  for (i64 first = places + own.first, end = places + own.last; first < end;
       first = (first + 1) / 2, end /= 2)
    if ((first % 2 && leaves(first)) || (end % 2 && leaves(end - 1)))
      return unite(home, vertex, above[vertex]);
}

extern "C" __global__ void join_across(i64 edges, const int* source, const int* target, const int* spans,
                                       int* home) {
  const i64 edge = thread_index();
  if (edge >= edges) return;
  const Span a = ((const Span*)spans)[source[edge]], b = ((const Span*)spans)[target[edge]];
  if (a.last < b.first || b.last < a.first) unite(home, source[edge], target[edge]);
}

extern "C" __global__ void name_homes(int vertices, int* home) {
  if (thread_index() < vertices) home[thread_index()] = final_root(home, thread_index());
}

// An edge is in the home of the end that the tour reaches later.
extern "C" __global__ void name_edges(i64 edges, const int* source, const int* target, const int* spans,
                                      const int* home, int* of_edge) {
  const i64 edge = thread_index();
  if (edge >= edges) return;
  const i64 a = source[edge], b = target[edge];
  of_edge[edge] = home[spans[2 * a] > spans[2 * b] ? a : b];
}
