"""GraphML. A document type is refused before any of it is read, so no entity is ever expanded or fetched."""

import re
from xml.parsers import expat

from ...core.arrays import text_array
from ...core.errors import InputError
from ...core.options.reading import ReadOptions
from ..collecting import Collector
from ..columns import choose_attribute
from ..edge_list import EdgeList, excerpt
from ..ids import ids_from_text
from ..limits import MAX_LINE_BYTES
from ..text.blocks import TextFile

CHUNK_BYTES = 1 << 20


def recognises(text: TextFile, options: ReadOptions) -> bool:
    # The start is looked at as bytes, since a whole document may be one very long line.
    start = text.file.head[:200].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    return bool(re.match(rb"(?i)<(\?xml|!--|!doctype|(\w+:)?graphml|html)", start))


def read(text: TextFile, options: ReadOptions) -> EdgeList:
    document = _Document(text.name, options)
    fed = 0
    try:
        for chunk in text.file.chunks(CHUNK_BYTES):
            document.parser.Parse(chunk, False)
            fed += len(chunk)
            if fed - document.last_tag_byte > MAX_LINE_BYTES:
                raise document.error(f"an element is longer than the limit of {MAX_LINE_BYTES >> 20} MiB")
        document.parser.Parse(b"", True)
    except InputError:
        raise
    except (expat.ExpatError, LookupError, ValueError) as error:
        raise document.error(f"is not well-formed XML: {str(error).partition(': line')[0]}") from None
    return document.finish()


class _Document:
    def __init__(self, name: str, options: ReadOptions) -> None:
        self.parser = expat.ParserCreate()
        self.parser.StartDoctypeDeclHandler = self._refuse_doctype
        self.parser.StartElementHandler = self._start
        self.parser.EndElementHandler = self._end
        self.parser.CharacterDataHandler = self._characters
        self.last_tag_byte = 0
        self._name, self._options = name, options
        self._open: list[str] = []
        self._key_names: dict[str, str] = {}  # of the edges' attributes, by the key's id
        self._defaults: dict[str, str] = {}
        self._key = ""  # the one being declared
        self._sign_key: str | None = None
        self._collector: Collector | None = None
        self._nodes: list[str] = []
        self._edge: dict[str, str] = {}
        self._edge_line = 0
        self._value: str | None = None
        self._text: list[str] | None = None  # None while text is of no interest
        self._warnings: list[str] = []
        self._directed = True

    def error(self, cause: str) -> InputError:
        return InputError(self._name, cause, self.parser.CurrentLineNumber)

    def finish(self) -> EdgeList:
        if self._collector is None:
            raise InputError(self._name, "has no edges: it holds no graph element")
        listed = self._collector.finish(sign_attribute=self._key_names.get(self._sign_key or ""))
        listed.vertices = ids_from_text(text_array(self._nodes))
        listed.warnings += self._warnings
        listed.detected["directed"] = self._directed
        return listed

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
            case "key", "default":
                self._text = []
            case "graphml", "graph":
                self._start_graph()
                self._directed = attributes.get("edgedefault") != "undirected"
            case "graph", "node":
                if not attributes.get("id"):
                    raise self.error("a node has no id")
                self._nodes.append(attributes["id"])
            case "graph", "edge":
                self._edge, self._edge_line = attributes, self.parser.CurrentLineNumber
                self._value = self._defaults.get(self._sign_key or "")
            case "graph", "hyperedge":
                raise self.error("a hyperedge has no meaning in a signed graph")
            case "edge", "data" if attributes.get("key") not in self._key_names:
                raise self.error(f"no key declares the edges' attribute {excerpt(attributes.get('key', ''))}")
            case "edge", "data" if self._key_names[attributes["key"]] == self._key_names.get(
                self._sign_key or ""
            ):
                self._text = []

    def _characters(self, text: str) -> None:
        if self._text is not None:
            self._text.append(text)

    def _end(self, _: str) -> None:
        tag = self._open.pop()
        if self._text is not None and tag in ("default", "data"):
            text, self._text = "".join(self._text), None
            if tag == "data":
                self._value = text
            else:
                self._defaults[self._key] = text
        elif tag == "edge" and self._open[-1] == "graph" and self._collector:
            source, target = self._edge.get("source", ""), self._edge.get("target", "")
            self._collector.add_row(self._edge_line, source, target, self._value or "", f"{source} {target}")

    def _declare_key(self, attributes: dict[str, str]) -> None:
        self._key = attributes.get("id", "")
        if attributes.get("for", "all") in ("edge", "all"):
            # yEd's keys for drawing have no name, and are nobody's sign.
            self._key_names[self._key] = attributes.get(
                "attr.name", "" if "yfiles.type" in attributes else self._key
            )

    def _start_graph(self) -> None:
        if self._collector is not None:
            raise self.error("a second graph starts here; save each in a file of its own")
        sign, self._warnings = choose_attribute(self._name, list(self._key_names.values()), self._options)
        self._sign_key = next((key for key, name in self._key_names.items() if name == sign), None)
        self._collector = Collector(self._name, self._options, signed=sign is not None)
