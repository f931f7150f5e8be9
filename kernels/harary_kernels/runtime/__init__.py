"""What every kernel stands on: devices, compiling, launching, bitsets, hashes and exact sums."""
