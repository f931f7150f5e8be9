"""Numbers the clusters that a search found, and counts their edges."""

from harary_kernels.runtime.device import Array, device_of
from harary_kernels.runtime.histograms import count_each

from ...algorithms.scope import Scope


def by_size(labels: Array) -> tuple[Array, Array]:
    """Each vertex's cluster and each cluster's size, largest first. A tie goes to the smaller label."""
    xp = device_of(labels).xp
    size = count_each(labels, len(labels))
    used = xp.flatnonzero(size)
    used = used[xp.argsort(used - (size[used] << 32))]
    number = xp.empty(len(labels), xp.int32)
    number[used] = xp.arange(len(used), dtype=xp.int32)
    return number[labels], size[used]


def cluster_table(scope: Scope, cluster: Array, size: Array) -> dict[str, Array]:
    xp = scope.graph.device.xp
    ends = cluster[scope.source], cluster[scope.target]
    inside, positive = ends[0] == ends[1], scope.sign > 0

    def count_ends(edges: Array) -> Array:
        return sum(count_each(end[edges], len(size)) for end in ends)

    return {
        "cluster": xp.arange(len(size), dtype=xp.int32),
        "size": size,
        "positive_inside": count_ends(inside & positive) // 2,
        "negative_inside": count_ends(inside & ~positive) // 2,
        "positive_outside": count_ends(~inside & positive),
        "negative_outside": count_ends(~inside & ~positive),
    }
