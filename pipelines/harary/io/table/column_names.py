"""What the usual column names mean."""

import re
from collections.abc import Sequence

SOURCES = {"source", "src", "from"}
TARGETS = {"target", "tgt", "trg", "dst", "dest", "destination", "to"}

# Other names of the two ends. They count only together.
END_PAIRS = [
    pair.split("/")
    for pair in """u/v i/j row/col row/column head/tail start/end ego/alter sender/receiver sender/recipient
    voter/nominee voter/candidate rater/ratee trustor/trustee truster/trustee regulator/target tf/target
    user/item user/movie user/product reviewer/product reviewer/asin quelle/ziel""".split()  # noqa: SIM905
]

# Names of the sign column. One of an earlier group is preferred.
SIGN_NAMES = [
    set(group.split())
    for group in (
        "sign signs polarity valence",
        "weight weights",
        "value rating ratings score vote sentiment trust stars correlation cost costs w",
    )
]

# Names that may stand above signs, or above something else.
LIKELY_SIGNS = set(
    """cor corr pcor r rho tau pearson spearman kendall coef coefficient beta effect mor mode interaction
    regulation""".split()  # noqa: SIM905
)

# Names of columns that are neither an end nor the sign.
INDEXES = {"", "unnamed", "index", "idx", "id", "key"}
TIMES = {"time", "timestamp", "timeset", "ts", "date", "datetime", "year"}

_SIGNIFICANCE = re.compile(r"(.* )?([pq] ?(val|value|values|adj|adjusted)|fdr)( .*)?|(adj |adjusted )?p")

_FILLER = {"id", "ids", "node", "nodeid", "vertex", "edge"}


def words_of(name: str) -> list[str]:
    """The words and numbers of a name such as FromNodeId or user_1, in lower case, less those like id."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold()
    spaced = re.sub(r"^(from|to|source|target|src|dst|user|item|movie)(?=node|id$)", r"\1 ", spaced)
    words = re.findall(r"[^\W\d_]+|\d+", spaced)
    return [word for word in words if word not in _FILLER] or words


def named_ends(names: Sequence[str]) -> tuple[list[int], list[int]] | None:
    """The columns that are named like a source and like a target, if there are both."""
    words = [words_of(name) for name in names]
    for source_names, target_names in [(SOURCES, TARGETS), *(({one}, {other}) for one, other in END_PAIRS)]:
        exact = source_names is not SOURCES
        sources, targets = _matching(words, source_names, exact), _matching(words, target_names, exact)
        if sources and targets and set(sources).isdisjoint(targets):
            return sources, targets
    return None


def numbered_ends(names: Sequence[str]) -> tuple[int, int] | None:
    """The first two columns named like node1 and node2, or gene_a and gene_b, but not like V1, V2 and V3."""
    keys = [re.sub(r"[\W_]", "", name.casefold()) for name in names]
    present = set(keys)
    for index, key in enumerate(keys):
        for first, second, others in (("1", "2", "03"), ("a", "b", "c")):
            stem = key.removesuffix(first)
            if stem and stem != key and stem + second in present and not {stem + n for n in others} & present:
                return index, keys.index(stem + second)
    return None


def named_signs(names: Sequence[str]) -> list[list[int]]:
    """For each group of `SIGN_NAMES`, the columns that bear one of its names."""
    words = [[] if is_significance(name) else words_of(name) for name in names]
    return [_matching(words, group, exact=False) for group in SIGN_NAMES]


def is_sign_name(name: str) -> bool:
    return any(named_signs([name]))


def is_likely_sign(name: str) -> bool:
    return not is_significance(name) and bool(_matching([words_of(name)], LIKELY_SIGNS, exact=False))


def is_significance(name: str) -> bool:
    """Whether `name` is that of a p-value or the like, which is never a sign."""
    return bool(_SIGNIFICANCE.fullmatch(" ".join(words_of(name))))


def is_coordinate(name: str) -> bool:
    return bool(_matching([words_of(name)], {"lat", "latitude", "lon", "lng", "longitude", "x", "y"}, False))


def names_an_item(name: str) -> bool:
    """Whether a target column of this name holds another kind of thing than the sources."""
    return words_of(name) in (["item"], ["movie"], ["product"], ["asin"])


def is_time(name: str) -> bool:
    return bool(_matching([words_of(name)], TIMES, exact=False))


def is_bystander(name: str) -> bool:
    return is_time(name) or bool(_matching([words_of(name) or [""]], INDEXES, exact=False))


def _matching(words: Sequence[list[str]], names: set[str], exact: bool) -> list[int]:
    """The columns whose whole name is one of `names`, or else those whose first or last word is."""
    whole = [index for index, each in enumerate(words) if len(each) == 1 and each[0] in names]
    if whole or exact:
        return whole
    return [index for index, each in enumerate(words) if each and {each[0], each[-1]} & names]
