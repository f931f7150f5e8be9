"""Reads CUDA sources: inlines their headers, and finds the parameter types of kernels and structs."""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

SCALARS = {
    name: np.dtype(dtype)
    for name, dtype in {
        "bool": "?",
        "i8": "i1",
        "u8": "u1",
        "u16": "u2",
        "int": "i4",
        "u32": "u4",
        "i64": "i8",
        "u64": "u8",
        "float": "f4",
        "double": "f8",
    }.items()
}

_INCLUDE = re.compile(r'^#include "(.+)"$', re.MULTILINE)
_COMMENT = re.compile(r"//.*")
_DECLARATION = re.compile(r"(?:const\s+)?(\w+)\s*(\*?)\s*(?:__restrict__\s+)?(\w+)")


class Parameter(NamedTuple):
    """One parameter of a kernel, or one field of a struct."""

    name: str
    type: str
    pointer: bool


def read_source(path: Path, included: set[Path] | None = None) -> str:
    """The text of `path` with each quoted header inlined once, so that CuPy's cache sees their changes."""
    included = set() if included is None else included
    if path.resolve() in included:
        return ""
    included.add(path.resolve())
    text = path.read_text(encoding="utf-8").replace("#pragma once", "")
    return _INCLUDE.sub(lambda match: read_source(path.parent / match[1], included), text)


def kernel_parameters(source: str, kernel: str) -> list[Parameter]:
    """The parameters of the `__global__` function named `kernel`."""
    pattern = rf"__global__\s+void\s+(?:__launch_bounds__\([^)]*\)\s*)?{kernel}\s*\(([^)]*)\)"
    return _declarations(source, pattern, ",", kernel)


def struct_fields(source: str, struct: str) -> list[Parameter]:
    """The fields of a plain struct that declares one field a statement."""
    return _declarations(source, rf"struct\s+{struct}\s*\{{([^}}]*)\}}", ";", struct)


def _declarations(source: str, pattern: str, separator: str, owner: str) -> list[Parameter]:
    found = re.search(pattern, _COMMENT.sub("", source))
    if found is None:
        raise LookupError(f"the CUDA source does not define {owner}")
    parameters = []
    for text in filter(None, map(str.strip, found[1].split(separator))):
        declaration = _DECLARATION.fullmatch(text)
        if declaration is None:
            raise TypeError(f"{owner}: cannot pass a value for `{text}`")
        parameters.append(Parameter(declaration[3], declaration[1], bool(declaration[2])))
    return parameters
