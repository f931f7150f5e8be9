"""From rows to graphs: numbers the vertices, regroups the rows into partitions, and cleans them."""
