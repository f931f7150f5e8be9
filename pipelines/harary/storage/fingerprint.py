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
        _difference(key, stored, wanted)
        for key in dict.fromkeys([*wanted, *stored])
        if stored.get(key) != wanted.get(key)
    ]


def _difference(key: str, stored: Identity, wanted: Identity) -> str:
    if key == CHECKSUM:
        return "the input's contents differ"
    if key == NAMES:
        return "the inputs' names or reading options differ"
    if isinstance(wanted.get(key), list):  # the checksums of the files that an option names
        return f"the {key} differ"
    before, now = (repr(each[key]) if key in each else "its default" for each in (stored, wanted))
    return f"{key} was {before}, now {now}"
