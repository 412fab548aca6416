"""Chooses the device and number format for the machine that this process runs on."""

import os
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.settings import Settings

# The GPU that Spark gave the running task. Set for each task, since one worker serves many.
GPU_VARIABLE = "MDSUM_GPU"
_GPU_DEVICES = ("/dev/nvidiactl", "/dev/dxg")  # on Linux, and in WSL


@dataclass(frozen=True)
class Hardware:
    device: str
    precision: str
    threads: int


def choose_hardware(settings: Settings) -> Hardware:
    # Spark sets OMP_NUM_THREADS to the task's CPUs.
    threads = int(os.environ.get("OMP_NUM_THREADS") or os.cpu_count() or 1)
    if settings.device != "cpu" and settings.precision != "int8" and _has_gpu():
        device, fastest = f"cuda:{os.environ.get(GPU_VARIABLE, '0')}", "float16"
    elif settings.device == "cuda":
        raise UsageError("--device cuda needs a CUDA GPU, and a --precision other than int8")
    else:
        device, fastest = "cpu", "bfloat16" if has_bfloat16_units() else "int8"
    return Hardware(device, fastest if settings.precision == "auto" else settings.precision, threads)


def has_bfloat16_units() -> bool:
    features = Path("/proc/cpuinfo")
    return features.exists() and "amx_bf16" in features.read_text()


def _has_gpu() -> bool:
    # Importing torch costs seconds, so a worker on a machine with no NVIDIA driver does not ask it.
    if not any(map(os.path.exists, _GPU_DEVICES)) or find_spec("torch") is None:
        return False
    import torch

    return torch.cuda.is_available()
