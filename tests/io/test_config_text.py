"""A config as editors, word processors and web pages leave it."""

import pytest

from harary.core.errors import InputError
from harary.jobs.config.document import read_document

TEXT = "input: Zoë\u00a0B.csv  # a name\nread:\n  columns: [a, b]\nanalyses:\n  - balance: {seed: 1} \n"
CONFIG = {
    "input": "Zoë\u00a0B.csv",
    "read": {"columns": ["a", "b"]},
    "analyses": [{"balance": {"seed": "1"}}],
}


@pytest.mark.parametrize("blank", [" ", "\u00a0"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_blanks_encodings_and_line_ends(tmp_path, blank, encoding, end):
    (tmp_path / "job.yaml").write_bytes(TEXT.replace(" ", blank).replace("\n", end).encode(encoding))
    assert read_document(tmp_path / "job.yaml") == CONFIG


def test_two_encodings_in_one_config(tmp_path):
    (tmp_path / "job.yaml").write_bytes("a: é\n".encode() + "b: é\n".encode("cp1252"))
    with pytest.raises(InputError, match="save it as UTF-8"):
        read_document(tmp_path / "job.yaml")
