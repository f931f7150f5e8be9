// Fuses two clusterings into one that is at least as good as both, and weighs and splits a clustering.
//
// Each vertex whose labels differ may keep the old or take the new. Two such choices depend on each other
// only through an edge whose `interaction` is not zero. So the regions that those edges connect are
// independent, and each takes the new labels unless that loses. This is the partition crossover of Tinos,
// Whitley and Chicano (FOGA 2015).
#include "../graph/connectivity/union_find.cuh"
#include "level.cuh"

// Joins the regions, and gives each vertex twice its share of what its region gains.
extern "C" __global__ void link_regions(Level level, const int* before, const int* after, int* region,
                                        i64* share) {
  const i64 arc = thread_index();
  if (arc >= level.arcs) return;
  const int vertex = level.tails[arc], from = before[vertex], to = after[vertex];
  if (from == to) return;
  const int head = level.heads[arc];
  const int joint = interaction(from, to, before[head], after[head]);
  const int factor = 2 * gain_alone(from, to, before[head]) + joint;
  if (factor) add_to(share + vertex, level.weights[arc] * factor);
  if (joint && vertex < head) unite(region, vertex, head);
}

extern "C" __global__ void weigh_regions(int vertices, const i64* share, int* region, i64* gain) {
  const i64 vertex = thread_index();
  if (vertex >= vertices) return;
  const int root = final_root(region, vertex);
  region[vertex] = root;
  if (share[vertex]) add_to(gain + root, share[vertex]);
}

// Adds the weight of the disagreeing arcs to `twice`. Start it with launch_resident.
extern "C" __global__ void weigh_disagreement(Level level, const int* labels, i64* twice) {
  i64 sum = 0;
  for (i64 arc = thread_index(); arc < level.arcs; arc += thread_count()) {
    const i64 weight = level.weights[arc];
    sum += max(weight, 0ll) - (labels[level.tails[arc]] == labels[level.heads[arc]] ? weight : 0);
  }
  for (int distance = WARP / 2; distance; distance /= 2) sum += __shfl_xor_sync(ALL_LANES, sum, distance);
  if (lane_index() == 0 && sum) add_to(twice, sum);
}

// These two split each cluster into the parts that its positive edges connect.
extern "C" __global__ void unite_bonds(Level level, const int* labels, int* parent) {
  const i64 arc = thread_index();
  if (arc < level.arcs && bonds_once(level, labels, arc)) unite(parent, level.tails[arc], level.heads[arc]);
}

extern "C" __global__ void name_parts(int vertices, int* parent) {
  const i64 vertex = thread_index();
  if (vertex < vertices) parent[vertex] = final_root(parent, vertex);
}
