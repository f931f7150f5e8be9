"""The columns of `centrality`. It has no options."""

from ...core.options.base import Options


class CentralityOptions(Options):
    pass


options = CentralityOptions
reads_rows = True
tolerance = 1e-6
columns = {
    "nodes": {
        "positive_in": "Positive input rows with the vertex as their target",
        "negative_in": "Negative input rows with the vertex as their target",
        "positive_out": "Positive input rows with the vertex as their source",
        "negative_out": "Negative input rows with the vertex as their source",
        "pn_index": "Everett and Borgatti's PN index: above 1 with good ties, below 1 with bad ones",
        "eigenvector": "Entry of the signs' leading eigenvector, whose entry of the largest magnitude is 1",
        "fairness": "From 0 to 1, how close its ratings are to their targets' goodness; null without any",
        "goodness": "From -1 to 1, the mean rating of it, each times its source's fairness; null without any",
    },
}
