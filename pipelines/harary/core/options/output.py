"""Options for what goes into the output folder beside the analyses' tables."""

from pathlib import Path
from typing import Literal

from pydantic import Field

from .base import Options

ExportFormat = Literal["csv", "graphml"]


class OutputOptions(Options):
    report: bool = Field(False, description="Also write report.html.")
    export: Literal["csv", "graphml", "both"] | None = Field(None, description="Also export the tables.")

    @property
    def extras(self) -> set[str]:
        """The kinds of file to make from the finished tables."""
        exports = {"csv", "graphml"} if self.export == "both" else {self.export} if self.export else set()
        return exports | ({"report"} if self.report else set())


class AttributeOptions(Options):
    attributes: Path | None = Field(
        None, description="A table of vertex names or attributes to join to nodes."
    )
    attributes_key: str | None = Field(None, description="That table's column of vertex ids.")
