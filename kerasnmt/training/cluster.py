"""The processes that train one model together, on JAX's distributed runtime."""

import contextlib
import json
import logging
import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from kerasnmt.errors import InputError

log = logging.getLogger(__name__)

# The coordinator's address, the number of processes, and this one's index.
_BY_HAND = (
    ("JAX_COORDINATOR_ADDRESS", "JAX_NUM_PROCESSES", "JAX_PROCESS_ID"),
    tuple(f"KERAS_DISTRIBUTION_{x}" for x in ("JOB_ADDRESSES", "NUM_PROCESSES", "PROCESS_ID")),
)
# JAX's name for a launcher, and its count of processes. SLURM_NTASKS is also set outside srun.
_LAUNCHERS = {"ompi": "OMPI_COMM_WORLD_SIZE", "slurm": "SLURM_STEP_NUM_TASKS"}


class _PeerError(InputError):
    """Another process's error, which every process has already heard of."""


@dataclass(frozen=True)
class Cluster:
    """This process's place among all. Only the first validates, reports and writes."""

    index: int = 0
    size: int = 1

    @property
    def first(self) -> bool:
        return self.index == 0

    def gather(self, value: Any = None) -> list[Any]:
        """Wait for all processes, and return the JSON value of each, or raise its error."""
        if self.size == 1:
            return [value]
        messages = _exchange({"value": value})
        for index, message in enumerate(messages):
            if "error" in message:
                raise _PeerError(f"Process {index}: {message['error']}")
        return [message["value"] for message in messages]


@contextlib.contextmanager
def joined() -> Iterator[Cluster]:
    """Meet the other processes, if any. An `InputError` here ends them at their next `gather`."""
    cluster = _join()
    cluster.gather()  # connections time out unless all open them at about the same moment
    try:
        yield cluster
    except InputError as error:
        if cluster.size > 1 and not isinstance(error, _PeerError):
            _exchange({"error": str(error)})
        raise


def _join() -> Cluster:
    if "jax" not in sys.modules or not sys.modules["jax"].distributed.is_initialized():
        options = launch_options()
        if not options:
            return Cluster()
        from kerasnmt import backend

        if backend.ON_TENSORFLOW:
            if "coordinator_address" in options:
                raise InputError("To train in several processes, set KERAS_BACKEND=jax.")
            log.warning("Each process trains alone. To train one model, set KERAS_BACKEND=jax.")
            return Cluster()
        import jax

        jax.config.update("jax_enable_preemption_service", False)  # it would swallow SIGTERM
        jax.distributed.initialize(**options)
    return Cluster(sys.modules["jax"].process_index(), sys.modules["jax"].process_count())


def launch_options() -> dict[str, Any]:
    """What the environment gives `jax.distributed.initialize`: nothing, for a process alone."""
    launchers = [name for name, count in _LAUNCHERS.items() if os.environ.get(count, "1") != "1"]
    for names in _BY_HAND:
        address, size, index = (os.environ.get(name, "") for name in names)
        if address and (size or index or not launchers):
            if not (size.isdecimal() and index.isdecimal() and int(index) < int(size)):
                raise InputError(
                    f"{names[0]} is set, so {names[1]} must be the number of processes, and "
                    f"{names[2]} this one's index, counted from 0."
                )
            return {
                "coordinator_address": address.split(",")[0],
                "num_processes": int(size),
                "process_id": int(index),
                "cluster_detection_method": "deactivate",
            }
    return {"cluster_detection_method": launchers[0]} if launchers else {}


def _exchange(message: dict[str, Any]) -> list[dict[str, Any]]:
    from jax.experimental.multihost_utils import process_allgather

    text = json.dumps(message).encode()
    longest = int(process_allgather(np.int32(len(text))).max())
    padded = text.ljust(1 << longest.bit_length())  # each size is compiled
    return [json.loads(row.tobytes()) for row in process_allgather(np.frombuffer(padded, "uint8"))]
