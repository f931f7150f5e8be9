"""Options for what goes into the output folder beside the analyses' tables."""

from pathlib import Path
from typing import Literal, Self, get_args

from pydantic import Field, model_validator

from .base import Options

FigureFormat = Literal["svg", "png", "pdf"]
FIGURE_FORMATS = get_args(FigureFormat)
ExportFormat = Literal["csv", "graphml"]


class OutputOptions(Options):
    parts: bool = Field(False, description="Write each table as a folder of Parquet files, in parallel.")
    report: bool = Field(False, description="Also write report.html.")
    export: Literal["csv", "graphml", "both"] | None = Field(None, description="Also export the tables.")
    figures: Literal["svg", "png", "pdf"] | None = Field(
        None, description="Also save each chart of the report as a file."
    )

    @property
    def extras(self) -> set[str]:
        """The kinds of file to make from the finished tables."""
        exports = {"csv", "graphml"} if self.export == "both" else {self.export} if self.export else set()
        return exports | ({"report"} if self.report else set()) | ({self.figures} if self.figures else set())


class RowMapOptions(Options):
    row_map: bool = Field(False, description="Also write rows.parquet: the edge that each input row became.")


class AttributeOptions(Options):
    attributes: Path | None = Field(
        None, description="A table of vertex names or attributes to join to nodes."
    )
    attributes_key: str | None = Field(None, description="That table's column of vertex ids.")

    @model_validator(mode="after")
    def _key_needs_a_table(self) -> Self:
        if self.attributes_key is not None and self.attributes is None:
            raise ValueError("attributes_key names a column of attributes, so give that table too")
        return self
