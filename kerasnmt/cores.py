"""How many cores this process may use, which under `taskset` or Slurm is fewer than there are."""

import os


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
