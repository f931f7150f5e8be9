"""The graphs that a sampler refuses at once, because it would not finish on them."""

MAX_EXHAUSTIVE_TREES = 10_000_000

# A cycle of 64,000 vertices is just past this: its walks take some ten seconds a tree on one core.
MAX_WALK_STEPS = 1_000_000_000


class OutOfReach(ValueError):
    """A graph past one of these limits. The message says which, and by how much."""
