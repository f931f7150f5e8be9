"""The keys in the names of folders such as `year=2011/region=north/`, as Hive and Spark write them."""

from pathlib import PurePath
from urllib.parse import unquote

from ..open import InputFile

NULL = "__HIVE_DEFAULT_PARTITION__"


def folder_keys(file: InputFile) -> dict[str, str | None]:
    """Those of the folders above `file`, also within an archive. Of two with one key, the deeper counts."""
    member = file.name.removeprefix(file.stored.name).lstrip(":/ ")
    folders = [*file.stored.path.parent.parts, *PurePath(member).parent.parts]
    pairs = (folder.split("=", 1) for folder in folders if "=" in folder[1:])
    return {unquote(key): None if value == NULL else unquote(value) for key, value in pairs}
