// Parts the arcs of a CSR into the usable ones, in their order, and the others, in reverse. A warp takes a
// vertex.
#include "../../../runtime/arrays/selection.cuh"

struct Arcs {
  i64* offsets;
  int* heads;
  int* edges;
  i64* arcs;
  int* ends;
};

extern "C" __global__ void place_arcs(Csr csr, Selection usable, i64 usable_count, Arcs placed) {
  const i64 vertex = warp_index();
  if (vertex > csr.vertices) return;
  const i64 first = csr.offsets[vertex];
  if (lane_index() == 0)
    placed.offsets[vertex] = first < usable.length ? rank_in(usable, first) : usable_count;
  if (vertex == csr.vertices) return;
  for (i64 arc = first + lane_index(); arc < csr.offsets[vertex + 1]; arc += WARP) {
    const i64 rank = rank_in(usable, arc);
    const i64 place = is_selected(usable, arc) ? rank : usable.length - 1 - (arc - rank);
    const int head = csr.heads[arc], edge = csr.edges[arc];
    const i64 side = 2 * (i64)edge + (vertex > head);
    placed.heads[place] = head, placed.edges[place] = edge;
    placed.arcs[side] = place, placed.ends[side] = vertex;
  }
}
