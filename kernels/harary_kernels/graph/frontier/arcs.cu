// Groups the arcs by their tails, and cuts the hubs into segments.
#include "../../runtime/arrays/selection.cuh"
#include "span.cuh"

extern "C" __global__ void open_spans(int vertices, const i64* offsets, const int* degrees, u64* spans,
                                      u64* core_spans, u32* ends) {
  const i64 vertex = thread_index();
  if (vertex >= vertices) return;
  core_spans[vertex] = (u64)offsets[vertex] << 32;
  spans[vertex] = core_spans[vertex] | degrees[vertex];
  ends[vertex] = offsets[vertex] + degrees[vertex];
}

// The core's arcs fill a vertex's span from the front, and so count its degree there. The others fill it from
// the back.
extern "C" __global__ void place_arcs(i64 edges, const int* source, const int* target, const bool* negative,
                                      Selection leaves, u64* core_spans, u32* ends, int* signed_heads,
                                      int* arc_edges) {
  const i64 edge = thread_index();
  if (edge >= edges) return;
  const int end[2] = {source[edge], target[edge]};
  const bool in_core = !is_selected(leaves, end[0]) && !is_selected(leaves, end[1]);
#pragma unroll
  for (int tail = 0; tail < 2; ++tail) {
    const Span filled = {in_core ? atomicAdd(core_spans + end[tail], 1ull) : 0};
    const u32 arc = in_core ? filled.first() + filled.degree() : atomicSub(ends + end[tail], 1u) - 1;
    signed_heads[arc] = end[1 - tail] << 1 | negative[edge];
    arc_edges[arc] = edge;
  }
}

// Where libcudf has sorted the arcs, a vertex's degree in the core is the position of its first leaf.
extern "C" __global__ void measure_core(int vertices, Selection leaves, const u64* spans, const int* heads,
                                        u64* core_spans) {
  const i64 vertex = thread_index();
  if (vertex >= vertices || is_selected(leaves, vertex)) return;
  const Span span = {spans[vertex]};
  int low = 0;
  for (int high = span.degree(); low < high;) {
    const int middle = low + (high - low) / 2;
    if (is_selected(leaves, heads[span.first() + middle])) high = middle;
    else low = middle + 1;
  }
  core_spans[vertex] |= low;
}

extern "C" __global__ void sign_heads(i64 arcs, const int* arc_edges, const bool* negative, int* heads) {
  const i64 arc = thread_index();
  if (arc < arcs) heads[arc] = heads[arc] << 1 | negative[arc_edges[arc]];
}

// Marks the vertices that have a leaf, and turns `degrees` into those in the core.
extern "C" __global__ void close_spans(int vertices, Selection leaves, u64* core_spans, int* degrees) {
  const i64 vertex = thread_index();
  if (vertex >= vertices) return;
  const int in_core = Span{core_spans[vertex]}.degree();
  if (in_core < degrees[vertex] && !is_selected(leaves, vertex)) core_spans[vertex] |= Span::HAS_LEAF;
  degrees[vertex] = in_core;
}

extern "C" __global__ void measure_hubs(int count, const int* hubs, const int* degrees, int segment_arcs,
                                        i64* keys, int* segments) {
  if (thread_index() >= count) return;
  const int degree = degrees[hubs[thread_index()]];
  keys[thread_index()] = -degree;
  segments[thread_index()] = (degree - 1) / segment_arcs + 1;
}

extern "C" __global__ void cut_hubs(int count, const int* hubs, const int* segments, const i64* before,
                                    int segment_arcs, int* segment_vertex, int* segment_hub,
                                    int* segment_start) {
  const i64 hub = thread_index();
  if (hub >= count) return;
  for (int segment = 0; segment < segments[hub]; ++segment) {
    segment_vertex[before[hub] + segment] = hubs[hub];
    segment_hub[before[hub] + segment] = hub;
    segment_start[before[hub] + segment] = segment * segment_arcs;
  }
}
