"""Plans a job into partitions, and runs each from its input to its output folder."""
