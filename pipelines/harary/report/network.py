"""A picture of the graph, if it is small enough to read."""

import numpy as np

from ..analyses.cluster.section import faction_sizes
from ..core.arrays import numbers_of
from .charts.network import GROUP_MARKS, network
from .contents import NOT_REACHED, Contents, largest
from .page import Chart, Section
from .wording import shown

MOST_VERTICES = 300
MOST_EDGES = 1500
ALL_LABELLED_UP_TO = 40
LABELLED_HUBS = 12
LONGEST_LABEL = 18


def section(contents: Contents) -> Section | None:
    graph = contents.summary["graph"]
    if graph["nodes"] > MOST_VERTICES or not 0 < graph["edges"] <= MOST_EDGES:
        return None
    edges = contents.saved.table("edges", ["source", "target", "sign"])
    sign = numbers_of(edges["sign"].combine_chunks())
    everyone = graph["nodes"] <= ALL_LABELLED_UP_TO
    labelled = largest(graph["nodes"] if everyone else LABELLED_HUBS, contents.nodes("degree"))
    labels = {vertex: shown(contents.name(vertex).text, LONGEST_LABEL) for vertex in labelled.tolist()}
    title, group, names = _groups(contents)
    caption = "Friends are drawn close together and foes further apart. The distances are only a guide."
    if not everyone:
        caption += f" The {LABELLED_HUBS} best-connected vertices are labelled."
    image = network((*contents.ends(edges), sign), group, names, labels)
    return Section("network", "The network", "", [Chart(title, caption, image, wide=True)])


def _groups(contents: Contents) -> tuple[str, np.ndarray, list[str]]:
    """A title, each vertex's group and the groups' names, from the most telling analysis in the folder."""
    if "cluster" in contents.summary:
        factions = min(int((faction_sizes(contents) > 1).sum()), len(GROUP_MARKS))
        names = [f"Faction {number}" for number in range(factions)]
        return "By faction", contents.nodes("cluster"), names
    if "frustration" in contents.summary:
        return "By camp", contents.nodes("camp"), ["Camp 0", "Camp 1"]
    if "balance" in contents.summary:
        status = contents.nodes("status")
        group = np.where(status == NOT_REACHED, NOT_REACHED, status <= 0.5)
        return "By status", group, ["Status above 0.5", "0.5 or below"]
    return "Vertices and edges", np.zeros(contents.summary["graph"]["nodes"], int), []
