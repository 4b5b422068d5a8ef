"""The kind of processor that a bundle's kernels are compiled for."""

import platform

import numpy as np


def numba_settings() -> dict[str, str]:
    """Without a name for the kind, numba compiles for the very model that it runs on."""
    settings = {"NUMBA_CACHE_LOCATOR_CLASSES": "kernel_cache.Locator"}
    if kind := _kind():
        settings |= {"NUMBA_CPU_NAME": kind, "NUMBA_CPU_FEATURES": ""}
    return settings


def _kind() -> str | None:
    if platform.machine() in ("arm64", "aarch64"):
        return "generic"
    extensions = np.show_config(mode="dicts")["SIMD Extensions"]
    # AVX2, which is as fast for these kernels as AVX-512.
    return "x86-64-v3" if "X86_V3" in extensions.get("found", ()) else None
