// What the samplers' kernels share, as in batch.py.
#pragma once
#include "../../graph/union.cuh"

constexpr int ROOT = -1;
constexpr int UNREACHED = -2;

// samplers.batch.TreeBatch
struct TreeBatch {
  int trees;
  i64 first;
  const u64* keys;
  const int* roots;
};

// One tree's column of an array of shape (vertices, trees).
template <class Value>
struct Column {
  Value* top;
  int trees;

  __device__ Value& operator[](int vertex) const { return top[(i64)vertex * trees]; }
};

// One item (a vertex, a component, a walker...) in one tree. Neighbouring indices differ in the tree.
struct Task {
  const TreeBatch& batch;
  i64 item;
  int tree;

  __device__ Task(const TreeBatch& batch, i64 index = thread_index())
      : batch(batch), item(index / batch.trees), tree(index % batch.trees) {}

  template <class Value>
  __device__ Column<Value> column(Value* array) const {
    return {array + tree, batch.trees};
  }

  __device__ u64 key() const { return batch.keys[tree]; }

  __device__ int root(const DisjointUnion& graph, int component) const {
    return batch.roots[(i64)tree * graph.components + component];
  }
};
