import os

import pytest

from kerasnmt.cores import cores


@pytest.mark.parametrize(
    ("quota", "expected"),
    [(None, 4), ("max 100000\n", 4), ("150000 100000\n", 2), ("900000 100000\n", 4)],
)
def test_affinity_and_a_containers_quota_both_count(quota, expected, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(4), raising=False)
    monkeypatch.setattr("kerasnmt.cores._QUOTA", tmp_path / "cpu.max")
    if quota:
        (tmp_path / "cpu.max").write_text(quota)
    assert cores() == expected
