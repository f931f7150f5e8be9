"""The user's own table of vertex names or attributes, read and joined to the nodes."""

from .joining import join_attributes
from .reading import read_attributes

__all__ = ["join_attributes", "read_attributes"]
