"""Results in the formats of other tools: CSV for spreadsheets, GraphML for Gephi and NetworkX."""

from .graphml import write_graphml
from .spreadsheet import write_csv

__all__ = ["write_csv", "write_graphml"]
