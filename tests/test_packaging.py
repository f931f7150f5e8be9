import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
CUDA_SOURCES = sorted([*ROOT.glob("kernels/**/*.cu"), *ROOT.glob("benchmarks/*.cu")])


@pytest.mark.skipif(shutil.which("nvcc") is None, reason="needs nvcc")
@pytest.mark.parametrize("source", CUDA_SOURCES, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_cuda_compiles_for_the_oldest_supported_gpu(source, tmp_path):
    command = ["nvcc", "-std=c++17", "-arch=sm_75", "-cubin", "-o", tmp_path / "out.cubin", source]
    compiled = subprocess.run(command, capture_output=True, text=True)
    assert compiled.returncode == 0, compiled.stderr


def test_the_wheel_holds_every_source_file(tmp_path):
    wheel = pytest.importorskip("hatchling.builders.wheel")
    (built,) = wheel.WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    sources = {
        file.relative_to(ROOT / folder).as_posix()
        for folder in ("kernels", "pipelines")
        for file in (ROOT / folder).rglob("*")
        if file.is_file() and "__pycache__" not in file.parts
    }
    assert any(name.endswith(".cu") for name in sources)
    assert sources <= set(zipfile.ZipFile(built).namelist())


def test_kernels_do_not_depend_on_pipelines():
    for file in ROOT.glob("kernels/**/*.py"):
        assert not any(
            line.split()[1:2] == ["harary"] or "from harary." in line
            for line in file.read_text().splitlines()
        )
