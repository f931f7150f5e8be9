"""The spanning forest that prefers earlier edges: by Kruskal's method on the CPU, and Boruvka's on a GPU."""

from ....runtime.device import Array, device_of


def earliest_forest(vertices: int, source: Array, target: Array) -> Array:
    """A mask of the int32 edges `source`-`target` whose ends no earlier edges connect."""
    device = device_of(source)
    taken = device.xp.zeros(len(source), bool)
    device.twin(__name__).mark_forest(int(vertices), source, target, taken)
    return taken
