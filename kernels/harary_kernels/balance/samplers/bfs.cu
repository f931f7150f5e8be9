// Returns the parents in the trees of ../trees/bfs.cu, for many small components: a thread searches one
// component in one tree, with a plain queue. `levels` starts as UNREACHED.
#include "../trees/parent_hash.cuh"
#include "batch.cuh"

extern "C" __global__ void search(DisjointUnion graph, u32 key, TreeBatch batch, int* levels, int* queues,
                                  int* parents) {
  const Task task(batch);
  if (task.item >= graph.components) return;
  const auto level = task.column(levels), queue = task.column(queues);
  const int first = graph.starts[task.item];
  queue[first] = task.root(graph, task.item);
  level[queue[first]] = 0;
  for (int taken = first, added = first + 1; taken < added; ++taken) {
    const int child = queue[taken], depth = level[child];
    const u32 child_key = (child - first) ^ key ^ (2 | ((depth - 1) & 1));
    int parent_edge = ROOT;
    u32 best = 0;
    for (i64 arc = graph.offsets[child]; arc < graph.offsets[child + 1]; ++arc) {
      const int head = graph.heads[arc];
      if (level[head] == UNREACHED) {
        level[head] = depth + 1;
        queue[added++] = head;
      } else if (level[head] < depth) {
        const u32 hash = parent_hash((u32)(head - first) << 2 ^ child_key, batch.first + task.tree);
        if (hash >= best) parent_edge = graph.edges[arc];
        best = max(best, hash);
      }
    }
    task.column(parents)[child] = parent_edge;
  }
}
