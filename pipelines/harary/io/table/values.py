"""Reads signs and weights as people spell them: numbers, decimal commas, `+` and `-`, or words."""

import math
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from harary_kernels.runtime.arrays import gather, select
from harary_kernels.runtime.device import Array, device_of

from ...core.arrays import bytes_of, flags_of, numbers_of
from ...core.options.reading import ReadOptions, parse_sign_map
from ..edge_list import Place, excerpt

# Words that name a side. By themselves yes, no, true and false do not: the column may ask "hostile?".
_POSITIVE = """+ -> --> positive pos plus trust trusts friend friends friendship friendly ally allies alliance
like likes agree agrees agreement support supports for pro yea aye favor favour approve approves upvote
cooperation activation activates activate activated activating activator stimulation stimulates stimulate
stimulating stimulatory stimulator induction induces induce inducer promotes promotion enhances increases
excitation excites excitatory agonist up upregulation upregulates up-regulation up-regulates upregulated"""
_NEGATIVE = """- -| --| negative neg minus distrust distrusts foe foes enemy enemies enmity hostile hostility
rival rivalry dislike dislikes disagree disagrees disagreement oppose opposes opposed opposition against con
contra nay disapprove disapproves downvote conflict inhibition inhibits inhibit inhibited inhibiting inhibitor
inhibitory repression represses repress repressed repressing repressor suppression suppresses suppress
suppressor decreases antagonist down downregulation downregulates down-regulation down-regulates
downregulated"""
WORDS = {
    **dict.fromkeys(_POSITIVE.split(), 1.0),
    **dict.fromkeys(_NEGATIVE.split(), -1.0),
    **dict.fromkeys(["neutral", "abstain", "abstention"], 0.0),
}
ANSWERS = {"yes": 1.0, "no": -1.0}
ASKS_FOR_A_SIDE = {"vote", "votes", "sign", "polarity", "valence"}  # columns in which `ANSWERS` are signs

_EFFECT = re.compile(r"(up|down)-?regulates(?= )")  # and then what, or how
_DASHES = str.maketrans(dict.fromkeys("\u2212\u2010\u2011\u2012\u2013\u2014\ufe63\uff0d", "-"))
_NUMBER = re.compile(r"[+-]?(?P<digits>[0-9]++\.?[0-9]*+|\.[0-9]++)(e[+-]?[0-9]++)?")
_GROUPED = {
    "point": re.compile(r"[+-]?[1-9][0-9]{0,2}(,[0-9]{3})+(\.[0-9]*)?"),
    "comma": re.compile(r"[+-]?[1-9][0-9]{0,2}(\.[0-9]{3})+(,[0-9]*)?"),
}

# Spellings that tell which decimal mark an input uses. The mark of 1,234 or 1.234 may group thousands.
_SURELY_DECIMAL = r"^[^a-zA-Z0-9]*(0|[0-9]{4,}|)MARK|^[^a-zA-Z]*MARK([0-9]{0,2}|[0-9]{4,}|[0-9]*[eE].*)$"
_MARKS = {
    "point": r"^[^a-zA-Z]*\.",
    "comma": r"^[^a-zA-Z]*,",
    "sure point": _SURELY_DECIMAL.replace("MARK", r"\."),
    "sure comma": _SURELY_DECIMAL.replace("MARK", ","),
}


class Mark(NamedTuple):
    """The first value that is spelt with some decimal mark."""

    row: int
    text: str


class Values(NamedTuple):
    numbers: Array  # float64, NaN where the text is no value
    marks: dict[str, Mark]


