"""Where training runs, and in what precision."""

from pathlib import Path

import keras

from kerasnmt import backend


def describe() -> str:
    gpus = backend.gpu_count()
    return f"{f'{gpus} GPU' if gpus else 'the CPU'} with {keras.backend.backend()}"


def fastest_precision() -> str:
    if backend.gpu_count():
        # On TensorFlow, only float16 reaches cuDNN on every GPU that has tensor cores.
        return "mixed_float16" if backend.ON_TENSORFLOW else "mixed_bfloat16"
    processor = Path("/proc/cpuinfo")
    native = processor.exists() and "avx512_bf16" in processor.read_text()
    return "mixed_bfloat16" if native and backend.ON_TENSORFLOW else "float32"
