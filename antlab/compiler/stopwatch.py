"""The time that a thread has spent on compiling or loading kernels, which is no run's own."""

import threading
import time
from typing import Any

from numba.core import event


class _Clock(threading.local):
    seconds, depth = 0.0, 0


_clock = _Clock()


class _Listener(event.Listener):  # type: ignore[misc]
    """Numba holds its lock for both, and takes it again for each routine that a kernel calls."""

    def on_start(self, _: Any) -> None:
        _clock.seconds -= 0 if _clock.depth else time.perf_counter()
        _clock.depth += 1

    def on_end(self, _: Any) -> None:
        _clock.depth -= 1
        _clock.seconds += 0 if _clock.depth else time.perf_counter()


event.register("numba:compiler_lock", _Listener())


def seconds_compiling() -> float:
    return _clock.seconds
