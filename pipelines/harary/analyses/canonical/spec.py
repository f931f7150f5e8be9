"""The options and columns of `canonical`."""

from ...core.options.comparing import IsomorphicOptions

options = IsomorphicOptions
reads_rows = keeps_repeats = True
depends_on_signs = False
text_figures = ("hash", "group_order")
columns = {
    "nodes": {
        "canonical": "The vertex's rank in the canonical order, from 0; null if time ran out",
        "canonical_flipped": "Whether all signs at the vertex are flipped in the canonical graph",
        "orbit": "Equal for vertices that a symmetry exchanges; numbered from 0 in the canonical order",
    },
    "generators": {
        "generator": "A symmetry's number, from 0. It has a row for each vertex that it moves or flips",
        "node": "That vertex",
        "image": "Where the symmetry takes it",
        "part": "0 for two source ids, 1 for two target ids",
        "flipped": "Whether all signs at the vertex are flipped",
    },
}
