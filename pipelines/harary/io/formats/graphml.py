"""GraphML. A document type is refused before any of it is read, so no entity is ever expanded or fetched."""

import re
from collections.abc import Iterator
from xml.parsers import expat

from ...core.arrays import text_array
from ...core.errors import InputError
from ...core.options.reading import ReadOptions
from ..edge_list import EdgeList, excerpt
from ..limits import MAX_LINE_BYTES
from ..table.ids import ids_from_text
from .attributed import Edge, read_edges
from .text.blocks import TextFile

CHUNK_BYTES = 1 << 20


def recognises(text: TextFile, options: ReadOptions) -> bool:
    return bool(re.match(r"(?i)\s*+<(\?xml|!--|!doctype|(\w+:)?graphml|html)", text.start))


def read(text: TextFile, options: ReadOptions) -> EdgeList:
    document = _Document(text.name)
    listed = read_edges(text.name, _edges(text, document), options, document.edge_attributes)
    if document.directed is None:
        raise InputError(text.name, "has no edges: it holds no graph element")
    listed.vertices = ids_from_text(text_array(document.nodes))
    listed.detected["directed"] = document.directed
    return listed


def _edges(text: TextFile, document: "_Document") -> Iterator[Edge]:
    fed = 0
    try:
        for chunk in text.file.chunks(CHUNK_BYTES):
            document.parser.Parse(chunk, False)
            fed += len(chunk)
            if fed - document.last_tag_byte > MAX_LINE_BYTES:
                raise document.error(f"an element is longer than the limit of {MAX_LINE_BYTES >> 20} MiB")
            yield from document.edges
            document.edges.clear()
        document.parser.Parse(b"", True)
    except InputError:
        raise
    except (expat.ExpatError, LookupError, ValueError) as error:
        raise document.error(f"is not well-formed XML: {str(error).partition(': line')[0]}") from None
    yield from document.edges


class _Document:
    def __init__(self, name: str) -> None:
        self.parser = expat.ParserCreate()
        self.parser.StartDoctypeDeclHandler = self._refuse_doctype
        self.parser.StartElementHandler = self._start
        self.parser.EndElementHandler = self._end
        self.parser.CharacterDataHandler = self._characters
        self.last_tag_byte = 0
        self.nodes: list[str] = []
        self.edges: list[Edge] = []  # those that are not yet handed on
        self.edge_attributes: list[str] = []  # as declared. Cytoscape declares them for the nodes
        self.directed: bool | None = None
        self._name, self._edge = name, Edge(0, "", "", {})
        self._open: list[str] = []
        self._key_names: dict[str, str] = {}
        self._defaults: dict[str, str] = {}
        self._attribute = ""  # whose default or value is being read
        self._text: list[str] | None = None  # None while text is of no interest

    def error(self, cause: str) -> InputError:
        return InputError(self._name, cause, self.parser.CurrentLineNumber)

    def _refuse_doctype(self, name: str, *_: object) -> None:
        raise self.error(f"declares the document type {excerpt(name)}; GraphML needs none, and none is read")

    def _start(self, qualified: str, attributes: dict[str, str]) -> None:
        tag, parent = qualified.rpartition(":")[2], self._open[-1] if self._open else None
        self._open.append(tag)
        self.last_tag_byte = self.parser.CurrentByteIndex
        match parent, tag:
            case None, _ if tag != "graphml":
                raise self.error(f"is XML, but {excerpt(tag)} rather than GraphML")
            case "graphml", "key":
                self._declare_key(attributes)
            case "key", "default" if self._attribute:
                self._text = []
            case "graphml", "graph" if self.directed is not None:
                raise self.error("a second graph starts here; save each in a file of its own")
            case "graphml", "graph":
                self.directed = attributes.get("edgedefault") != "undirected"
            case "graph", "node":
                if not attributes.get("id"):
                    raise self.error("a node has no id")
                self.nodes.append(attributes["id"])
            case "graph", "edge":
                ends = attributes.get("source", ""), attributes.get("target", "")
                self._edge = Edge(self.parser.CurrentLineNumber, *ends, dict(self._defaults))
            case "graph", "hyperedge":
                raise self.error("a hyperedge has no meaning in a signed graph")
            case "edge", "data" if attributes.get("key") not in self._key_names:
                raise self.error(f"no key declares the edges' attribute {excerpt(attributes.get('key', ''))}")
            case "edge", "data" if self._key_names[attributes["key"]]:
                self._attribute, self._text = self._key_names[attributes["key"]], []

    def _characters(self, text: str) -> None:
        if self._text is not None:
            self._text.append(text)

    def _end(self, _: str) -> None:
        tag = self._open.pop()
        if self._text is not None and tag in ("default", "data"):
            values = self._edge.attributes if tag == "data" else self._defaults
            values[self._attribute], self._text = "".join(self._text), None
        elif tag == "edge" and self._open[-1] == "graph":
            self.edges.append(self._edge)

    def _declare_key(self, attributes: dict[str, str]) -> None:
        key = attributes.get("id", "")
        # yEd's keys for drawing have no name, and are nobody's sign.
        self._key_names[key] = attributes.get("attr.name", "" if "yfiles.type" in attributes else key)
        self._attribute = self._key_names[key] if attributes.get("for", "all") in ("edge", "all") else ""
        self.edge_attributes.append(self._attribute)
