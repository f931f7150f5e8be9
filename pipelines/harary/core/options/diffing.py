"""The options of `diff`."""

from typing import Literal

from pydantic import Field

from .base import Options


class DiffOptions(Options):
    status_change: float = Field(
        0.1, ge=0, le=1, description="A status has changed if it differs by more than this."
    )
    overwrite: bool = Field(False, description="Replace other results in the output folder.")
    parts: bool = Field(False, description="Write each table as a folder of Parquet files.")
    report: bool = Field(False, description="Also write report.html.")
    export: Literal["csv"] | None = Field(None, description="Also export the tables.")

    @property
    def extras(self) -> set[str]:
        """The kinds of file to make from the finished tables."""
        return set(filter(None, ["report" * self.report, self.export]))
