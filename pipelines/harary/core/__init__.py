"""What every layer shares: errors, options, the graph, columns, results, and the choice of device."""
