"""A job opens each input once and reads each byte once, for its format, size, rows and checksum."""

import gzip
import hashlib
import subprocess
import sys

import numpy as np
import pytest

from commands import summary_of
from graphs import random_rows

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="counts the bytes that Linux says were read")

# The first job loads every module, so that the second reads nothing but its input.
COUNTING = """
import sys, warnings, psutil, harary
warnings.simplefilter("ignore")
file, output = sys.argv[1:]
harary.match(file, output=output + ".first")
opened = []
sys.addaudithook(lambda event, arguments: event == "open" and opened.append(str(arguments[0])))
before = psutil.Process().io_counters().read_chars
harary.match(file, output=output)
print(opened.count(file), psutil.Process().io_counters().read_chars - before)
"""


@pytest.mark.parametrize("pack", [bytes, gzip.compress], ids=["plain", "gzip"])
def test_a_job_reads_its_input_once(pack, tmp_path):
    rows = random_rows(0, 10**6, 500_000).tolist()
    data = pack("".join(f"{a},{b},{sign}\n" for a, b, sign in rows).encode())
    (tmp_path / "edges").write_bytes(data)
    command = [sys.executable, "-c", COUNTING, tmp_path / "edges", tmp_path / "out"]
    opens, bytes_read = np.int64(subprocess.run(command, capture_output=True, check=True).stdout.split())
    bytes_read -= sum(file.stat().st_size for file in (tmp_path / "out").glob("*.parquet"))  # their checksums
    assert opens == 1 and len(data) <= bytes_read < 1.1 * len(data)
    assert summary_of(tmp_path / "out")["input"]["checksum"] == f"sha256:{hashlib.sha256(data).hexdigest()}"
