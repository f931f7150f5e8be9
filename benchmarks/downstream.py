"""Times `harary generate`, and the report and exports of an output folder, as whole processes."""

import argparse
import sys
import tempfile
from pathlib import Path

from measure import print_header, print_row, run_process


def time_command(label: str, arguments: list[object], scratch: Path) -> None:
    """Run a command that writes into `scratch`, print its row, and empty the folder again."""
    process = run_process([sys.executable, "-m", "harary", *arguments])
    seconds = f"{process.seconds:.1f}", f"{process.cpu_seconds:.1f}"
    written = list(scratch.iterdir())
    size = sum(file.stat().st_size for file in written)
    print_row([label, *seconds, f"{process.peak_bytes / 1e9:.2f}", f"{size / 1e6:,.2f}"])
    for file in written:
        file.unlink()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--generate", type=int, nargs="*", default=[], metavar="EDGES", help="graph sizes")
    parser.add_argument("--report", type=Path, nargs="*", default=[], metavar="DIR", help="output folders")
    parser.add_argument("--export", type=Path, nargs="*", default=[], metavar="DIR", help="output folders")
    arguments = parser.parse_args()
    print_header("Command", "Seconds", "CPU seconds", "Peak GB", "Written MB")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        for edges in arguments.generate:
            command = ["generate", "--nodes", edges // 10, "--edges", edges, "-o", scratch / "graph.parquet"]
            time_command(f"generate {edges:,} edges", command, scratch)
        for folder in arguments.report:
            time_command(f"report {folder.name}", ["report", folder, "-o", scratch], scratch)
        for folder in arguments.export:
            for kind in ("csv", "graphml"):
                time_command(
                    f"{kind} {folder.name}", ["export", folder, "--to", kind, "-o", scratch], scratch
                )


if __name__ == "__main__":
    main()
