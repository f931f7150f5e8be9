"""Bounds on the frustration index: annealing above, cycle packing below, and reductions for both."""
