"""A picture of the graph, if it is small enough to read."""

import numpy as np

from ..core.arrays import numbers_of
from .charts.network import network
from .contents import Contents, largest
from .page import Chart, Groups, Section
from .wording import shown

MOST_VERTICES = 300
MOST_EDGES = 1500
ALL_LABELLED_UP_TO = 40
LABELLED_HUBS = 12
LONGEST_LABEL = 18


def section(contents: Contents, groups: Groups | None) -> Section | None:
    graph = contents.summary["graph"]
    if graph["nodes"] > MOST_VERTICES or not 0 < graph["edges"] <= MOST_EDGES:
        return None
    edges = contents.saved.table("edges", ["source", "target", "sign"])
    sign = numbers_of(edges["sign"].combine_chunks())
    everyone = graph["nodes"] <= ALL_LABELLED_UP_TO
    labelled = largest(graph["nodes"] if everyone else LABELLED_HUBS, contents.nodes("degree"))
    labels = {vertex: shown(contents.name(vertex).text, LONGEST_LABEL) for vertex in labelled.tolist()}
    groups = groups or Groups("Vertices and edges", np.zeros(graph["nodes"], int), [])
    caption = "Friends are drawn close together and foes further apart. The distances are only a guide."
    if not everyone:
        caption += f" The {LABELLED_HUBS} best-connected vertices are labelled."
    image = network((*contents.ends(edges), sign), groups.group, groups.names, labels)
    return Section("network", "The network", "", [Chart(groups.title, caption, image, wide=True)])
