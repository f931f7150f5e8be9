// The inputs of a matching, as in rules.py.
#pragma once
#include "../runtime/common.cuh"

constexpr int FREE = -1;

struct Edges {
  i64 size;
  int* source;
  int* target;
  double* weight;
};

struct Rule {
  double threshold;
  bool hashed;
  u64 seed;
  int rounds;
  int growth_divisor;
};
