"""Two graphs share a class exactly when `isomorphic` says yes under the same options."""

from ..isomorphic.spec import IsomorphicOptions

options = IsomorphicOptions
inputs = "many"
columns = {
    "classes": {
        "file": "The input that holds the graph",
        "index": "Its place in that input, from 0",
        "class": "Its class, from 0 in order of appearance; null if time ran out",
    }
}
