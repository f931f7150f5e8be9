"""Edges that carry named attributes, as in GraphML, GML and NetworkX's edge lists."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from ...core.options.reading import ReadOptions
from ..edge_list import EdgeList
from ..table.collecting import Collector
from ..table.column_names import is_sign_name
from ..table.columns import choose_attribute
from .text.sample import SAMPLE_LINES


class Edge(NamedTuple):
    line: int
    source: str
    target: str
    attributes: dict[str, str]
    problem: str | None = None  # why the line is no edge


def read_edges(
    name: str, edges: Iterator[Edge], options: ReadOptions, declared: Iterable[str] = ()
) -> EdgeList:
    """The first edges show which attribute holds the signs. `declared` is looked at once they are read."""
    first = list(islice(edges, SAMPLE_LINES))
    keys = dict.fromkeys(filter(None, chain(declared, *(edge.attributes for edge in first))))
    sample = {key: [edge.attributes[key] for edge in first if key in edge.attributes] for key in keys}
    sign, warnings = choose_attribute(name, sample, options)
    collector = Collector(name, options, signed=sign is not None)
    for line, source, target, attributes, problem in chain(first, edges):
        if sign is None and not options.columns and any(map(is_sign_name, attributes.keys() - keys.keys())):
            problem = "the edge has a sign, and the first edges have none"
        if problem:
            collector.reject(line, problem, f"{source} {target}")
        else:
            collector.add_row(line, source, target, attributes.get(sign or "", ""), f"{source} {target}")
    listed = collector.finish(sign_attribute=sign)
    listed.warnings += warnings
    return listed
