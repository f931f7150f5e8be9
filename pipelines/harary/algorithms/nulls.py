"""What the analyses with `null` share: the samples of signs, and how a figure compares with them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from harary_kernels.nulls import NullModel, Shuffles, Tosses
from harary_kernels.nulls.entropy import TOLERANCE, fit_chances
from harary_kernels.runtime.device import Array, Device, device_of
from harary_kernels.runtime.histograms import count_negative

from ..core.analysis import Context
from ..core.messages import warn
from ..core.options.nulls import NullOptions
from ..execution.sampling import open_sampling
from ..execution.tally import Columns
from ..execution.work import Engine


@dataclass(frozen=True, eq=False)
class NullProblem:
    """Edges, and all that fixes the samples of their signs. It can be sent to workers."""

    task = "Drawing signs"
    unit = "samples"
    count_type = np.int64

    vertices: int
    source: Array
    target: Array
    sign: Array
    seed: int
    engine: Callable[["NullProblem"], Engine]
    chances: Array | None = None  # of the model `degree`

    @classmethod
    def of(
        cls, vertices: int, source: Array, target: Array, sign: Array, options: Any, engine: Any
    ) -> "NullProblem":
        if options.null_model == "shuffle":
            return cls(vertices, source, target, sign, options.seed, engine)
        chances, error = fit_chances(vertices, source, target, sign < 0)
        if error > TOLERANCE:
            warn(
                f"The null model did not converge: a vertex's expected negative edges are off by {error:.2g}."
            )
        return cls(vertices, source, target, sign, options.seed, engine, chances)

    @property
    def device(self) -> Device:
        return device_of(self.source)

    @property
    def least_bytes(self) -> int:
        return 70 * len(self.source) + 16 * self.vertices

    @property
    def model(self) -> NullModel:
        if self.chances is None:
            return Shuffles(self.device, len(self.sign), count_negative(self.sign))
        return Tosses(self.chances)

    def to(self, device: Device) -> "NullProblem":
        arrays = {name: getattr(self, name) for name in ("source", "target", "sign", "chances")}
        return replace(self, **{name: device.put(each) for name, each in arrays.items() if each is not None})

    def start(self) -> Engine:
        return self.engine(self)

    def draw(self, samples: int, context: Context) -> Columns:
        """A row for each sample."""
        with open_sampling(self, context) as sampling:
            return {"sample": np.arange(samples)} | sampling.draw(samples).sample_columns()


def compared(
    observed: float, values: np.ndarray, as_extreme: np.ndarray, options: NullOptions
) -> dict[str, Any]:
    """The section `null` of a summary. `as_extreme` flags the samples that are at least as balanced."""
    mean = float(values.mean())
    sd = None if len(values) == 1 else float(values.std(ddof=1)) if np.ptp(values) else 0.0
    return {
        "samples": options.null,
        "model": options.null_model,
        "observed": observed,
        "mean": mean,
        "sd": sd,
        "z": (observed - mean) / sd if sd else None,
        "p": (1 + int(np.count_nonzero(as_extreme))) / (1 + len(values)),
    }


def in_words(null: dict[str, Any], spelt: Callable[[float], str]) -> str:
    spread = f" ± {spelt(null['sd'])}" if null["sd"] is not None else ""
    return f"{spelt(null['mean'])}{spread} by chance (p = {null['p']:.2g})"
