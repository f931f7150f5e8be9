// Lock-free union-find in which the root of a set is its smallest vertex (Jaiganesh and Burtscher, HPDC
// 2018). Invariant: parent[v] <= v, and a parent only ever moves to an ancestor. So a stale read is still an
// ancestor.
#pragma once

__device__ inline int find_root(volatile int* parent, int vertex) {
  int above = parent[vertex];
  while (above != vertex) {
    const int next = parent[above];
    if (next != above) parent[vertex] = next;
    vertex = above;
    above = next;
  }
  return vertex;
}

__device__ inline void unite(int* parent, int a, int b) {
  a = find_root(parent, a);
  b = find_root(parent, b);
  while (a != b) {
    const int low = min(a, b), high = max(a, b);
    const int found = atomicCAS(parent + high, high, low);
    if (found == high) return;
    a = low;
    b = find_root(parent, found);
  }
}

// The root of `vertex` once all unions are done. It writes nothing, so callers may store it in `parent`.
__device__ inline int final_root(const volatile int* parent, int vertex) {
  for (int above; (above = parent[vertex]) != vertex;) vertex = above;
  return vertex;
}
