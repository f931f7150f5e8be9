"""Reads YAML into mappings that remember where each key came from."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from ...core.errors import InputError, OptionError, UsageError
from ...io.formats.text.encoding import detect_encoding

MAX_BYTES = 4 * 2**20
MAX_VALUES = 500_000
MAX_MERGES = 20_000

# Text from a web page or a word processor has other blanks than the space, which YAML takes for letters.
_BLANKS = re.compile("[ \u00a0\u2000-\u200a\u202f\u3000]+")


class Place(NamedTuple):
    """Where a key was written, for messages, and the folder that its paths are relative to."""

    label: str
    folder: Path


class Section(dict[Any, Any]):
    """One mapping of a config."""

    def __init__(self, place: Place) -> None:
        super().__init__()
        self.place = place
        self._places: dict[Any, Place] = {}

    def set(self, key: Any, value: Any, place: Place) -> None:
        self[key], self._places[key] = value, place

    def place_of(self, key: Any) -> Place:
        return self._places.get(key, self.place)

    def error(self, key: Any, cause: str) -> UsageError:
        return UsageError(f"{self.place_of(key).label}: {cause}")

    def over(self, other: "Section") -> "Section":
        """This section, with the keys of `other` that it lacks."""
        return Section(self.place).take(other).take(self)

    def take(self, other: "Section") -> "Section":
        """Set every key of `other` here."""
        for key, value in other.items():
            self.set(key, value, other.place_of(key))
        return self

    def section(self, key: Any) -> "Section":
        """The mapping under `key`, made empty if the key is absent or has no value."""
        if self.get(key) is None:
            self.set(key, Section(self.place_of(key)), self.place_of(key))
        if not isinstance(self[key], Section):
            raise self.error(key, f"{key} must hold keys and values, not {self[key]!r}")
        return self[key]

    @contextmanager
    def locating(self) -> Iterator[None]:
        """Start the message of a mistake in an option with the place of its key."""
        try:
            yield
        except OptionError as error:
            raise self.error(error.key, str(error)) from None


def read_document(file: Path) -> Section:
    try:
        with file.open("rb") as stream:
            data = stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(file, error.strerror or str(error)) from None
    if len(data) > MAX_BYTES:
        raise InputError(file, f"a config can be at most {MAX_BYTES // 2**20} MiB")
    try:
        text = data.decode(detect_encoding(data)).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        raise InputError(file, f"is not {error.encoding} text throughout; save it as UTF-8") from None
    document = parse_yaml(_BLANKS.sub(_as_spaces, text), str(file), file.parent)
    if not isinstance(document, Section):
        raise InputError(file, "a config must hold keys and values, such as input, output and analyses")
    return document


def _as_spaces(blanks: re.Match[str]) -> str:
    """Spaces for the `blanks` beside YAML's punctuation or a line's end. Those within a name are kept."""
    text, (start, end) = blanks.string, blanks.span()
    before, after = text[start - 1 : start], text[end : end + 1]
    return " " * len(blanks[0]) if before in "\r\n:-,[{" or after in "\r\n:#,[]{}" else blanks[0]


def from_python(value: Any, where: str = "config") -> Any:
    """A config that is given as a mapping. Its paths are relative to the working directory."""
    if isinstance(value, Mapping):
        section = Section(Place(where, Path()))
        for key, each in value.items():
            section.set(key, from_python(each, f"{where}[{key!r}]"), section.place)
        return section
    if isinstance(value, list | tuple):
        return [from_python(each, f"{where}[{index}]") for index, each in enumerate(value)]
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return _from_environment(value, where) if isinstance(value, str) else value


def _from_environment(text: str, where: str) -> str:
    """`text` with each `${env:NAME}` replaced. The value is only ever text, never more YAML."""

    def value_of(found: re.Match[str]) -> str:
        if found[1] not in os.environ:
            raise UsageError(f"{where}: the environment variable {found[1]} is not set")
        return os.environ[found[1]]

    return re.sub(r"\$\{env:([^{}]*)\}", value_of, text)


def parse_yaml(text: str, name: str, folder: Path) -> Any:
    """Sections, lists and strings. Options convert the strings, so `007` and `no` stay as written."""
    try:
        root = yaml.compose(text, yaml.SafeLoader)
        return None if root is None else _Converter(name, folder).convert(root)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        raise InputError(name, f"this is not valid YAML: {error.problem}", line) from None
    except yaml.YAMLError as error:
        raise InputError(name, f"this is not text: {str(error).splitlines()[0]}") from None
    except RecursionError:
        raise InputError(name, "the YAML nests too deeply, or an anchor holds itself") from None


class _Converter:
    def __init__(self, name: str, folder: Path) -> None:
        self._name, self._folder, self._values, self._merges = name, folder, 0, 0

    def convert(self, node: yaml.Node) -> Any:
        self._values += 1
        if self._values > MAX_VALUES:
            raise InputError(self._name, f"with its anchors expanded it holds over {MAX_VALUES:,} values")
        if isinstance(node, yaml.MappingNode):
            return self._section(node)
        if isinstance(node, yaml.SequenceNode):
            return [self.convert(item) for item in node.value]
        return None if node.tag.endswith(":null") else _from_environment(node.value, self._place(node).label)

    def _section(self, node: yaml.MappingNode) -> Section:
        section = Section(self._place(node))
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise UsageError(f"{self._place(key).label}: a key must be a word")
            if key.value in section:
                raise UsageError(f"{self._place(key).label}: {key.value} is given twice")
            if key.value == "<<":
                self._merges += len(value.value) if isinstance(value, yaml.SequenceNode) else 1
            if self._merges > MAX_MERGES:
                raise UsageError(
                    f"{self._place(key).label}: the config has over {MAX_MERGES:,} merges with <<"
                )
            section.set(key.value, self.convert(value), self._place(key))
        merged, whole = section.pop("<<", []), Section(section.place)
        for defaults in reversed(merged if isinstance(merged, list) else [merged]):
            if not isinstance(defaults, Section):
                raise section.error("<<", "only keys and values can be merged with <<")
            self._values += len(defaults)
            whole.take(defaults)
        return whole.take(section)

    def _place(self, node: yaml.Node) -> Place:
        return Place(f"{self._name}, line {node.start_mark.line + 1}", self._folder)
