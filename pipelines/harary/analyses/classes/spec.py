"""Two graphs share a class exactly when `isomorphic` says yes under the same options."""

from pydantic import Field

from ...core.options.comparing import IsomorphicOptions


class ClassesOptions(IsomorphicOptions):
    hash: bool = Field(False, description="Add each graph's canonical hash and the order of its group.")


options = ClassesOptions
inputs = "many"
columns = {
    "classes": {
        "file": "The input that holds the graph",
        "index": "Its place in that input, from 0",
        "class": "Its class, from 0 in order of appearance; null if time ran out",
        "hash": "Its canonical hash, the same in every run; null if time ran out",
        "group_order": "The number of its symmetries, exactly",
    }
}
