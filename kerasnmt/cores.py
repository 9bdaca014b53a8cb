"""How many cores this process may use: fewer than there are, under `taskset`, Slurm or Docker."""

import math
import os
from pathlib import Path

_QUOTA = Path("/sys/fs/cgroup/cpu.max")  # a container's microseconds in each period, or "max"


def cores() -> int:
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    try:
        quota, period = map(int, _QUOTA.read_text().split())
    except (OSError, ValueError):
        return count or 1
    return min(count or 1, math.ceil(quota / period))