class ValueReader:
    def __init__(self, options: ReadOptions, column_name: str = "") -> None:
        self._decimal = options.decimal
        answers = ANSWERS if column_name.casefold() in ASKS_FOR_A_SIDE else {}
        self._words: dict[str, float] = WORDS | answers | _mapped_words(options)

    @property
    def of_flags(self) -> tuple[float, float]:
        """The values of false and true in a Boolean column."""
        return self._words.get("false", 0.0), self._words.get("true", 1.0)

    def read_one(self, text: str) -> float:
        """The value that `text` spells, or NaN."""
        if len(text) < 20 and text.isascii() and text.isdigit():  # most that a table's sample holds
            return self._words[text] if text in self._words else float(text)
        text = text.strip().translate(_DASHES).casefold()
        if text not in self._words and (effect := _EFFECT.match(text)):
            text = effect[0]
        return self._words[text] if text in self._words else self._number(text)

    def is_value(self, text: str) -> bool:
        return not math.isnan(self.read_one(text))

    def read(self, texts: pa.Array) -> Values:
        encoded = texts.dictionary_encode()
        distinct = encoded.dictionary
        return self.at_codes(distinct, self.read_distinct(distinct), numbers_of(encoded.indices))

    def read_distinct(self, distinct: pa.Array) -> np.ndarray:
        """On the host for both devices, so that both get its rounding."""
        numbers = np.full(len(distinct), np.nan)
        if self._decimal != "comma":
            with suppress(pa.ArrowInvalid):
                numbers[:] = numbers_of(distinct.cast(pa.float64()))
        for index in np.flatnonzero(~np.isfinite(numbers) | (numbers == 0)).tolist():
            numbers[index] = self.read_one(distinct[index].as_py())
        return numbers

    def at_codes(self, distinct: pa.Array, numbers: np.ndarray, codes: Array) -> Values:
        """The `numbers` of the `distinct` texts at the int32 `codes`, on the device of those."""
        marks = {} if self._decimal else _find_marks(distinct, numbers, codes)
        return Values(gather(device_of(codes).put(numbers), codes), marks)

    def why_not(self, text: str) -> str:
        """Why `text` is no value, and what to do about it."""
        if not text.strip():
            return "the sign is empty"
        if re.fullmatch(r"[+-]?[0-9]++[.,][0-9.,]*+", text):
            return f"the value {excerpt(text)} does not fit the decimal mark; see --decimal point|comma"
        if _NUMBER.fullmatch(text.casefold()) or re.fullmatch(r"(?i)[+-]?(nan|inf|infinity)", text):
            return f"the value {excerpt(text)} is not a number that a 64-bit float can hold"
        if re.fullmatch(r"[\W\d]*+", text) and any(map(str.isdigit, text)):
            return f"the value {excerpt(text)} is not a plain number; save it as in -1234.5"
        return (
            f"{excerpt(text)} is not a sign or a number. If it is a label, give its meaning with --sign-map; "
            "if the signs are elsewhere, name --columns"
        )

    def _number(self, text: str) -> float:
        if self._decimal and _GROUPED[self._decimal].fullmatch(text):
            text = text.replace("," if self._decimal == "point" else ".", "")
        elif self._decimal == "comma" and "." in text:
            return math.nan
        spelt = _NUMBER.fullmatch(text if self._decimal == "point" else text.replace(",", "."))
        if spelt is None:
            return math.nan
        number = float(spelt[0])
        underflows = number == 0 and spelt["digits"].strip("0.")
        return math.nan if underflows or math.isinf(number) else number


def is_number(text: str) -> bool:
    """Whether `text` is a number with either decimal mark."""
    return bool(_NUMBER.fullmatch(text.translate(_DASHES).casefold().replace(",", ".")))


def is_sign_word(text: str) -> bool:
    """Whether `text` spells a sign in letters."""
    return text[:1].isalpha() and text.casefold() in WORDS


def decimal_mark(marks: Mapping[str, Mark], locate: Callable[[int], Place], semicolons: bool) -> str | None:
    """The decimal mark of a whole input, if it has one. With `semicolons` the comma is the usual mark."""
    used = [kind for kind in ("point", "comma") if kind in marks]
    if len(used) == 2:
        earlier, later = sorted(marks[kind] for kind in used)
        cause = f"{excerpt(later.text)} and the earlier {excerpt(earlier.text)} use different decimal marks"
        raise locate(later.row).error(f"{cause}; say which is meant with --decimal point|comma")
    unusual = "point" if semicolons else "comma"
    if used == [unusual] and f"sure {unusual}" not in marks:
        cause = f"the {unusual} in {excerpt(marks[unusual].text)} may mark decimals or thousands"
        raise locate(marks[unusual].row).error(f"{cause}; say what marks decimals with --decimal point|comma")
    return used[0] if used else None


def _find_marks(distinct: pa.Array, numbers: np.ndarray, codes: Array) -> dict[str, Mark]:
    marks: dict[str, Mark] = {}
    data = bytes_of(distinct)[0]
    if not ((data == ord(".")) | (data == ord(","))).any():
        return marks
    for kind, pattern in _MARKS.items():
        if kind.startswith("sure ") and kind.removeprefix("sure ") not in marks:
            continue
        spelt = flags_of(pc.match_substring_regex(distinct, pattern)) & ~np.isnan(numbers)
        if spelt.any():
            row = int(select(gather(device_of(codes).put(spelt), codes)).indices()[0])
            marks[kind] = Mark(row, distinct[int(codes[row])].as_py())
    return marks


def _mapped_words(options: ReadOptions) -> dict[str, float]:
    replacements = parse_sign_map(options.sign_map) if options.sign_map else {}
    return {key: value for key, value in replacements.items() if isinstance(key, str)}
