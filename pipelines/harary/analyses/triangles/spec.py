"""The options and columns of `triangles`."""

from pydantic import Field

from ...core.options.base import Seed
from ...core.options.nulls import NullOptions, has_samples


class TriangleOptions(NullOptions):
    directed: bool = Field(False, description="Also count the 138 classes of signed, directed triads.")
    seed: Seed = 0


options = TriangleOptions
distributed = has_samples
reads_rows = True
columns = {
    "nodes": {
        "triangles": "Triangles at the vertex",
        "unbalanced_triangles": "Those of them with one or three negative edges",
    },
    "edges": {
        "triangles": "Triangles that hold the edge",
        "unbalanced_triangles": "Those of them with one or three negative edges",
    },
    "triads": {
        "type": "The class, as signnet names it: the directions, then the ties uv, vu, uw, wu, vw and wv",
        "count": "Sets of three vertices in that class",
    },
    "triangles_null": {
        "sample": "The sample's number",
        "balanced_share": "Share of its triangles that have no negative edge, or two",
        **{
            f"with_{count}_negative": f"Its triangles in which {count} of the edges are negative"
            for count in range(4)
        },
    },
}
