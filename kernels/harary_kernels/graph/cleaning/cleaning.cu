// Weighs the rows and tells what becomes of each, a thread for a row. `__init__.py` has the definitions.
#include "../../runtime/common.cuh"

extern "C" __global__ void weigh(i64 rows, const double* value, double shift, int sign_of_zero,
                                 double* weight, i8* sign) {
  const i64 row = thread_index();
  if (row >= rows) return;
  const double shifted = weight[row] = value[row] + shift;
  sign[row] = shifted < 0 ? -1 : shifted > 0 ? 1 : sign_of_zero;
}

__device__ inline void count_in_block(bool flag, int* count) {
  const int found = __syncthreads_count(flag);
  if (threadIdx.x == 0 && found) atomicAdd(count, found);
}

extern "C" __global__ void sort_out(i64 rows, const int* source, const int* target, const double* weight,
                                    const i8* sign, const int* first, bool* leads, bool* repeats,
                                    int* fates) {
  const i64 row = thread_index();
  const bool real = row < rows, dropped = real && sign[row] == 0, loop = real && source[row] == target[row];
  if (real) {
    leads[row] = !dropped && !loop && first[row] == row;
    repeats[row] = !dropped && !loop && first[row] != row;
  }
  count_in_block(real && weight[row] == 0, fates);
  count_in_block(real && !isfinite(weight[row]), fates + 1);
  count_in_block(dropped, fates + 2);
  count_in_block(loop && !dropped, fates + 3);
}

extern "C" __global__ void count_repeats(i64 repeats, const int* edge, const i8* sign, const i8* edge_sign,
                                         int* rows, bool* conflict) {
  const i64 at = thread_index();
  if (at >= repeats) return;
  atomicAdd(rows + edge[at], 1);
  if (sign[at] != edge_sign[edge[at]]) conflict[edge[at]] = true;
}

extern "C" __global__ void are_negative(i64 rows, const i8* sign, bool* negative) {
  if (thread_index() < rows) negative[thread_index()] = sign[thread_index()] < 0;
}
