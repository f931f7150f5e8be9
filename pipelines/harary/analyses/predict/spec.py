"""The options and columns of `predict`."""

from datetime import date
from pathlib import Path
from typing import Any, Self

from pydantic import Field, field_validator, model_validator

from ...core.options.base import Options, Seed

SIGNS = ("positive", "negative")
TIES = [f"{sign}_{way}" for way in ("out", "in") for sign in SIGNS]  # in the order of the kernel's bits


class PredictOptions(Options):
    pairs: Path | None = Field(None, description="A table of the sources and targets to predict for.")
    holdout: float | None = Field(
        None,
        gt=0,
        lt=1,
        description="Hide this share of the pairs, in both directions, and predict their ties.",
    )
    holdout_after: str | None = Field(
        None, description="Learn from the rows up to this time, and predict the ties of those after it."
    )
    seed: Seed = 0

    @field_validator("holdout_after", mode="before")
    @classmethod
    def _time_as_text(cls, given: Any) -> Any:
        if isinstance(given, date):
            return given.isoformat()
        return str(given).strip() if isinstance(given, str | int | float) else given

    @model_validator(mode="after")
    def _one_task(self) -> Self:
        if [self.pairs, self.holdout, self.holdout_after].count(None) != 2:
            raise ValueError(
                "predict needs either pairs, a table of sources and targets; or holdout_after, a time; "
                "or holdout, such as 0.2"
            )
        return self


def _in_words(tie: str) -> str:
    return f"a {tie.replace('_out', ' tie from').replace('_in', ' tie to')}"


FEATURES = {
    **{
        f"{end}_{tie}": f"Known {tie.replace('_', ' ties ')} of the {end}, apart from this one".replace(
            " in of", " into"
        )
        for end in ("source", "target")
        for tie in TIES
    },
    "reverse_sign": "The sign of the tie from the target to the source, or 0 if none is known",
    **{
        f"via_{a}_{b}": f"Vertices with {_in_words(a)} the source and {_in_words(b)} the target"
        for a in TIES
        for b in TIES
    },
}
EARLIER = "earlier_sign"

options = PredictOptions
reads_rows = True
revision = 3
columns = {
    "predictions": {
        "source": "The vertex that the tie is from",
        "target": "The vertex that it is to",
        "probability": "That the tie is positive",
        "sign": "Its true sign, which the model has not seen; null if the pairs have none",
        "baseline": "A guess without a model: the mean positive share of the source's and the target's ties",
        **FEATURES,
        EARLIER: "With holdout_after: the sign that the tie had up to then, or 0 if it is new",
    }
}
