"""The options and columns of `isomorphic`."""

from ...core.options.comparing import IsomorphicOptions

options = IsomorphicOptions
inputs = "pair"
columns = {
    "mapping": {
        "a": "A vertex of the first graph",
        "b": "Its image in the second",
        "part": "0 for two source ids, 1 for two target ids",
        "flipped": "Whether all signs at the vertex are flipped",
    }
}
