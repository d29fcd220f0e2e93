"""Spreads work over threads. Kernels release the GIL, so threads use every core."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import TypeVar

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _result(future: Future[Outcome]) -> Outcome:
    while not future.done():
        wait([future], 0.1)  # a wait without a timeout would not wake for Ctrl-C on Windows
    return future.result()


def in_order(
    work: Callable[[Job], Outcome], jobs: Iterable[Job], workers: int
) -> Generator[Outcome]:
    """`map` on threads, with only a few jobs in hand at a time. Closing it starts no more."""
    pool = ThreadPoolExecutor(workers)
    started: deque[Future[Outcome]] = deque()
    try:
        for job in jobs:
            started.append(pool.submit(work, job))
            if len(started) >= 8 * workers:
                yield _result(started.popleft())
        while started:
            yield _result(started.popleft())
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
