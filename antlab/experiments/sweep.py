"""Runs a sweep: hands jobs to workers, and keeps what comes back."""

import itertools
import sqlite3
from collections import deque
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from threading import Event
from typing import Protocol

from antlab.experiments.jobs import Job, do_job
from antlab.experiments.plan import Cell, Plan
from antlab.experiments.store import Outcome, Store

Pending = Future[list[Outcome]]
_MOST_RUNS_A_JOB = 1_000
_SECONDS_TO_HAND_IN = 0.2  # what stopped jobs get to return the runs that they finished
_SECONDS_FOR_READERS = 120


class Workers(Protocol):
    seconds_a_job: float

    def threads(self) -> int:
        """How many jobs can run at once, as of now."""

    def submit(self, job: Job) -> Pending: ...

    def outcomes(self, finished: Pending) -> list[Outcome]: ...

    def stop(self) -> None: ...


class Threads:
    """Kernels release the GIL, so threads use every core."""

    seconds_a_job = 0.2

    def __init__(self, count: int) -> None:
        self._count, self._pool, self._stop = count, ThreadPoolExecutor(count), Event()

    def threads(self) -> int:
        return self._count

    def submit(self, job: Job) -> Pending:
        return self._pool.submit(do_job, job, self._stop)

    def outcomes(self, finished: Pending) -> list[Outcome]:
        return finished.result()

    def stop(self) -> None:
        self._stop.set()
        self._pool.shutdown(wait=False)


def sweep(plan: Plan, store: Store, workers: Workers) -> None:
    """Make the runs that the store lacks. Whatever ends it, finished runs are kept."""
    jobs: dict[Pending, Job] = {}
    try:
        _keep_busy(plan, store, workers, jobs)
    except BaseException:
        workers.stop()
        # The first fault is the one to tell of.
        for finished in wait(jobs, _SECONDS_TO_HAND_IN).done:
            with suppress(Exception):
                store.add(workers.outcomes(finished))
        with suppress(sqlite3.Error):
            store.write()
        raise
    workers.stop()
    store.write(patience=_SECONDS_FOR_READERS)


def _keep_busy(plan: Plan, store: Store, workers: Workers, jobs: dict[Pending, Job]) -> None:
    missing, unsent, size = store.missing(), plan.total - store.kept, 1
    returned: deque[tuple[int, Cell, int]] = deque()  # runs that a job had no time for
    while jobs or unsent:
        slots = 2 * workers.threads()  # each thread has its next job at hand
        while unsent and len(jobs) < slots:
            count = max(1, min(size, unsent // slots))  # smaller near the end, to end together
            runs = [returned.popleft() for _ in range(min(count, len(returned)))]
            runs += itertools.islice(missing, count - len(runs))
            job = Job(runs, plan.measures, plan.measure_every, workers.seconds_a_job)
            jobs[workers.submit(job)] = job
            unsent -= count
        for finished in wait(jobs, timeout=0.25, return_when=FIRST_COMPLETED).done:
            outcomes = workers.outcomes(finished)
            undone = jobs.pop(finished).runs[len(outcomes) :]
            store.add(outcomes)
            returned += undone
            unsent += len(undone)
            size = min(2 * len(outcomes), _MOST_RUNS_A_JOB)
        store.add([])  # what is waiting gets written even while runs are slow
