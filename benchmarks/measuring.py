"""What the benchmarks share."""

import time
from collections.abc import Callable


def best_time(work: Callable[[], object], repeats: int = 1) -> float:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return min(times)


def report(name: str, value: float, unit: str, *, least: float = 0, most: float = 0) -> bool:
    """Print a figure beside its target, and say whether it is met."""
    is_met = value >= least if least else value <= most
    target = f"at least {least:g}" if least else f"at most {most:g}"
    print(f"{name:<58}{value:8.2f} {unit:<3} {target}: {'met' if is_met else 'MISSED'}", flush=True)
    return is_met
