"""Options of `harary generate`."""

from pydantic import Field

from .base import Options, Seed


class GenerateOptions(Options):
    nodes: int = Field(1000, ge=2, lt=2**30, description="Vertices in the graph.")
    edges: int | None = Field(None, ge=1, lt=2**31, description="Distinct edges. Unset, ten for each vertex.")
    factions: int = Field(2, ge=1, description="Planted groups; 2 gives two camps.")
    noise: float = Field(0.05, ge=0, le=1, description="Share of the edges whose sign is flipped.")
    between: float | None = Field(
        None, ge=0, le=1, description="Share of the edges that join two factions. Unset, about a quarter."
    )
    imbalance: float = Field(2.0, ge=1, le=1e9, description="Size of the largest faction over the smallest.")
    skew: float = Field(0.6, ge=0, le=0.9, description="How far hubs stand out; 0 gives even degrees.")
    seed: Seed = 0
