"""One input as many graphs: by keys, by windows of time, and for each combination of a sweep.

`layout` finds each partition's rows, and `planning` the results that are lacking. `computing` has these made,
a `Group` of partitions at a time, and `tables` joins them. `run` leads the whole.
"""
