"""The limits of a container and of a Slurm job count as the host's memory."""

import pytest

from harary_kernels.runtime import host_memory as module

MIB = 2**20


@pytest.fixture
def groups(tmp_path, monkeypatch):
    monkeypatch.setattr(module, "OWN_GROUPS", tmp_path / "own")
    monkeypatch.setattr(module, "GROUPS", tmp_path)
    for name in ("SLURM_MEM_PER_NODE", "SLURM_MEM_PER_CPU"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path


@pytest.mark.parametrize(
    "line, outer, limit, held",
    [
        ("0::/job/step", "job", "memory.max", "anon"),
        ("4:memory:/job/step", "memory/job", "memory.limit_in_bytes", "total_rss"),
    ],
    ids=["v2", "v1"],
)
def test_the_tightest_control_group_counts_less_its_page_cache(groups, line, outer, limit, held):
    (groups / "own").write_text(f"{line}\n")
    for folder, most in [(groups / outer, 300 * MIB), (groups / outer / "step", "max")]:
        folder.mkdir(parents=True)
        (folder / limit).write_text(f"{most}\n")
        (folder / "memory.stat").write_text(f"{held} {100 * MIB}\nfile {150 * MIB}\n")
    assert module.host_memory().free == 200 * MIB


@pytest.mark.parametrize(
    "settings", [{"SLURM_MEM_PER_NODE": "2"}, {"SLURM_MEM_PER_CPU": "1", "SLURM_CPUS_ON_NODE": "2"}]
)
def test_a_slurm_job_that_holds_more_than_it_asked_for_has_nothing_free(groups, settings, monkeypatch):
    assert module.host_memory().free > 0
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    assert module.host_memory() == (0, 0)
