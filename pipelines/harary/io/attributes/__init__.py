"""The user's own table of vertex names or attributes, read and joined to the nodes."""

from .joining import rows_by_vertex
from .reading import read_attributes

__all__ = ["read_attributes", "rows_by_vertex"]
