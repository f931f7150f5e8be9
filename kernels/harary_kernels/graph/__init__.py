"""The graph itself: distinct pairs, CSR, components and frontiers."""
