"""Tells whether stored work belongs to the same input and settings, and if not, what differs.

An identity is a flat mapping, fit for JSON, of the input's checksum and the settings that affect a result.
"""

import hashlib
import json
from collections.abc import Mapping
from typing import Any

Identity = Mapping[str, Any]

CHECKSUM = "input_checksum"
NAMES = "names_and_reading"


def fingerprint(identity: Identity) -> str:
    return hashlib.sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest()


def differences(stored: Identity, wanted: Identity) -> list[str]:
    """A phrase for each way in which `wanted` is not what was `stored`."""
    return [
        _difference(key, stored.get(key), wanted.get(key))
        for key in dict.fromkeys([*wanted, *stored])
        if stored.get(key) != wanted.get(key)
    ]


def _difference(key: str, stored: Any, wanted: Any) -> str:
    if key == CHECKSUM:
        return "the input's contents differ"
    if key == NAMES:
        return "the inputs' names or reading options differ"
    if isinstance(wanted, list):  # the checksums of the files that an option names
        return f"the {key} differ"
    return f"{key} was {stored!r}, now {wanted!r}"
