"""Tells whether stored work belongs to the same input and settings, and if not, what differs.

An identity is a flat mapping, fit for JSON, of the input's checksum and the settings that affect a result.
"""

import hashlib
import json
import shlex
from collections.abc import Mapping
from typing import Any

Identity = Mapping[str, Any]

CHECKSUM = "input_checksum"
NAMES = "names_and_reading"
_NO_FLAGS = (CHECKSUM, "sweep", "merges_repeats")
_FOLLOWING = (NAMES, "revision")  # these follow from other settings, or stop only one analysis


def fingerprint(identity: Identity) -> str:
    return hashlib.sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest()


def differences(stored: Identity, wanted: Identity) -> list[str]:
    """A phrase for each way in which `wanted` is not what was `stored`."""
    return [
        _difference(key, stored, wanted)
        for key in dict.fromkeys([*wanted, *stored])
        if stored.get(key) != wanted.get(key)
    ]


def way_on(stored: Identity, wanted: Identity) -> str:
    """A sentence with the flags that would make `wanted` what was `stored`, or nothing if no flags can."""
    flags = []
    for key in (key for key in wanted if stored.get(key) != wanted[key] and key not in _FOLLOWING):
        flag, value = key.replace("_", "-"), stored.get(key)
        if key in _NO_FLAGS or value is None or isinstance(value, list):
            return ""
        flags.append(
            {True: f"--{flag}", False: f"--no-{flag}"}[value]
            if isinstance(value, bool)
            else f"--{flag} {shlex.quote(str(value))}"
        )
    return f"Give {' '.join(flags)} to go on with it. " if flags else ""


def _difference(key: str, stored: Identity, wanted: Identity) -> str:
    if key == CHECKSUM:
        return "the input's contents differ"
    if key == NAMES:
        return "the inputs' names or reading options differ"
    if key == "revision":
        return "an earlier release computed it with a fault that is now mended"
    if key == "merges_repeats":
        return (
            "it merged repeated rows, as --duplicates asks"
            if stored[key]
            else "it kept repeated rows, which --duplicates merges"
        )
    if isinstance(wanted.get(key), list):  # the checksums of the files that an option names
        return f"the {key} differ"
    before, now = (repr(each[key]) if each.get(key) is not None else "unset" for each in (stored, wanted))
    return f"{key} was {before}, now {now}"
